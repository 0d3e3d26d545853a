/* HIP's half-precision numbers, on NVIDIA. */
#pragma once

#include <cuda_fp16.h>
