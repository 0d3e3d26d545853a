/* HIP's vector types, on NVIDIA. */
#pragma once

#include <vector_functions.h>
