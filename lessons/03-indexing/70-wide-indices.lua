return lesson {
  title = "When int is too small",
  teaches = { "index-overflow" },
  page [[
    An `int` ends at 2,147,483,647. The MI210 holds eight times that many
    floats, so a matrix of 50,000 by 50,000 fits easily, in 10 GB. Its `rows`
    and `cols` fit in an `int`. Its indices do not.

    ```text
    0                2^31               2^32                       2^34
    ├───── int ───────┤
    ├───────────── unsigned ─────────────┤
    ├─────────────────────── floats in 64 GiB ─────────── ··· ──────┤
    ```

    `size_t` and `long long` have 64 bits. But C picks the type of a product
    from its *operands*, and never from where the result is going:

    ```cpp
    size_t a = row * cols + col;             // overflows, then widens
    size_t b = (size_t)(row * cols) + col;   // the same
    size_t c = (size_t)row * cols + col;     // right
    ```

    The simulator reports the first two as an **index overflow**. It cannot do
    so for `unsigned`, where wrapping round at 2^32 is legal, and just as wrong.
    The built-in variables are unsigned, so a very large grid needs

    ```cpp
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    ```
  ]],
  choice {
    ask = "`rows` and `cols` are `int`s, both 50,000. Which gives the matrix's size in bytes?",
    answer = "`sizeof(float) * rows * cols`",
    wrong = {
      ["`rows * cols * sizeof(float)`"] = "Products go from left to right, and the first is of two `int`s.",
      ["`(size_t)(rows * cols) * 4`"] = "The cast comes after the damage.",
    },
    explanation = "`sizeof` gives a `size_t`. Standing first, it makes both products 64 bits wide.",
  },
  exercise {
    id = "wide_index",
    title = "Find the bugs: past two billion",
    task = [[
      A vast game map is never stored. `terrain` computes the height of any cell
      from its row-major index, and is correct. `cross_section` should fetch the
      heights of one column, a row to each thread.

      It works on small maps. Make it work on those of many billions of cells.
      The index is cut short in two places.
    ]],
    entry = "void cross_section(int *heights, int rows, int cols, int col)",
    sizes = { 1000, 1, 300007 },
    case = function(rows, random)
      local cols = random:int(9000000, 9900000)
      local col = random:int(1, cols - 1)
      return { rows = rows, cols = cols, col = col }, {
        heights = array("int", rows, function(row)
          local index = row * cols + col
          return (index ~ (index >> 13) ~ (index >> 29)) & 8191
        end),
      }
    end,
    template_fails = "index-overflow",
    hints = {
      "What is the type of `row * cols`, and what is its value in the last row?",
      "Follow the index from where it is computed to where `terrain` receives it. Is it 64 bits wide all the way?",
      "Cast `row` to `size_t` before the product, and make `cell_index` return a `size_t`.",
    },
    explanation = [[
      The product was made in 32 bits. Once that was mended, the function's
      return type threw the upper half away again, with no finding, because
      narrowing is legal. The `size_t` variable at the end could restore neither.
    ]],
    right = { long_long = edit { "(size_t)row * cols + col", "col + 1LL * cols * row" } },
    wrong = {
      cast_too_late = { "index-overflow", edit { "(size_t)row * cols", "(size_t)(row * cols)" } },
      unsigned_product = {
        "wrong-result", edit { "(size_t)row * cols", "(unsigned)row * cols" },
        ask = "In what type is `row * cols` worked out, and what is the largest value of that type?",
      },
      narrow_return = {
        "wrong-result", edit { "size_t cell_index", "int cell_index" },
        ask = "The product is wide enough. Does it pass through a narrower type before it is used?",
      },
    },
  },
  page [[
    A 64-bit number takes two registers and more instructions, so `int` is
    still right for a row or a column. Widen where they are multiplied, and keep
    the result wide. Sizes in bytes are always a `size_t`.
  ]],
  reference = { { "(size_t)row * cols + col", "A flat index that may pass 2^31. Widen before multiplying." } },
}
