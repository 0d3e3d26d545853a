local function as_float(v)
  return v > 3.4028234e38 and math.huge or string.unpack("f", string.pack("f", v))
end

local function draw_softmax(values)
  local logits, powers, sum = { 1, 3, 0, 2 }, {}, 0
  local shift = values.subtract == 1 and values.offset + 3 or 0
  for i, logit in ipairs(logits) do
    powers[i] = as_float(math.exp(logit + values.offset - shift))
    sum = as_float(sum + powers[i])
  end
  local lines = { ("%6s %10s %11s   %s"):format("x", "exponent", "expf", "share of the sum") }
  for i, logit in ipairs(logits) do
    local share, x = powers[i] / sum, logit + values.offset
    local shown = share ~= share and "NaN" or ("%.3f %s"):format(share, ("█"):rep(math.floor(30 * share + 0.5)))
    lines[i + 1] = ("%6d %10d %11.3g   %s"):format(x, x - shift, powers[i], shown)
  end
  return lines
end

local function softmax_rows(rows, cols, random)
  local x, y = array("float", rows * cols), array("double", rows * cols)
  for row = 0, rows - 1 do
    local offset = ({ 0, 1000, -1000, 100 })[row % 4 + 1]
    local logits = random:floats(cols, offset - 5, offset + 5)
    if row % 5 == 4 then
      logits[random:int(cols // 2, cols - 1)] = offset + 900
    end
    local top = logits:max()
    local powers = logits:map(function(v) return math.exp(v - top) end, "double")
    local sum = powers:sum()
    for col = 0, cols - 1 do
      x[row * cols + col], y[row * cols + col] = logits[col], powers[col] / sum
    end
  end
  return x, y
end

return lesson {
  title = "A stable softmax",
  page [[
    A neural network is a chain of **layers**. Each turns rows of floats into
    other rows of floats, with the help of **weights**: numbers that were found
    by training. Many layers are matrix products. This chapter is about the
    other kernels, and needs no knowledge of machine learning.

    A network that must choose, say the next word, ends with a score for each
    choice. These scores are called **logits**. The **softmax** turns a row of
    them into probabilities, which are positive and add up to 1:

    ```text
    y[i] = exp(x[i]) / (exp(x[0]) + exp(x[1]) + ...)

    x         1      3      0      2
    exp(x)    2.7   20.1    1.0    7.4     sum 31.2
    y         0.09   0.64   0.03   0.24
    ```

    Typed in like that, it breaks. A float ends at about 3.4e38, so `expf(89)`
    is infinity, and infinity over infinity is NaN. At the other end
    `expf(-110)` is 0, and a row of such logits gives 0 / 0.

    The cure is to subtract the row's largest logit, `top`, from all of them.
    That divides every `exp` by the same `exp(top)`, so the shares stay as they
    were. But now no exponent is above 0, and one of them *is* 0. So the sum is
    at least 1, and at most the length of the row.
  ]],
  figure {
    caption = "Add an offset to four logits until the floats give out. Then set `subtract` to 1.",
    knobs = { { "offset", 0, values = { -120, -104, -40, 0, 40, 86, 120 } }, { "subtract", 0, from = 0, to = 1 } },
    draw = draw_softmax,
  },
  question(function(random)
    local n, logit = random:pick { 2, 4, 5, 10 }, -100 * random:int(2, 9)
    return {
      ask = ("All %d logits of a row are %d. What is the softmax of the first?"):format(n, logit),
      answer = 1 / n,
      within = 0.001,
      wrong = { [0] = "Its `exp` is tiny, but so is the sum. Subtract the largest logit first." },
      explanation = "Only the differences between logits matter, and here they are all 0.",
    }
  end),
  page [[
    Rows do not depend on each other, so give each a wavefront, as in chapter 6.
    Lane `lane` takes the columns `lane`, `lane + warpSize` and so on, which
    keeps the accesses coalesced. It goes over them three times:

    ```text
    pass 1   the largest of my columns      ► combine ► top, in every lane
    pass 2   the sum of expf(x - top)       ► combine ► sum, in every lane
    pass 3   y = expf(x - top) / sum
    ```

    Every lane needs both results. So combine with `__shfl_xor`, in which
    partners swap values and all end with the same:

    ```cpp
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        top = fmaxf(top, __shfl_xor(top, offset));
    ```

    A lane may have no column at all. It must still shuffle, and offer a value
    that changes nothing: 0 for a sum, and `-FLT_MAX` for a maximum. That is
    the lowest finite float, from `<cfloat>`.
  ]],
  exercise {
    id = "stable_softmax",
    title = "Softmax, row by row",
    task = [[
      Write the softmax of each row of `x` into that row of `y`. Logits range
      from about -2000 to 2000, and may be far apart within a row. Rows may be
      longer than a block, or have a single element. Each probability must be
      right to about four digits, unless it is under 1e-9.

      Let many threads share each row, and check your HIP calls.
    ]],
    entry = "void stable_softmax(const float *x, float *y, int rows, int cols)",
    sizes = { { 5, 7 }, { 1, 1 }, { 6, 100 }, { 2, 1100 }, { 203, 301 } },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local x, y = softmax_rows(rows, cols, random)
      return { x = matrix(x, cols), rows = rows, cols = cols },
        { y = expect { y, terms = y, relative = 3e-4, absolute = 1e-9, columns = cols } }
    end,
    rules = {
      few_reads("x", 8, "Find a row's maximum and sum once, with each lane reading only its own columns."),
      budget {
        "Bytes of segments moved for each byte that is wanted",
        measure = function(run)
          return 64 * run:total("load_segments", "store_segments") / run:total("load_bytes", "store_bytes"),
            run.launches[1]
        end,
        at_most = 3,
        advice = "Neighbouring lanes should take neighbouring columns of one row.",
      },
      many_blocks(4),
      checks_calls(),
    },
    hints = {
      "Which two numbers must a lane know about the whole row before it can write any of `y`?",
      "With `thread` as the global index, `row = thread / warpSize` and `lane = thread % warpSize`. Launch "
        .. "`(rows + 3) / 4` blocks of 256, and let wavefronts beyond the last row return.",
      "Write three loops `for (col = lane; col < cols; col += warpSize)`. Start `top` at `-FLT_MAX` and `sum` at 0. "
        .. "After each of the first two loops, combine with `__shfl_xor`, outside any `if`.",
    },
    explanation = [[
      Each row is shifted by its own maximum, so its largest term is exactly 1.
      Terms that become 0 were too small to matter. One maximum for the whole
      matrix would not do: a row far below it would have only zeros.
    ]],
    right = { "block_for_each_row" },
    wrong = {
      thread_for_each_row = { "rule", ask = "When lane 0 reads its first logit, how far away is the one of lane 1?" },
      not_shifted = {
        "wrong-result", edit { "top = wave_max(top);", "top = 0;" },
        ask = "What is `expf(1000)` as a float, and what is that divided by itself?",
      },
      starts_at_zero = {
        "wrong-result", edit { "top = -FLT_MAX", "top = 0" },
        ask = "If every logit of a row is near -1000, what does your kernel take for the largest?",
      },
      own_maximum = {
        "wrong-result", edit { "top = wave_max(top);", "" },
        ask = "Do all lanes of a row subtract the same number?",
      },
      every_lane_reads_all = {
        "rule",
        edit { "(int col = lane; col < cols; col += warpSize)\n        sum", "(int col = 0; col < cols; col++) sum" },
        edit { "sum = wave_sum(sum);", "" },
        ask = "How many lanes add up the very same sum?",
      },
    },
  },
  page [[
    A formula can be right on paper and useless in floats. An equal formula
    that keeps its values in range, and its digits, is **numerically stable**.
    Using `double` would only move the cliff, from 89 to 710.
  ]],
  glossary = {
    logit = "A network's raw score for one choice, before the softmax.",
    softmax = "Turns a row of scores into probabilities: the `exp` of each, divided by the sum of them all.",
    ["numerically stable"] = "Computed in such a way that rounding and the range of the type do little harm.",
  },
  reference = { { "FLT_MAX", "The largest finite float, from `<cfloat>`. Start a maximum at `-FLT_MAX`." } },
}
