local function draw_reuse(values)
  local each, lines = values.outputs, {}
  for thread = 0, 2 do
    lines[#lines + 1] = ("thread %d reads  %s%s%s"):format(
      thread, (" "):rep(thread * each), ("█"):rep(each), ("▒"):rep(4))
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = "Rows run from left to right here.   ▒ read by a later thread too"
  lines[#lines + 1] = ("reads for each output: %.2f     blocks for 1024 x 1024 outputs: %d"):format(
    (each + 4) / each, 4 * ceil_div(1024, each))
  return lines
end

return lesson {
  title = "More work for each thread",
  page [[
    A filter makes each output from five inputs, one above the other. With a
    thread for each output, every input is fetched by five threads. The caches
    soften that, but each fetch is still an instruction, an address and a wait.

    Let one thread make several outputs, and it can keep what they share in
    registers. That is **thread coarsening**. It needs no shared memory and no
    barrier. Here the thread slides a window of five variables down its column:

    ```text
    input row    y    y+1  y+2  y+3  y+4  y+5  y+6
    output y     a    b    c    d    e                 five loads
    output y+1        a    b    c    d    e            one more
    output y+2             a    b    c    d    e       one more
    ```

    ```cpp
    // load a, b, c and d from the first four rows, and then:
    for (int y = first; y < end; y++) {
        float e = in[(y + 4) * cols + x];
        out[y * cols + x] = filter(a, b, c, d, e);
        a = b, b = c, c = d, d = e;
    }
    ```

    `threadIdx.x` still picks the column, so each load is coalesced. `blockIdx.y`
    picks a strip of rows, from `first` to `end`. The last strip may be short.

    The price is fewer threads. Go too far, and they no longer fill the GPU.
  ]],
  figure {
    caption = "Raise the outputs for each thread. Where do the reads stop falling much? Blocks have 256 threads.",
    knobs = { { "outputs", 1, values = { 1, 2, 4, 8, 12, 16 } } },
    draw = draw_reuse,
  },
  question(function(random)
    local width, each = random:pick { 5, 7, 9 }, random:pick { 4, 6, 8 }
    return {
      ask = ("A filter has %d weights, and a thread makes %d neighbouring outputs. How many inputs must it load?")
        :format(width, each),
      answer = width + each - 1,
      wrong = {
        [width * each] = "That is with no reuse. Neighbouring outputs share all but one input.",
        [width + each] = "The first output needs them all, and each *further* output needs one more.",
      },
    }
  end),
  exercise {
    id = "smooth_columns",
    title = "Slide a window down a column",
    task = [[
      `in` has `rows + 4` rows and `out` has `rows`. Both have `cols` columns.
      With `a` to `e` for the rows `y` to `y + 4` of one column of `in`, set row
      `y` of that column of `out` to `(a + 4*b + 6*c + 4*d + e) / 16`.

      Reuse the inputs in registers, and keep enough threads to fill the GPU. The
      timed case has about 1000 rows and 700 columns.
    ]],
    entry = "void smooth_columns(const float *in, float *out, int rows, int cols)",
    sizes = { { 19, 7 }, { 1, 1 }, { 3, 300 }, { 70, 3 }, { 1003, 701 } },
    timed = true,
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local v = random:floats((rows + 4) * cols)
      local out = array("float", rows * cols, function(i)
        return (v[i] + 4 * v[i + cols] + 6 * v[i + 2 * cols] + 4 * v[i + 3 * cols] + v[i + 4 * cols]) / 16
      end)
      return { ["in"] = matrix(v, cols), rows = rows, cols = cols }, { out = expect { out, columns = cols } }
    end,
    rules = {
      few_reads("in", 2.7, "Give each thread at least four outputs, and load each of its inputs only once."),
      budget { "Bytes of shared memory in a block", at_most = 0, advice = "Keep the window in plain variables.",
        measure = function(run) return run:most("shared_bytes") end },
      time_budget { solution = 7, times = 2.5,
        advice = "Are there a few blocks for each unit? Do neighbouring lanes have neighbouring columns?" },
      checks_calls(),
    },
    hints = {
      "If a thread makes 8 outputs, how many blocks does the grid need in `y`?",
      "A thread has the column `x`, and the rows from `first = blockIdx.y * 8` up to `min(first + 8, rows)`.",
      "Return if `x >= cols`. Load the rows `first` to `first + 3` into `a` to `d`, and then run the lesson's loop. "
        .. "Remember that `in` is four rows longer when you allocate and copy it.",
    },
    explanation = [[
      Eight outputs take 12 loads in place of 40. About 380 blocks remain, which
      is enough for 104 units. A thread for a whole column would load even less,
      but its 3 blocks would leave nearly all of the GPU idle.
    ]],
    right = { "loads_first", longer_strips = edit { "EACH = 8", "EACH = 16" } },
    wrong = {
      one_output = { "rule", edit { "EACH = 8", "EACH = 1" },
        ask = "How many threads load the same element of `in`?" },
      whole_column = { "rule", edit { "EACH = 8", "EACH = 4096" },
        ask = "The reads are few. How many blocks are left for the 104 units?" },
      shifted_backwards = { "wrong-result", edit { "a = b, b = c, c = d, d = e;", "d = e, c = d, b = c, a = b;" },
        ask = "A thread's first output is right. After the window has moved once, what is in each variable?" },
      last_strip_full = { "out-of-bounds", edit { "min(first + EACH, rows)", "first + EACH" },
        ask = "With 19 rows, how many belong to the last strip?" },
    },
  },
  page [[
    No rule gives the best number of outputs. Make it a constant, try 2, 4, 8
    and 16, and keep the fastest. The next chapter uses the same idea in two
    dimensions, for the matrix product.
  ]],
  glossary = {
    ["thread coarsening"] = "Giving each thread several outputs, so that they share loads and index arithmetic.",
  },
}
