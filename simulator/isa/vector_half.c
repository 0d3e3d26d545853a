/* The handlers and the rows of table/half.def. */
#include "simulator/isa/saturate.h"
#include "simulator/isa/transcendental.h"

#define FAMILY half_opcodes
#define FAMILY_TABLE "simulator/isa/table/half.def"
#include "simulator/isa/family.h"
