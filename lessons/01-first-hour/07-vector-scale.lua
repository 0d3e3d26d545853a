return lesson {
  title = "Scale a vector",
  teaches = { "wrong-result", "unwritten-output" },
  page [[
    Your turn, with the kernel and the host code both. Move this loop to the
    GPU:

    ```cpp
    for (int i = 0; i < n; i++)
        result[i] = alpha * input[i];
    ```

    ```text
     host                     device
     input  ── TODO 2 ──►  d_input
                              │  TODO 3 launches TODO 1: times alpha
                              ▼
     result ◄── TODO 4 ──  d_result
    ```

    A check calls your function with random data of several lengths. If an
    element is off by more than rounding explains (here, about one part in
    10^12), you get a **wrong result**, with the case that showed it.

    *Which* elements are wrong is the clue. Only the last few: the grid is
    too small. All of them, with a warning of **unwritten output**: you copied
    back memory that no kernel wrote to.
  ]],
  choice {
    ask = "How does `alpha`, a single `double`, reach the threads?",
    answer = "As an ordinary argument of the launch.",
    wrong = {
      ["Through `hipMalloc` and `hipMemcpy`, like the arrays."] = "That would work, but there is no need. How does "
        .. "`n` get there?",
      ["As a pointer: pass `&alpha`."] = "`&alpha` is an address on the host, which a kernel cannot read.",
    },
    explanation = "Arguments are copied by the launch. Only what a pointer points *to* stays behind.",
  },
  exercise {
    id = "vector_scale",
    task = [[
      Make `vector_scale` set `result[i] = alpha * input[i]` for `n` elements,
      on the GPU. There are four TODOs: the kernel, the copy in, the launch
      and the copy out.
    ]],
    entry = "void vector_scale(const double *input, double *result, double alpha, int n)",
    sizes = { 1000, 1, 63, 64, 65, 256, 1025, 300007 },
    case = function(n, random)
      local input, alpha = random:doubles(n), random:double(1.5, 4) * random:pick { -1, 1 }
      return { input = input, alpha = alpha, n = n }, { result = input:map(function(v) return alpha * v end) }
    end,
    hints = {
      "Which element belongs to this thread?",
      "The grid is rounded up. What do the spare threads do?",
      "Both copies are `hipMemcpy(to, from, bytes, direction)`. The kernel must be given `d_input` and `d_result`.",
      [[
        The kernel is the global index, then `if (i < n)`, then the loop's body.
        The launch is `scale<<<blocks, BLOCK_SIZE>>>(d_input, d_result, alpha, n);`
        with `blocks` rounded up from `n / BLOCK_SIZE`.
      ]],
    },
    explanation = [[
      Each thread reads one element and writes one, and no two share any, so
      their order cannot matter. The copy out waits for the kernel, which is
      why nothing else has to.
    ]],
    right = { "in_place" },
    wrong = {
      no_guard = { "out-of-bounds", edit { "if (i < n)", "" } },
      not_copied_in = { "uninitialized", edit { "hipMemcpy(d_input, input, bytes, hipMemcpyHostToDevice);", "" } },
      fixed_grid = {
        "wrong-result", edit { "(n + BLOCK_SIZE - 1) / BLOCK_SIZE", "1024" },
        ask = "How many threads does your launch have, and does that number grow with `n`?",
      },
      single_precision = {
        "wrong-result", edit { "alpha * input[i]", "(float)alpha * input[i]" },
        ask = "About seven digits are right. Does a value pass through a `float` on its way?",
      },
      one_thread = {
        "not-on-gpu",
        edit { "if (i < n)", "for (; i < n; i++)" },
        edit { "<<<blocks, BLOCK_SIZE>>>", "<<<1, 1>>>" },
      },
    },
  },
  page [[
    That is a complete GPU program, and its shape fits any loop in which turn
    `i` writes only element `i`. From here on the templates give you less of it.
  ]],
}
