/* The rows of table/memory.def. */
#include "simulator/isa/opcode.h"

#define ROW(encoding_, number_, name_, action_, bytes_, ...) \
    {.name = #name_,                                         \
     .number = number_,                                      \
     .encoding = ENCODING_##encoding_,                       \
     .action = ACTION_##action_,                             \
     .bytes = bytes_,                                        \
     __VA_ARGS__},

const struct opcode memory_opcodes[] = {
#include "simulator/isa/table/memory.def"
    {.name = NULL},
};
