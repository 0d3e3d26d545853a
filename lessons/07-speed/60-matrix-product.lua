return lesson {
  title = "A tiled matrix product",
  page [[
    In `c = a b`, each element of `c` is a row of `a` times a column of `b`. With
    a thread for each, every multiply-add reads two floats: 2 flops for 8 bytes,
    far down the roofline's slope. Yet the threads in one row of a block all
    read the *same* row of `a`, and those in a column the same column of `b`.

    So let the block read each value once. It walks along the inner dimension a
    tile at a time:

    ```text
           a                     b                 c
    ┌────┬────┬────┐        ┌────┬────┐       ┌────┬────┐
    │    │    │    │        │    │ 1  │       │    │    │
    ├────┼────┼────┤        ├────┼────┤       ├────┼────┤
    │ 1  │ 2  │ 3  │   x    │    │ 2  │   =   │    │████│ this block
    └────┴────┴────┘        ├────┼────┤       └────┴────┘
      base ──►              │    │ 3  │
                            └────┴────┘
    ```

    For each `base`, a multiple of `TILE`:

    1. Thread `(x, y)` loads one cell of each shared tile: row `row` and column
       `base + x` of `a`, and row `base + y` and column `col` of `b`. Outside a
       matrix it loads 0.
    2. Barrier.
    3. It adds row `y` of one tile times column `x` of the other to its sum.
    4. Barrier, before the tiles are overwritten.

    A thread outside `c` still loads for the others, so it must not return.
  ]],
  question(function(random)
    local tile, tiles = random:pick { 8, 16, 32 }, random:int(5, 20)
    return {
      ask = ("The inner dimension is %d, and `TILE` is %d. How many floats does one thread read from global "
        .. "memory?"):format(tile * tiles, tile),
      answer = 2 * tiles,
      wrong = {
        [2 * tile * tiles] = "That is without tiles. Now it loads only one cell of each.",
        [tiles] = "It loads a cell of `a` and a cell of `b` each time.",
      },
      explanation = ("That is %d times fewer than without tiles."):format(tile),
    }
  end),
  exercise {
    id = "tiled_product",
    title = "Multiply by tiles",
    task = [[
      Replace the plain loop by a tiled one, for matrices of any shape. The check
      builds it with `-DTILE=` 8, 16 and 32, and shows their times.
    ]],
    entry = "void tiled_product(const float *a, const float *b, float *c, int rows, int inner, int cols)",
    sizes = { { 11, 37, 19 }, { 1, 1, 1 }, { 33, 3, 2 }, { 253, 158, 317 } },
    timed = true,
    case = function(size, random)
      local rows, inner, cols = size[1], size[2], size[3]
      local a, b = random:floats(rows * inner), random:floats(inner * cols)
      return { a = matrix(a, inner), b = matrix(b, cols), rows = rows, inner = inner, cols = cols },
        { c = expect { a:times(b, inner), terms = a:abs():times(b:abs(), inner), columns = cols } }
    end,
    variants = { TILE = { 8, 16, 32 } },
    compare_times = true,
    rules = {
      budget {
        "Global reads for each multiply-add",
        measure = function(run, input)
          return run:total("load_bytes") / (4 * input.rows * input.inner * input.cols), run.launches[1]
        end,
        at_most = 0.4,
        advice = "Bring both `a` and `b` through shared tiles.",
      },
      many_blocks(2),
    },
    template_fails = "rule",
    hints = {
      "Which of a thread's two loads depends on `row`, and which on `col`? When is each outside its matrix?",
      "`of_a[y][x]` is `a[row * inner + base + x]` if `row < rows && base + x < inner`, and otherwise 0.",
      "`of_b[y][x]` is `b[(base + y) * cols + col]` if `base + y < inner && col < cols`. Between the two barriers, "
        .. "add `of_a[y][k] * of_b[k][x]` for each `k` below `TILE`.",
    },
    explanation = [[
      Every value that is fetched is used by `TILE` threads, so the arithmetic
      intensity rises by that factor. Zeros at the edges add nothing, which lets
      the inner loop keep a fixed length that the compiler can unroll.
    ]],
    right = { "short_last_tile" },
    wrong = {
      one_barrier = { "race", edit { "__syncthreads(); // and no longer needed", "" } },
      last_tile_dropped = {
        "wrong-result", edit { "base < inner;", "base + TILE <= inner;" },
        ask = "If `inner` is 37 and a tile is 16, which turn of your loop takes the last 5 terms?",
      },
      inner_unguarded = { "out-of-bounds", edit { "base + y < inner && col < cols", "col < cols" } },
    },
  },
  page [[
    Libraries go further. Each thread keeps a patch of `c` in registers, and
    the MI210's matrix cores multiply small tiles in one instruction. For real
    work call hipBLAS, as in chapter 9, and tile the loops that no library has.
  ]],
}
