/* Where ROCm kept this header before 5.2. */
#pragma once

#include <hiprand/hiprand_kernel.h>
