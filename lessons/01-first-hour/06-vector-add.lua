return lesson {
  title = "A whole program: vector add",
  page [[
    You have now met every part. Here they are together, for the loop that
    opened this chapter. Its body becomes the kernel:

    ```cpp
    __global__ void add(const double *a, const double *b, double *c, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n)
            c[i] = a[i] + b[i];
    }
    ```

    ```text
    the loop                 the kernel
    int i = 0; ...; i++  ──► the global index
    i < n                ──► the guard
    the body             ──► the body, unchanged
    n turns              ──► a grid of at least n threads
    ```
  ]],
  page [[
    The host takes the five steps, now with three arrays:

    ```cpp
    size_t bytes = n * sizeof(double);
    double *d_a, *d_b, *d_c;
    hipMalloc(&d_a, bytes);
    hipMalloc(&d_b, bytes);
    hipMalloc(&d_c, bytes);

    hipMemcpy(d_a, a, bytes, hipMemcpyHostToDevice);
    hipMemcpy(d_b, b, bytes, hipMemcpyHostToDevice);

    int threads = 256;
    int blocks = (n + threads - 1) / threads;
    add<<<blocks, threads>>>(d_a, d_b, d_c, n);

    hipMemcpy(c, d_c, bytes, hipMemcpyDeviceToHost);

    hipFree(d_a);
    hipFree(d_b);
    hipFree(d_c);
    ```
  ]],
  choice {
    ask = "There are three arrays, but only two are copied to the device. Why is `c` not?",
    answer = "The kernel writes all of it and reads none of it.",
    wrong = {
      ["`hipMalloc` fills new memory with zeros."] = "It does not: new device memory holds whatever was there before.",
      ["The launch copies any array that it is given."] = "A launch copies only its arguments, and `d_c` is just "
        .. "an address.",
    },
    explanation = "Inputs go in and outputs come out. Had the kernel said `c[i] += ...`, `c` would be both.",
  },
  example {
    id = "vector_add",
    title = "Vector add, worked",
    task = [[
      This program is finished, and it is not graded. Check it, to see a pass.
      Then break it on purpose, one way at a time, and read what you are told:

      - remove the guard;
      - launch with `a` in place of `d_a`;
      - leave out the copy of `b`.
    ]],
    entry = "void vector_add(const double *a, const double *b, double *c, int n)",
    sizes = { 1000, 1, 65, 300007 },
    case = function(n, random)
      local a, b = random:doubles(n), random:doubles(n)
      return { a = a, b = b, n = n }, { c = a:zip(b, function(x, y) return x + y end) }
    end,
    explanation = "Allocate, copy in, launch, copy out, free. Most HIP programs are this one with another kernel.",
    wrong = {
      host_pointer = { "host-pointer-on-device", edit { "(d_a, d_b, d_c, n)", "(a, d_b, d_c, n)" } },
      b_not_copied = { "uninitialized", edit { "hipMemcpy(d_b, b, bytes, hipMemcpyHostToDevice);", "" } },
    },
  },
  page [[
    Look at the `main` at the bottom of that file. It works out the same sums
    on the CPU, compares, and prints PASSED or FAILED. Keep that habit: a
    kernel that goes wrong usually says nothing, and just leaves wrong numbers.
  ]],
}
