return lesson {
  title = "The same answer every time",
  page [[
    Run `tree_sum` twice on a GPU and the last digits may differ. Each addition
    of real numbers rounds, so their order matters, and blocks reach the
    atomic in whatever order they finish.

    For a result that repeats exactly, fix the order. Each block stores its
    **partial sum** in a cell of its own, and a second kernel, of one block,
    adds those up. The end of the first launch is the barrier between blocks.

    ```text
    a[i] * b[i]   ████████ ████████ ████████ ████████
    launch 1         ▼        ▼        ▼        ▼      a tree in each block
    partials       [p0]     [p1]     [p2]     [p3]
    launch 2         └────────┴───┬────┴────────┘      a tree in one block
                                [dot]
    ```

    A thread need not bring only one element to the tree. Let it first add up
    a grid-stride share in a register, which needs no barriers:

    ```cpp
    double mine = 0;
    for (int i = first; i < n; i += stride)
        mine += a[i] * b[i];
    ```

    The same kind of loop lets the second kernel take any number of partials.
  ]],
  choice {
    ask = "A `float` keeps about 7 digits. In floats, what are `(1e9 + 1) - 1e9` and `(1e9 - 1e9) + 1`?",
    answer = "0 and 1",
    wrong = {
      ["1 and 1"] = "1,000,000,001 needs 10 digits. What is it rounded to?",
      ["0 and 0"] = "In the second, the large numbers cancel exactly before the 1 arrives.",
    },
    explanation = "The same three numbers, in another order, give another sum.",
  },
  exercise {
    id = "dot_product",
    title = "A repeatable dot product",
    task = [[
      Return the sum of `a[i] * b[i]`. Use no atomics, and finish the sum on
      the GPU. Do not store the products: a long array may cause at most one
      byte of stores to global memory for each element.
    ]],
    entry = "double dot_product(const double *a, const double *b, int n)",
    sizes = { 5000, 1, 257, 300007 },
    case = function(n, random)
      local a, b = random:doubles(n), random:doubles(n)
      return { a = a, b = b, n = n }, { returns = expect { a:dot(b), terms = a:abs():dot(b:abs()) } }
    end,
    rules = {
      budget {
        "Atomic operations",
        measure = function(run) return run:total("global_atomics", "shared_atomics"), run.launches[1] end,
        at_most = 0,
        advice = "Their order changes from run to run. Give each block a cell of its own.",
      },
      budget {
        "Bytes stored to global memory",
        measure = "store_bytes",
        at_most = function(input) return input.n end,
        in_words = "one for each element",
        advice = "Add each product as you make it, and store one sum for each block.",
      },
      budget {
        "Bytes copied back to the host",
        measure = function(run) return (run:copied("d2h")) end,
        at_most = 8,
        advice = "Add up the partial sums in a second launch.",
      },
      many_blocks(4),
    },
    hints = {
      "Both kernels end in the same tree. What does each thread bring to it in the first, and in the second?",
      "Allocate one `double` for each block. Thread 0 stores its block's sum in `partials[blockIdx.x]`.",
      "Launch the second kernel as `<<<1, BLOCK>>>`. Its thread `t` adds `partials[t]`, `partials[t + BLOCK]` "
        .. "and so on, below the number of blocks, before the tree.",
    },
    explanation = [[
      Which numbers are added to which now depends only on the indices, never
      on timing. The products live and die in registers, so each input is read
      once and almost nothing is written.
    ]],
    right = { "one_kernel_twice" },
    wrong = {
      atomic_finish = {
        "rule",
        edit { "partials[blockIdx.x] = sum;", "atomicAdd(partials, sum);" },
        edit { "partial_dots<<<", "hipMemset(d_partials, 0, blocks * sizeof(double)); partial_dots<<<" },
      },
      keeps_last_product = {
        "wrong-result", edit { "mine += a[i] * b[i]", "mine = a[i] * b[i]" },
        ask = "A thread goes round its loop more than once. What becomes of its earlier products?",
      },
      finishes_n_partials = { "out-of-bounds", edit { "(d_partials, blocks, d_dot)", "(d_partials, n, d_dot)" } },
      one_block = { "rule", edit { "(n + 8 * BLOCK - 1) / (8 * BLOCK)", "1" } },
    },
  },
  page [[
    Repeatable is not exact: another block size still gives other last digits,
    and so does the CPU's loop. Compare real results with a tolerance.
  ]],
  glossary = { ["partial sum"] = "The sum of one thread's or one block's share, to be combined with the others." },
}
