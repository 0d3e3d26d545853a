local needs = { { header = "hipblas/hipblas.h", library = "hipblas", install = "hipBLAS" } }

local by_the_library = rule {
  "The library does the arithmetic: no kernel of your own is launched.",
  check = function(run)
    for _, launch in ipairs(run.launches) do
      if not launch.library then
        return false, ("%s is yours."):format(launch.kernel), launch
      end
    end
    return true
  end,
}

return lesson {
  title = "cuBLAS to hipBLAS",
  page [[
    Much CUDA code has few kernels and many library calls. Each library has a
    `hip` twin with the same interface, which passes the work on:

    ```text
                 ┌──► rocBLAS, on AMD           cuBLAS   ► hipBLAS
    hipBLAS ─────┤                              cuRAND   ► hipRAND
                 └──► cuBLAS, on NVIDIA         cuFFT    ► hipFFT
                                                cuSPARSE ► hipSPARSE
    ```

    **BLAS** is the standard set of vector and matrix routines. `cublas` becomes
    `hipblas`, and `<cublas_v2.h>` becomes `<hipblas/hipblas.h>`; hipify may leave
    out that folder. Link with `-lhipblas`. If the library is in an unusual place,
    the compiler needs `-I` and `-L`, and the program `LD_LIBRARY_PATH`.

    Where hipBLAS is not installed, as on Debian 12, hiptutor uses a small
    **stand-in** of its own. It has the calls of this lesson with the same
    signatures and runs them as plain kernels, so its speed means nothing. On an
    NVIDIA GPU, cuBLAS is used. The result of each check says which it was.
  ]],
  page [[
    ```cpp
    hipblasHandle_t handle;
    hipblasCreate(&handle);                 // costly: once, not for each call
    hipblasSetVector(n, sizeof(float), x, 1, d_x, 1);       // a copy in
    float alpha = 2;
    hipblasSaxpy(handle, n, &alpha, d_x, 1, d_y, 1);        // y += alpha * x
    hipblasGetVector(n, sizeof(float), d_y, 1, y, 1);       // a copy out
    hipblasDestroy(handle);
    ```

    The `S` is for `float`, and `D` for `double`. Vectors are device pointers, each
    followed by the distance between its elements. Single numbers, such as `alpha`
    or the result of `hipblasSdot`, go by *address*, and by default in host memory.
    Every call returns a status, `HIPBLAS_STATUS_SUCCESS` if all is well.
  ]],
  exercise {
    id = "port_blas",
    title = "Port a cuBLAS program",
    task = [[
      Port `orthogonalise`, which uses dot products and a norm from cuBLAS. Then
      replace its one hand-written kernel with the library call that does the same.
    ]],
    entry = "float orthogonalise(int n, const float *x, float *y)",
    needs = needs,
    sizes = { 1000, 3, 257, 50021 },
    tolerance = 1e-4,
    case = function(n, random)
      local x = random:floats(n, 0.5, 1)
      local y = x:map(function(v, i) return 2 * v + (i % 2 == 0 and 1 or -1) * random:double(0.5, 1) end)
      local factor = x:dot(y) / x:dot(x)
      local rest = y:zip(x, function(w, v) return w - factor * v end)
      return { n = n, x = x, y = y }, { y = rest, returns = math.sqrt(rest:dot(rest)) }
    end,
    rules = {
      by_the_library,
      budget {
        "Elements that the library reads, for each element of x",
        measure = function(run, input) return run:total("load_bytes") / (4 * input.n), run.launches[1] end,
        at_least = 4,
        advice = "Leave the dot products and the norm to the library too.",
      },
    },
    template_fails = "compile-error",
    hints = {
      "Which routine adds a multiple of one vector to another? What multiple subtracts?",
      "The factor is passed by address, so it needs a variable.",
      "`float factor = -xy / xx;` and then `hipblasSaxpy(handle, n, &factor, d_x, 1, d_y, 1);`",
    },
    explanation = [[
      The library queues its kernels in the null stream, unless `hipblasSetStream`
      gives it another. `axpy` returns at once, as a launch does. `dot` and `nrm2`
      must put a number in host memory, so they wait.
    ]],
    right = {
      norm_from_dot = {
        edit { "hipblasSnrm2(handle, n, d_y, 1, &length);", "hipblasSdot(handle, n, d_y, 1, d_y, 1, &length);" },
        edit { "return length;", "return sqrtf(length);" },
      },
    },
    wrong = {
      sign_lost = {
        "wrong-result", edit { "-xy / xx", "xy / xx" },
        ask = "`axpy` only ever adds. What must the factor be if a part is to be taken away?",
      },
      host_vector = { "host-pointer-on-device", edit { "&factor, d_x,", "&factor, x," } },
      kernel_kept = {
        "rule",
        edit { "float orthogonalise", [[__global__ void add(int n, float a, const float *x, float *y) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] += a * x[i];
          }
          float orthogonalise]] },
        edit { "hipblasSaxpy(handle, n, &factor, d_x, 1, d_y, 1);", "add<<<n / 256 + 1, 256>>>(n, factor, d_x, d_y);" },
      },
    },
  },
  page [[
    The routine that matters most is **gemm**, the matrix product
    `C = alpha * A * B + beta * C`, where `A` is `m` x `k` and `B` is `k` x `n`.

    ```cpp
    hipblasDgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N,    // no transposing
                 m, n, k, &alpha, A, lda, B, ldb, &beta, C, ldc);
    ```

    BLAS comes from Fortran, and stores matrices **column after column**. `lda`,
    the *leading dimension*, is the distance from one column of `A` to the next.
    Hand it a row-major matrix, and it sees the transpose:

    ```text
    in memory        C reads 2 x 3     BLAS reads 3 x 2, with lda = 3
    1 2 3 4 5 6        1 2 3             1 4
                       4 5 6             2 5
                                         3 6
    ```

    Nothing needs to be moved, though. The transpose of a product is the product
    of the transposes, in the other order: `(A B)' = B' A'`. So ask for that, and
    what BLAS writes as `C'` is your row-major `C`.
  ]],
  question(function(random)
    local rows, cols = random:int(3, 9), random:int(11, 30)
    return {
      ask = ("You pass BLAS a row-major matrix of %d rows and %d columns. What is its leading dimension?")
        :format(rows, cols),
      answer = cols,
      wrong = { [rows] = "That would be so in Fortran. What BLAS takes for a column is one of your rows." },
    }
  end),
  exercise {
    id = "blas_product",
    title = "A row-major product with gemm",
    task = "Compute `c = a * b` with `hipblasDgemm`. All three matrices are row-major, and none need be square.",
    entry = "void product(const double *a, const double *b, double *c, int rows, int inner, int cols)",
    needs = needs,
    sizes = { { 4, 4, 4 }, { 2, 3, 5 }, { 7, 2, 3 }, { 1, 1, 1 }, { 61, 17, 45 } },
    case = function(size, random)
      local rows, inner, cols = size[1], size[2], size[3]
      local a, b = random:doubles(rows * inner), random:doubles(inner * cols)
      return { a = matrix(a, inner), b = matrix(b, cols), rows = rows, inner = inner, cols = cols },
        { c = expect { a:times(b, inner), terms = a:abs():times(b:abs(), inner), columns = cols } }
    end,
    rules = { by_the_library },
    hints = {
      "What shape does BLAS think that each of your matrices has? In which order can it multiply them?",
      "`d_b` goes first. Then `m` is `cols`, `n` is `rows` and `k` is `inner`. What are `alpha` and `beta`?",
      "Each leading dimension is the length of that matrix's rows: `d_b, cols, d_a, inner`, and `d_c, cols`.",
    },
    explanation = [[
      BLAS multiplied a `cols` x `inner` matrix by an `inner` x `rows` one, and never
      knew. With `beta` at 0 it does not read `d_c`, which therefore needs no
      clearing. A leading dimension that is too small is refused with a status and
      no message, which is why you print it.
    ]],
    right = {
      row_by_row = edit {
        "if (status != HIPBLAS_STATUS_SUCCESS)",
        [[hipMemset(d_c, 0, sizeof(double) * rows * cols);
          for (int r = 0; r < rows; r++)
              status = hipblasDgemv(handle, as_is, cols, inner, &one, d_b, cols, d_a + r * inner, 1, &one,
                                    d_c + r * cols, 1);
          if (status != HIPBLAS_STATUS_SUCCESS)]],
      },
    },
    wrong = {
      in_the_order_of_c = {
        "wrong-result", edit { "d_b, cols", "d_a, inner " }, edit { "d_a, inner,", "d_b, cols," },
        ask = "BLAS reads each of your matrices as its transpose. In what order are the factors of a transposed "
          .. "product?",
      },
      adds_to_fresh_memory = { "uninitialized", edit { "&zero", "&one" } },
    },
  },
  page [[
    Before you write a kernel, look for it in a library. The real gemm is tuned for
    each GPU and uses its matrix instructions, and will beat your tiled product of
    chapter 7 by a wide margin.
  ]],
  glossary = {
    BLAS = "Basic Linear Algebra Subprograms: the standard vector and matrix routines. hipBLAS runs them on a GPU.",
    ["leading dimension"] = "The distance in elements from one column of a column-major matrix to the next.",
  },
  reference = {
    { "hipblasSaxpy(handle, n, &alpha, d_x, 1, d_y, 1)", "`y += alpha * x`. Link with `-lhipblas`." },
    { "hipblasDgemm(handle, opA, opB, m, n, k, &alpha, A, lda, B, ldb, &beta, C, ldc)", "A column-major product." },
  },
}
