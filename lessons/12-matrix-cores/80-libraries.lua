return lesson {
  title = "Beside hipBLAS and rocWMMA",
  glossary = {
    fragment = "In rocWMMA, a small matrix that is spread over the registers of one wavefront.",
    rocWMMA = "AMD's library of headers for using the matrix cores inside your own kernels.",
  },
  page [[
    Here is the most that an MI210 can do. The rates for one compute unit are from
    AMD's lab note "AMD matrix cores". The card has 104 units, at 1.7 GHz.

    | Instructions | Flops a cycle, in one unit | TFLOP/s of the card |
    | --- | --- | --- |
    | Plain, in float or double | 128 | 22.6 |
    | Packed, in float | 256 | 45.3 |
    | MFMA, in float or double | 256 | 45.3 |
    | MFMA, in half or bfloat16 | 1024 | 181 |

    With MFMA in half, the roofline's roof is 8 times as high as with plain
    instructions. But memory still gives 1.6 TB/s, so only a kernel that does
    over 110 flops for each byte can reach it. Large matrix products can.

    The products in this chapter are small, so that they check quickly.
    Starting up and storing `c` take much of their time.

    A library's kernel puts all of this chapter's steps together:

    ```text
    global memory ──► shared memory ──► registers ──► matrix core
         wide loads of a       a patch of pieces     MFMA
         tile for the block    for each wavefront
    ```

    It also loads the next tile while it multiplies this one, and its tile sizes
    are tuned for each shape. For a plain product, call hipBLAS.
  ]],
  page [[
    Chapter 9 showed how to call hipBLAS. For mixed precision the function is
    `hipblasGemmEx`. Besides the usual arguments, it takes a type for each
    matrix, and one to compute in. For the last exercise you would ask for:

    | Argument | Type |
    | --- | --- |
    | `a` and `b` | half |
    | `c` | float |
    | The computation | float |

    The names of those constants have changed between versions of ROCm, so look
    them up in your `hipblas.h`.

    `hipblasHgemm` looks like the obvious choice, but it *sums* in half. That
    loses digits, and it is far slower too: the matrix cores sum halves in float.

    Where hipBLAS is installed, its own kernels run on the simulator. You can set
    their estimated time beside that of yours:

    ```sh
    hiptutor run --profile product.cpp -lhipblas
    ```

    If it is not installed, hiptutor uses a small stand-in, whose time says nothing
    about the library's.
  ]],
  page [[
    Sometimes the product is only a part of your kernel, and its result should be
    used at once, without a trip through memory. **rocWMMA** lets you use the matrix
    cores there without knowing the layouts. A **fragment** is a small matrix that
    is spread over the wavefront, like your `from_a` or `sums`.

    This kernel computes one piece for each wavefront. All sizes are multiples of 16.

    ```cpp
    #include <rocwmma/rocwmma.hpp>
    using namespace rocwmma;

    __global__ void multiply(const _Float16 *a, const _Float16 *bt,
                             float *c, int inner, int cols) {
        int top = 16 * blockIdx.y, left = 16 * blockIdx.x;
        fragment<matrix_a, 16, 16, 16, _Float16, row_major> from_a;
        fragment<matrix_b, 16, 16, 16, _Float16, col_major> from_b;
        fragment<accumulator, 16, 16, 16, float> sums;
        fill_fragment(sums, 0.0f);
        for (int base = 0; base < inner; base += 16) {
            load_matrix_sync(from_a, a + top * inner + base, inner);
            load_matrix_sync(from_b, bt + left * inner + base, inner);
            mma_sync(sums, from_a, from_b, sums);
        }
        store_matrix_sync(c + top * cols + left, sums, cols, mem_row_major);
    }
    ```

    There is no `line` or `group`, so the same source also builds for Radeons that
    have matrix instructions. CUDA's `nvcuda::wmma` has nearly the same calls.
    The whole wavefront must still make each call. And these loads have no guards,
    so pad the matrices to whole pieces.
  ]],
  choice {
    ask = "You multiply a large matrix of halves by one *vector*. How much can the matrix cores speed that up?",
    answer = "Hardly at all",
    wrong = {
      ["About 8 times"] = "That is how much higher the roof is. How many flops are there for each byte of the matrix?",
      ["About 2 times"] = "Halves gain that much over floats, by moving fewer bytes. But these are halves already.",
    },
    explanation = "Each element is used once: 2 flops for 2 bytes. The kernel waits for memory either way.",
  },
}
