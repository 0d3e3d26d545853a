/* NVIDIA's header of this name, which Thrust and CUB include. It has a class `__any`, which our
 * macro for the vote would garble. Including it before that macro would slow every build. */
#pragma once

#pragma push_macro("__any")
#undef __any
#include_next <cuda/std/__functional/invoke.h>
#pragma pop_macro("__any")
