local function draw_spacing(values)
  local size = values.size + 0.0
  local function rounded(v) return (string.unpack("f", string.pack("f", v))) end
  local gap = 2.0 ^ (math.floor(math.log(size, 2)) - 23)
  local large = rounded(size + 0.3)
  return {
    ("the gap between floats here     %.8f"):format(gap),
    "",
    ("a = size + 0.3, as a float      %.8f"):format(large),
    ("b = size                        %.8f"):format(size),
    ("a - b, which should be 0.3      %.8f"):format(large - size),
  }
end

return lesson {
  title = "Layer norm",
  page [[
    From layer to layer, a network's values can drift to any size. **Layer
    norm** pulls each row back: it moves the row's mean to 0, and its spread
    to 1. Then it applies a `gain` and a `bias`, which are weights, one of each
    for every column.

    ```text
    mean     = the average of x[col]
    variance = the average of (x[col] - mean)^2
    y[col]   = (x[col] - mean) / sqrt(variance + EPSILON) * gain[col]
               + bias[col]

    x            11    13    13    11      mean 12, variance 1
    normalised   -1     1     1    -1
    ```

    `EPSILON` is small, here 1e-5. It keeps a row of equal values, whose variance
    is 0, from giving 0 / 0. `rsqrtf(v)` is `1 / sqrtf(v)`.

    The kernel has the shape of the softmax: a wavefront reduces a row to a few
    numbers, and then every lane uses them. But where the softmax ran out of
    *range*, this can run out of *digits*.

    A float keeps about 7 of them, so the larger it is, the wider the gap to the
    next float. When two nearly equal numbers are subtracted, their leading
    digits cancel, and what is left may be mostly rounding. That is called
    **cancellation**.
  ]],
  figure {
    caption = "Two floats should differ by 0.3. Make them larger, and see how much of that is left.",
    knobs = { { "size", 1000, values = { 1, 100, 1000, 10000, 100000, 1000000, 4000000, 10000000 } } },
    draw = draw_spacing,
  },
  question(function(random)
    local size = random:int(17, 30) * 1000000
    return {
      ask = ("Near %d, floats are 2 apart. With `float a = %d`, what is `(a + 0.5f) - a`?"):format(size, size),
      answer = 0,
      wrong = { [0.5] = "On paper, yes. But the sum is first rounded to the nearest float." },
      explanation = "The subtraction is exact. It only shows that the 0.5 was lost before it.",
    }
  end),
  exercise {
    id = "layer_norm_rows",
    title = "Find the bug: fine until the values drift",
    task = [[
      This layer norm passed its author's tests, which had values between -1
      and 1. In a real network some rows lie near 2000, with the same spread.
      Those come out wrong, or as NaN. Find out why and mend it.

      Each output may be off by 0.02. A row may be all zeros. Keep the lanes
      sharing a row, and keep checking the HIP calls.
    ]],
    entry = "void layer_norm_rows(const float *x, const float *gain, const float *bias, float *y, int rows, int cols)",
    sizes = { { 7, 40 }, { 2, 1 }, { 5, 130 }, { 203, 301 } },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local x, y = array("float", rows * cols), array("double", rows * cols)
      local gain, bias = random:floats(cols, 0.5, 1.5), random:floats(cols)
      for row = 0, rows - 1 do
        local offset = row % 2 == 0 and 0 or random:int(1500, 2000)
        local spread = row % 8 == 4 and 0 or row % 8 == 2 and 0.05 or 1
        local values = random:floats(cols):map(function(v) return offset + spread * v end)
        local mean = values:as("double"):sum() / cols
        local centred = values:map(function(v) return v - mean end, "double")
        local scale = 1 / math.sqrt(centred:dot(centred) / cols + 1e-5)
        for col = 0, cols - 1 do
          x[row * cols + col], y[row * cols + col] = values[col], centred[col] * scale * gain[col] + bias[col]
        end
      end
      return { x = matrix(x, cols), gain = gain, bias = bias, rows = rows, cols = cols },
        { y = expect { y, relative = 0, absolute = 0.02, columns = cols } }
    end,
    rules = {
      few_reads("x", 10, "Each lane should read only its own columns. Reads of `gain` and `bias` count too."),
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
    template_fails = "wrong-result",
    hints = {
      "The kernel's formula for the variance is right on paper. How large are its two terms for a row near 2000?",
      "Both are near 4,000,000, where floats are 0.25 apart, and they should differ by about 0.3. Subtract while the "
        .. "numbers are still small.",
      "Find `mean` first. Then add up `(in[col] - mean) * (in[col] - mean)` in a second loop, and divide that sum "
        .. "by `cols`.",
    },
    explanation = [[
      The mean of the squares minus the square of the mean saves a pass. But
      squaring 2000.3 rounds away the digits that the variance is made of, and
      the difference can even be negative, whose root is NaN. Subtracting the
      mean first leaves small numbers, and a sum of squares is never negative.

      Doing it all in `double` also works for these rows. But it only
      leaves more digits to lose, and the formula still cancels.
    ]],
    right = {
      "welford",
      in_double = { from = "template", edit { "float wave_sum(float v)", "double wave_sum(double v)" },
        edit { "float sum = 0", "double sum = 0" }, edit { "+= in[col] * in[col]", "+= (double)in[col] * in[col]" },
        edit { "float mean", "double mean" } },
      shifted = { from = "template", edit { "sum += in[col];", "float v = in[col] - in[0];\nsum += v;" },
        edit { "+= in[col] * in[col]", "+= v * v" }, edit { "- mean * mean;", "- mean * mean;\nmean += in[0];" } },
    },
    wrong = {
      clamped = {
        "wrong-result", from = "template", edit { "rsqrtf(variance +", "rsqrtf(fmaxf(variance, 0.0f) +" },
        ask = "The NaNs are gone. But if the variance could come out negative, how good is it when it is positive?",
      },
      widened_too_late = {
        "wrong-result", from = "template",
        edit { "wave_sum(squares) / cols - mean * mean", "(double)wave_sum(squares) / cols - (double)mean * mean" },
        ask = "Were the digits lost in the subtraction, or before it?",
      },
      no_epsilon = {
        "wrong-result", edit { "variance + EPSILON", "variance" },
        ask = "What is the variance of a row whose values are all the same?",
      },
      every_lane_reads_all = {
        "rule",
        edit { "(int col = lane; col < cols; col += warpSize) {", "(int col = 0; col < cols; col++) {" },
        edit { "wave_sum(squares)", "squares" },
        ask = "How many lanes add up the very same squares?",
      },
    },
  },
  page [[
    There is also a stable way in one pass, **Welford's method**. Like the online
    softmax, it measures against the best value so far, here the running mean:

    ```cpp
    count += 1;
    float step = x - mean;
    mean += step / count;
    squares += step * (x - mean);    // variance = squares / count
    ```

    And test your kernels on more than numbers between -1 and 1.
  ]],
  glossary = {
    ["layer norm"] = "Shifting and scaling each row to a mean of 0 and a variance of 1, before a gain and a bias.",
    cancellation = "The loss of correct digits when two nearly equal numbers are subtracted.",
  },
}
