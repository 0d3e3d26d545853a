/* HIP's cooperative groups, on NVIDIA. */
#pragma once

#include <cooperative_groups.h>
