// Finds the edges of a picture: grey, blur, slopes, stretch. Both arrays are the host's.
// edges is rows by cols. pixels is rows + 4 by cols + 4, and each is 0x00BBGGRR.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

void edge_pipeline(const uint32_t *pixels, uint8_t *edges, int rows, int cols) {
    // Your code goes here.
}
