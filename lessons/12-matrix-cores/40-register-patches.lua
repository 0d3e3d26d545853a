-- A measure: one of the run's counts, scaled, for each multiply-add that the product needs.
local function per_multiply_add(count, scale)
  return function(run, input)
    return scale * run:total(count) / (input.rows * input.inner * input.cols), run.launches[1]
  end
end

return lesson {
  title = "A patch for each thread",
  glossary = {
    ["register tiling"] = "Giving each thread a patch of the result, so that a value in a register is used many times.",
  },
  page [[
    The tiled product of chapter 7 spared global memory. But its inner loop still
    reads two floats from shared memory for each multiply-add, and shared memory
    cannot keep up with that. The same cure works again, one level down: read a
    value into a *register*, and use it several times.

    Let each thread compute a **patch** of `c`: 4 rows by 4 columns. For one `k`,
    all 16 sums need only 4 values of `a` and 4 of `b`:

    ```text
                     from_b[0]  [1]   [2]   [3]
                         ┌─────┬─────┬─────┬─────┐
             from_a[0]   │  +  │  +  │  +  │  +  │    8 reads
             from_a[1]   │  +  │  +  │  +  │  +  │   16 multiply-adds
             from_a[2]   │  +  │  +  │  +  │  +  │
             from_a[3]   │  +  │  +  │  +  │  +  │
                         └─────┴─────┴─────┴─────┘
                      sum[i][j] += from_a[i] * from_b[j]
    ```

    This is **register tiling**. The small arrays stay in registers as long as
    their loops have constant limits, because the compiler then unrolls them.
  ]],
  figure {
    caption = "Change the patch. For the same number of sums, which shape reads least?",
    knobs = { { "rows", 1, from = 1, to = 8 }, { "columns", 1, from = 1, to = 8 } },
    draw = function(values)
      local rows, columns = values.rows, values.columns
      local lines = { "    " .. (" b "):rep(columns) }
      for _ = 1, rows do
        lines[#lines + 1] = " a  " .. ("██ "):rep(columns)
      end
      lines[#lines + 1] = ""
      lines[#lines + 1] = ("reads: %d   multiply-adds: %d   reads for each: %.2f"):format(rows + columns,
        rows * columns, (rows + columns) / (rows * columns))
      return lines
    end,
  },
  page [=[
    A block of 16 x 16 threads now covers 64 x 64 elements of `c`. That also means
    fewer reads of global memory, since each value fetched serves 64 elements.

    A patch need not be in one piece. Thread `(x, y)` can take rows `y + 16 * i`
    and columns `x + 16 * j` of the block's tile, for `i` and `j` from 0 to 3.
    Neighbouring lanes then touch neighbouring floats, so the stores coalesce.

    ```text
                                  of_b: 16 x 64
                                ┌────┬────┬────┬────┐
                                └────┴────┴────┴────┘
               of_a:  ┌────┐    ┌────┬────┬────┬────┐
             64 x 16  ├────┤    │█   │█   │█   │█   │   █ the elements
                      ├────┤    │█   │█   │█   │█   │     of one thread
                      ├────┤    │█   │█   │█   │█   │
                      └────┘    │█   │█   │█   │█   │
                                └────┴────┴────┴────┘
    ```

    The tile's corner is at row `top` and column `left` of `c`. For each `base`, in
    steps of 16 along the inner dimension:

    1. Each thread loads 4 cells of each shared tile, or 0 where a cell is outside
       its matrix. Of `a` they are rows `top + y + 16 * i` in column `base + x`. Of
       `b` they are columns `left + x + 16 * i` in row `base + y`.
    2. Barrier.
    3. For each of the 16 `k`, it reads its 4 + 4 values and updates its 16 sums.
    4. Barrier.

    At the end it stores those of its sums that lie inside `c`.
  ]=],
  question(function(random)
    local rows, columns = random:pick { 3, 4, 8 }, random:pick { 5, 6 }
    return {
      ask = ("A patch has %d rows and %d columns. How many floats does its thread read from shared memory for one "
        .. "`k`?"):format(rows, columns),
      answer = rows + columns,
      wrong = {
        [rows * columns] = "That is the number of multiply-adds. A whole row of them shares one value of `a`.",
        [2 * rows * columns] = "That is without reuse. Each value is read once, and kept in a register.",
      },
      explanation = "Reads grow with the patch's sides, and work with its area.",
    }
  end),
  exercise {
    id = "patch_product",
    title = "Multiply by patches",
    task = [[
      Compute `c = a b` for matrices of any shape, with shared tiles and a patch of
      `c` in each thread's registers. Patches of 4 x 4 in tiles of 64 x 64 keep
      all the budgets.
    ]],
    entry = "void patch_product(const float *a, const float *b, float *c, int rows, int inner, int cols)",
    sizes = { { 19, 21, 37 }, { 1, 1, 1 }, { 67, 3, 70 }, { 509, 95, 829 } },
    timed = true,
    case = function(size, random)
      local rows, inner, cols = size[1], size[2], size[3]
      local a, b = random:floats(rows * inner), random:floats(inner * cols)
      return { a = matrix(a, inner), b = matrix(b, cols), rows = rows, inner = inner, cols = cols },
        { c = expect { a:times(b, inner), terms = a:abs():times(b:abs(), inner), columns = cols } }
    end,
    rules = {
      budget {
        "Global reads for each multiply-add",
        measure = per_multiply_add("load_bytes", 1 / 4),
        at_most = 0.045,
        advice = "Let a block cover 64 x 64 elements of `c`, and bring `a` and `b` through shared tiles.",
      },
      budget {
        "Shared reads for each multiply-add",
        measure = per_multiply_add("shared_loads", 1),
        at_most = 0.7,
        advice = "Use each value that a thread reads for a whole row or column of a square patch.",
      },
      many_blocks(4),
      checks_calls(),
    },
    hints = {
      "Start from the tiled product of chapter 7. Which of its single values become arrays of 4, or of 4 x 4?",
      "Declare `of_a[64][16]`, `of_b[16][64]` and `sum[4][4] = {}`. The grid has a block for each 64 rows and 64 "
        .. "columns, rounded up, but a block has only 16 x 16 threads.",
      "For each `k`, set `from_a[i] = of_a[y + 16 * i][k]` and `from_b[j] = of_b[k][x + 16 * j]`, and add all 16 "
        .. "products. `sum[i][j]` belongs in row `top + y + 16 * i` and column `left + x + 16 * j`.",
    },
    explanation = [[
      Each value is now reused at two levels: 64 times by the block, and 4 times by
      each thread that reads it. The solution keeps its tile of `a` transposed, so
      that `k` chooses a row in both tiles. Either way round is right.
    ]],
    right = { "tall_patches" },
    wrong = {
      one_element_each = {
        "rule", edit { "PATCH = 4", "PATCH = 1" },
        ask = "How often does a thread use each value that it reads?",
      },
      no_shared_tiles = {
        "rule",
        edit { "of_a[k][y + SIDE * i]", "a[min(top + y + SIDE * i, rows - 1) * inner + min(base + k, inner - 1)]" },
        ask = "How many threads of a block fetch the same element of `a` from global memory?",
      },
      patch_transposed = {
        "wrong-result", edit { "= sum[i][j];", "= sum[j][i];" },
        ask = "Which index of `sum` went with `a`, and so with the rows of `c`?",
      },
      one_barrier = {
        "race", edit { "__syncthreads(); // and no longer needed", "" },
        ask = "One wavefront starts loading the next tiles. What may another still be doing?",
      },
    },
  },
  page [[
    Why not patches of 16 x 16? Their 256 sums would use so many registers that
    few wavefronts fit on a SIMD. Larger tiles also mean fewer blocks, and a small
    matrix then leaves compute units idle. That is why libraries carry many
    kernels, and choose one by the shape of the matrices.
  ]],
}
