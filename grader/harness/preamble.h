/* What is precompiled for a source that starts by including it. */
#include <hip/hip_runtime.h>
