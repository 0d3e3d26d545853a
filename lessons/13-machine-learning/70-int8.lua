local function draw_levels(values)
  local row = { 0.82, -0.31, 0.05, -0.64, values.last + 0.0 }
  local scale = values.last / 127
  local lines = { ("scale = %d / 127 = %.4f"):format(values.last, scale), "", "   float    int8   int8 * scale" }
  for _, v in ipairs(row) do
    local level = math.floor(v / scale + 0.5)
    lines[#lines + 1] = ("%8.2f %7d %14.3f"):format(v, level, level * scale)
  end
  return lines
end

return lesson {
  title = "A product in 8 bits",
  page [[
    A trained network seldom needs all the digits of its weights. **Quantising**
    stores each as an `int8_t`, a signed byte, and keeps one float for the whole
    row: its *scale*. The model then takes a quarter of the memory of floats.

    ```text
    scale = the largest |x| of the row / 127
    q     = round(x / scale)             from -127 to 127
    x     is about q * scale
    ```
  ]],
  figure {
    caption = "One scale serves five values. Make the last one large, and see why each row gets a scale of its own.",
    knobs = { { "last", 1, values = { 1, 4, 16, 64, 256 } } },
    draw = draw_levels,
  },
  page [[
    A layer multiplies its inputs `a` by its weights `w`. Here `w` has a *row*
    for each output column, so each result is the dot product of two rows. Their
    scales are the same in every term, and can be applied once, at the end:

    ```text
    c[row][col] = a_scales[row] * w_scales[col]
                  * (a[row][0] * w[col][0] + a[row][1] * w[col][1] + ...)
    ```

    The sum is of integers, and is exact. Keep it in an `int`: three products
    of 127 and 127 would already overflow 16 bits.

    Small numbers are not faster by themselves, as a lane's registers have 32
    bits. The gain comes from keeping four in each. The MI210 has an
    instruction, `v_dot4_i32_i8`, that multiplies four pairs and adds them up:

    ```text
    an int of a   │  3 │ -1 │  2 │  5 │
    an int of w   │  2 │  4 │ -3 │  1 │      sum += 6 - 4 - 6 + 5
    ```

    ```cpp
    sum = __builtin_amdgcn_sdot4(four_of_a, four_of_w, sum, false);
    ```

    All three are `int`s. `false` means that an overflow is not clamped. This
    builtin is AMD's own; CUDA has `__dp4a`.
  ]],
  question(function(random)
    local words = random:int(20, 90)
    return {
      ask = ("Two rows have %d values each. How many `sdot4` does their dot product take?"):format(4 * words),
      answer = words,
      wrong = { [4 * words] = "That is the number of products. One instruction makes four." },
      explanation = "The loads and the accesses to shared memory fall by the same factor.",
    }
  end),
  page [=[
    Nothing needs packing. If `inner`, the length of a row, is a multiple of 4,
    each row is already `words = inner / 4` aligned `int`s. Pass the kernel
    `reinterpret_cast<const int *>(d_a)`, and the same for `w`.

    The rest is chapter 7's tiled product, with `int`s in the tiles. One thing
    differs, because both matrices now run along the inner dimension:

    ```text
    thread (x, y) loads   of_a[y][x]   row blockIdx.y * TILE + y of a
                          of_w[y][x]   row blockIdx.x * TILE + y of w
                                       both at word base + x, or else 0

    and combines          of_a[y][k] with of_w[x][k], for each k
    ```

    Neighbouring lanes read different rows of `of_w`, so give it one more column
    against bank conflicts.
  ]=],
  exercise {
    id = "quantised_product",
    title = "Four products at a time",
    task = [[
      Compute `c`, which is `rows` by `cols`, from the quantised `a` and `w`.
      `inner` is a multiple of 4, and the other sizes can be anything. Share what
      is read by tiles, and multiply four values at a time. Check your HIP calls.
    ]],
    entry = "void quantised_product(const int8_t *a, const int8_t *w, const float *a_scales, const float *w_scales, "
      .. "float *c, int rows, int inner, int cols)",
    sizes = { { 3, 8, 5 }, { 1, 4, 1 }, small { 19, 76, 35 }, { 125, 1012, 157 } },
    amd_only = true,
    timed = true,
    case = function(size, random)
      local rows, inner, cols = size[1], size[2], size[3]
      local a, w = random:array("int8", rows * inner, -127, 127), random:array("int8", cols * inner, -127, 127)
      local a_scales, w_scales = random:floats(rows, 0.005, 0.02), random:floats(cols, 0.005, 0.02)
      local function scaled(sum, i) return sum * a_scales[i // cols] * w_scales[i % cols] end
      local columns = w:transposed(inner)
      return {
        a = matrix(a, inner), w = matrix(w, inner), a_scales = a_scales, w_scales = w_scales,
        rows = rows, inner = inner, cols = cols,
      }, {
        c = expect {
          a:times(columns, inner):map(scaled), terms = a:abs():times(columns:abs(), inner):map(scaled), columns = cols,
        },
      }
    end,
    rules = {
      budget {
        "Bytes read from global memory for each product",
        measure = function(run, input) return run:total("load_bytes") / (#input.a * input.cols), run.launches[1] end,
        at_most = 0.4,
        advice = "Bring both matrices through shared tiles, and keep them as bytes.",
      },
      budget {
        "Vector instructions for every 64 products",
        measure = function(run, input)
          return 64 * run:total("vector_instructions") / (#input.a * input.cols), run.launches[1]
        end,
        at_most = 1.55,
        advice = "Keep four values in each `int` all the way, and multiply them with one `sdot4`.",
      },
      many_blocks(2),
      checks_calls(),
    },
    hints = {
      "Seen as `int`s, how long is a row? Which rows of `w` does a block need?",
      "Use blocks of 16 by 16 threads, and shared `int of_a[16][16], of_w[16][17]`. Step `base` through `words` by 16. "
        .. "Guard the load from `w` by the row that is loaded, and not by the thread's own column.",
      "Between two barriers, `sum = __builtin_amdgcn_sdot4(of_a[y][k], of_w[x][k], sum, false)` for each `k`. At the "
        .. "end, a thread inside `c` stores `sum * a_scales[row] * w_scales[col]`.",
    },
    explanation = [[
      The bytes are never taken apart. Each load, each cell of a tile and each
      multiplication carries four values, and floats appear only in the last
      line. A word of zeros at an edge is four zeros, which add nothing.
    ]],
    right = { "four_outputs", tiles_of_8 = edit { "TILE = 16", "TILE = 8" },
      tiles_of_32 = edit { "TILE = 16", "TILE = 32" } },
    wrong = {
      unpacked_to_floats = {
        "rule",
        edit { "return __builtin_amdgcn_sdot4(a, b, sum, false);", [[float part = 0;
          for (int shift = 0; shift < 32; shift += 8) part += (float)(int8_t)(a >> shift) * (int8_t)(b >> shift);
          return sum + (int)part;]] },
        ask = "How many instructions does it take to pull four bytes apart, and multiply them one by one?",
      },
      no_sharing = {
        "rule", edit { "TILE = 16", "TILE = 2" },
        ask = "How many threads use a word, once it has been read from global memory?",
      },
      unsigned_bytes = {
        "wrong-result", edit { "amdgcn_sdot4", "amdgcn_udot4" },
        ask = "What does the byte of -1 mean to an instruction for unsigned values?",
      },
      narrow_sum = {
        "wrong-result", edit { "int sum = 0;", "short sum = 0;" },
        ask = "How large can the sum get, and how much does its type hold?",
      },
      guards_own_column = {
        "wrong-result", "out-of-bounds", edit { "w_row < cols &&", "col < cols &&" },
        ask = "Which row of `w` does a thread load? Is that the one that your guard tests?",
      },
    },
  },
  page [[
    The product adds almost no error of its own. What was lost was lost in
    quantising, so measure a model's accuracy before and after. Rows whose
    length is no multiple of 4 are padded with zeros.

    The matrix cores of chapter 12 also take 8-bit integers, and sum them
    in 32 bits in the same way.
  ]],
  glossary = { quantisation = "Storing real numbers as small integers, with a scale that many of them share." },
  reference = {
    { "__builtin_amdgcn_sdot4(a, b, sum, false)", "Adds the products of the four signed bytes of two ints. AMD only." },
  },
}
