local function draw_roofline(values)
  local intensity, lines = values.flops / values.bytes, {}
  local function column_of(value) return math.floor(4 * math.log(value, 2) + 20.5) end
  local function row_of(column) return math.max(0, math.min(9, 9 - (column_of(22.6 / 1.6) - column + 3) // 4)) end
  local own = column_of(intensity)
  for row = 9, 0, -1 do
    local cells = {}
    for column = 0, 52 do
      cells[column + 1] = row_of(column) ~= row and " " or column == own and "█" or "·"
    end
    lines[#lines + 1] = (row == 9 and "22.6 TFLOP/s │" or "             │") .. table.concat(cells)
  end
  local rate = math.min(22.6, 1.6 * intensity)
  lines[#lines + 1] = "             └" .. ("─"):rep(36) .. " flops per byte ►"
  lines[#lines + 1] = ("%.3g flops per byte: at most %.3g TFLOP/s, limited by %s"):format(intensity, rate,
    rate < 22.6 and "memory" or "arithmetic")
  return lines
end

return lesson {
  title = "Bandwidth and the roofline",
  page [[
    Is 2 ms fast? Compare it with what the hardware could do. An MI210 moves at
    most 1.6 TB/s to and from its memory, and does at most 22.6 trillion
    floating-point operations, or **flops**, a second on doubles. (Its matrix
    cores do twice that, but only for matrix products.)

    Count what one element of `y[i] = a * x[i] + y[i]` needs:

    ```text
    read x, read y, write y    24 bytes   ███████████████   15 picoseconds
    multiply, add               2 flops   ▒                 0.09
    ```

    The arithmetic is as good as free: the kernel is **memory-bound**. Its
    score is the **bandwidth** it reaches, bytes moved divided by time. The
    simplest kernels have been measured at 1.2 to 1.4 TB/s, so take that for
    the goal. Near it, no cleverness helps except moving fewer bytes.

    Flops divided by bytes is a kernel's **arithmetic intensity**. Its speed is
    capped by that times the bandwidth, and by the peak flop rate. The two caps
    draw the **roofline**, and on the MI210 they meet at 14 flops per byte.
  ]],
  figure {
    caption = "Both axes are logarithmic. How many flops must 24 bytes feed to reach the flat roof?",
    knobs = {
      { "flops", 2, values = { 1, 2, 8, 32, 128, 256, 512, 1024 } },
      { "bytes", 24, values = { 4, 8, 12, 16, 24, 32 } },
    },
    draw = draw_roofline,
  },
  question(function(random)
    local millions, ms = 100 * random:int(1, 2), random:pick { 2, 4, 5 }
    return {
      ask = ("A kernel adds two arrays of %d million floats into a third, in %d ms. What bandwidth is that, in "
        .. "GB/s?"):format(millions, ms),
      answer = 12 * millions // ms,
      within = 1,
      wrong = {
        [8 * millions // ms] = "The array that is written counts too.",
        [3 * millions // ms] = "That counts elements. A float has 4 bytes.",
      },
      explanation = "Each element moves 12 bytes, and a megabyte in a millisecond is 1 GB/s.",
    }
  end),
  page [[
    The easiest bytes to save are those that one kernel writes only for the
    next to read. **Fuse** the kernels, and the value stays in a register.

    ```text
    apart   memory ► f ► memory ► g ► memory ► h ► memory
    fused   memory ► f ► g ► h ► memory
    ```
  ]],
  exercise {
    id = "fuse_kernels",
    title = "Three kernels into one",
    task = [[
      A camera frame is corrected in three passes, which move 28 bytes for each
      pixel. Get the same result with the least traffic that is possible.
    ]],
    entry = "void correct_frame(const float *raw, const float *dark, float gain, float *out, int n)",
    sizes = { 1000, 1, 257, 600011 },
    timed = true,
    case = function(n, random)
      local raw, dark, gain = random:floats(n, 0, 9), random:floats(n, 0, 4), random:float(1.5, 3)
      return { raw = raw, dark = dark, gain = gain, n = n },
        { out = raw:zip(dark, function(v, d) return math.max(0, gain * (v - d)) end) }
    end,
    rules = {
      budget {
        "Global bytes moved for each pixel",
        measure = function(run, input) return run:total("load_bytes", "store_bytes") / input.n, run.launches[1] end,
        at_most = 13,
        advice = "Read each input once and write the result once. Keep what lies between in a variable.",
      },
    },
    template_fails = "rule",
    hints = {
      "Which of the seven reads and writes of a pixel could no program avoid?",
      "One kernel needs `raw`, `dark`, `gain` and `out`. It should store to `out[i]` only once.",
      "Under the guard: `out[i] = fmaxf(gain * (raw[i] - dark[i]), 0.0f)`.",
    },
    explanation = [[
      The flops are the same, and the bytes fall from 28 to 12. For a large
      frame, which is memory-bound, expect the time to fall in about that
      ratio. Two launches are saved as well.
    ]],
    right = { "in_steps" },
    wrong = {
      only_two_fused = "rule",
      gain_before_dark = {
        "wrong-result", edit { "gain * (raw[i] - dark[i])", "gain * raw[i] - dark[i]" },
        ask = "In the three kernels, was the dark level taken off before or after the gain?",
      },
    },
  },
  page [[
    Fusing is this simple when each thread needs only its own earlier result.
    If the second kernel reads a *neighbour's*, the gap between the launches was
    a barrier for the whole grid, and it cannot just be dropped.
  ]],
  glossary = {
    ["arithmetic intensity"] = "Floating-point operations for each byte of memory traffic.",
    fusion = "Merging kernels, so that intermediate values stay in registers.",
    ["memory-bound"] = "Limited by the speed of memory, so that faster arithmetic would not help.",
    roofline = "The most flops a second that a GPU allows, drawn against arithmetic intensity.",
  },
}
