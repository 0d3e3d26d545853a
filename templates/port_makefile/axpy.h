// y = a * x + y, on the GPU. The pointers are to host memory.
#pragma once

void axpy(int n, float a, const float *x, float *y);
