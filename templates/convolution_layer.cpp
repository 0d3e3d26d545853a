// A layer of 3 x 3 filters, with zeros round the image, a bias and a ReLU.
//   image    [channels][height][width]
//   weights  [filters][channels][3][3]
//   bias     [filters]
//   out      [filters][height][width]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void convolution_layer(const float *image, const float *weights, const float *bias, float *out,
                       int channels, int filters, int height, int width) {
    // TODO: all four arrays are on the host. Write the kernel, and all that it needs.
}
