/* HIP's cooperative groups, on NVIDIA. */
#pragma once

/* NVIDIA's header has names of its own that our macros for the votes would garble. */
#pragma push_macro("__any")
#pragma push_macro("__all")
#undef __any
#undef __all
#include <cooperative_groups.h>
#pragma pop_macro("__any")
#pragma pop_macro("__all")
