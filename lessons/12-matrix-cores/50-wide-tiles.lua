-- A measure: one of the run's counts, scaled, for each multiply-add that the product needs.
local function per_multiply_add(count, scale)
  return function(run, input)
    return scale * run:total(count) / (input.rows * input.inner * input.cols), run.launches[1]
  end
end

return lesson {
  title = "Wide loads for the tiles",
  page [[
    The patch kernel still issues a read for every two multiply-adds. And each float
    that it fetches needs its own address, its own guard and its own store to
    shared memory. A `float4` moves four floats with one instruction, in shared
    memory as in global memory.

    The four must be *neighbours*, and start at a multiple of 16 bytes. So make the
    tiles out of `float4`. Each then has 256 cells, one for each thread:

    ```text
    __shared__ float4 of_a[64][4];       __shared__ float4 of_b[16][16];

     k   0-3  4-7  8-11 12-15           column  0-3  4-7      60-63
        ┌────┬────┬────┬────┐                  ┌────┬────┬───┬────┐
    row │t=0 │ 1  │ 2  │ 3  │                k │t=0 │ 1  │...│ 15 │
     │  ├────┼────┼────┼────┤                │ ├────┼────┼───┼────┤
     ▼  │ 4  │ 5  │ 6  │ 7  │                ▼ │ 16 │ 17 │...│ 31 │
    ```

    Thread `t = 16 * y + x` fills `of_a[t / 4][t % 4]` and `of_b[y][x]`, each with
    one load:

    ```cpp
    *reinterpret_cast<const float4 *>(matrix + row * width + col)
    ```

    If `width` and `col` are multiples of 4, that address is aligned, and the four
    are all inside the matrix or all outside. So one guard serves for them. Outside,
    use `make_float4(0, 0, 0, 0)`.
  ]],
  page [[
    Now the reads. The patch's columns were 16 apart. Make them the neighbours
    `4 * x` to `4 * x + 3`, and `of_b[k][x]` is all that the thread needs of `b` for
    one `k`. Its rows can stay as they were.

    A cell of `of_a` holds four values of `k` for one row. So take four `k` at a
    time. In turn `q`, from 0 to 3, each row `i` of the patch does this:

    ```text
    from_a = of_a[y + 16 * i][q]

    sum[i]  +=  from_a.x  times  of_b[4 * q    ][x]
             +  from_a.y  times  of_b[4 * q + 1][x]
             +  from_a.z  times  of_b[4 * q + 2][x]
             +  from_a.w  times  of_b[4 * q + 3][x]
    4 sums      1 float          4 floats
    ```

    The four cells of `of_b` are the same for every `i`, so read them once. A
    turn has 8 reads for 64 multiply-adds.
  ]],
  question(function(random)
    local x, block = random:int(2, 15), random:int(1, 5)
    return {
      ask = ("A block's tile starts at column %d of `c`. Which is the first column of the thread with `x` = %d, "
        .. "now that its columns are neighbours?"):format(64 * block, x),
      answer = 64 * block + 4 * x,
      wrong = { [64 * block + x] = "That was so before. Now each thread to its left has 4 columns side by side." },
      explanation = "The final store must change too, to put the sums in these columns.",
    }
  end),
  exercise {
    id = "wide_product",
    title = "Four floats at a time",
    task = [[
      This is the patch kernel. Make it fill its tiles and read them with `float4`.
      `inner` and `cols` are multiples of 4, and `rows` is any number.

      A shared read or store by one lane counts as 1, however wide it is.
    ]],
    entry = "void wide_product(const float *a, const float *b, float *c, int rows, int inner, int cols)",
    sizes = { { 19, 20, 36 }, { 1, 4, 4 }, { 67, 4, 8 }, { 3, 36, 72 }, { 509, 96, 828 } },
    timed = true,
    case = function(size, random)
      local rows, inner, cols = size[1], size[2], size[3]
      local a, b = random:floats(rows * inner), random:floats(inner * cols)
      return { a = matrix(a, inner), b = matrix(b, cols), rows = rows, inner = inner, cols = cols },
        { c = expect { a:times(b, inner), terms = a:abs():times(b:abs(), inner), columns = cols } }
    end,
    raise = { "misaligned" },
    rules = {
      budget {
        "Shared reads for each multiply-add",
        measure = per_multiply_add("shared_loads", 1),
        at_most = 0.25,
        advice = "Read both tiles as `float4`, and use each value for a whole row or column of the patch.",
      },
      budget {
        "Shared stores for each float that is fetched",
        measure = function(run) return 4 * run:total("shared_stores") / run:total("load_bytes"), run.launches[1] end,
        at_most = 0.84,
        advice = "Copy whole `float4` values from global memory into the tiles.",
      },
      budget {
        "Global reads, in floats, for each multiply-add",
        measure = per_multiply_add("load_bytes", 1 / 4),
        at_most = 0.045,
        advice = "Keep the shared tiles, and 64 x 64 elements of `c` for each block.",
      },
      many_blocks(4),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "Three parts change: filling the tiles, the inner loop and the store. Which four floats are neighbours in each?",
      "`of_a[t / 4][t % 4]` comes from row `top + t / 4` and column `base + 4 * (t % 4)` of `a`. `of_b[y][x]` comes "
        .. "from row `base + y` and column `left + 4 * x` of `b`.",
      "Keep `float4 sum[4]`, and write a function that adds a float times a `float4` to one of them. Call it four "
        .. "times for each `q` and `i`. `sum[i]` goes to row `top + y + 16 * i`, from column `left + 4 * x`.",
    },
    explanation = [[
      The same bytes move, in a quarter as many accesses. Most of the instructions
      that are left are multiply-adds, and the compiler can pack those in pairs.
    ]],
    right = { "transposed_tile" },
    wrong = {
      old_columns = {
        "wrong-result", "misaligned", "race", "out-of-bounds", edit { "col = left + 4 * x;", "col = left + x;" },
        ask = "Which columns of `b` went into this thread's sums?",
      },
      cells_for_floats = {
        "wrong-result", "misaligned", "out-of-bounds", edit { "base + 4 * (t % 4)", "base + t % 4" },
        ask = "Cell 1 of a row of `of_a` holds which four values of `k`?",
      },
      one_guard = {
        "out-of-bounds", edit { "row < height && col < width", "row < height" },
        ask = "`inner` is 20, and the second tile starts at 16. Which of its cells are inside `a`?",
      },
    },
  },
  page [[
    For a width that is no multiple of 4, pad each row with zeros when you copy the
    matrix to the GPU, as with pitched memory in chapter 3.

    There is little left to remove now but the multiply-adds themselves. To go
    faster, we need an instruction that does more of them.
  ]],
}
