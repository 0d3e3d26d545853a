local function draw_occupancy(values)
  local waves, kilobytes = values["block size"] // 64, values["shared KB"]
  local limits = {
    { "slots", 32 // waves },
    { "registers", 4 * (512 // values.registers) // waves },
    { "shared memory", 64 // kilobytes },
  }
  local lines, blocks = {}, 32
  for i, limit in ipairs(limits) do
    lines[i] = ("blocks that fit, by %-14s %d"):format(limit[1], limit[2])
    blocks = math.min(blocks, limit[2])
  end
  lines[#lines + 1] = ""
  for simd = 0, 3 do
    local held = (blocks * waves + 3 - simd) // 4
    lines[#lines + 1] = ("SIMD %d   %s%s"):format(simd, ("█ "):rep(held), ("· "):rep(8 - held))
  end
  return lines
end

return lesson {
  title = "Occupancy",
  page [[
    A load from global memory takes hundreds of cycles. A GPU hides that wait
    by running another wavefront meanwhile, if it has one. A compute unit has
    four **SIMDs**, the units that run wavefronts, and each can hold 8. How many
    it does hold is the **occupancy**.

    ```text
    1 wavefront     █·······█·······█·······     mostly waiting
    4 wavefronts    █▓▒░····█▓▒░····█▓▒░····     the waits overlap
    ```

    A block keeps its resources until it ends, and two of them run out:

    - **Shared memory.** A compute unit has 64 KB for all its blocks. What counts
      is how much a block declares, not how much it touches.
    - **Registers.** A SIMD has 512 for each lane. A kernel that needs up to 64
      leaves room for 8 wavefronts, and one that needs 128 for only 4.

    The profile shows each launch's occupancy, and what limits it.
  ]],
  figure {
    caption = "One compute unit. Only the tightest of the three limits matters.",
    knobs = {
      { "shared KB", 36, values = { 1, 2, 4, 8, 12, 16, 24, 32, 36, 64 } },
      { "registers", 32, values = { 32, 64, 96, 128, 256 } },
      { "block size", 256, values = { 64, 128, 256, 512, 1024 } },
    },
    draw = draw_occupancy,
  },
  question(function(random)
    local kilobytes = random:pick { 10, 12, 15, 20, 24, 30 }
    return {
      ask = ("Blocks of 256 threads use %d KB of shared memory each, and few registers. How many wavefronts does "
        .. "each SIMD hold?"):format(kilobytes),
      answer = 64 // kilobytes,
      wrong = { [4 * (64 // kilobytes)] = "That is for the whole compute unit, which has four SIMDs." },
      explanation = "Each block that fits brings four wavefronts, one for each SIMD.",
    }
  end),
  page [[
    A frequent cause is an array sized for the worst case, which every launch
    then pays for. Dynamic shared memory, from chapter 4, is sized at the launch:

    ```cpp
    extern __shared__ float window[];          // in the kernel
    kernel<<<blocks, threads, bytes>>>(...);   // on the host
    ```
  ]],
  exercise {
    id = "add_echo",
    title = "Make room for more blocks",
    task = [[
      `delay` may be as much as 3000, but is usually tiny. The template always
      reserves 36 KB, so one block fills a compute unit. Raise the occupancy for
      short delays, and keep long ones working. The budgets are for a delay of 5.
    ]],
    entry = "void add_echo(const float *dry, float *wet, int n, int delay)",
    sizes = { small { 1000, 7 }, small { 1, 1 }, small { 3100, 3000 }, large { 500009, 5 } },
    timed = true,
    case = function(size, random)
      local n, delay = size[1], size[2]
      local dry = random:floats(n)
      local wet = dry:map(function(sum, i)
        for k = 1, math.min(3, i // delay) do
          sum = sum + dry[i - k * delay] / 2 ^ k
        end
        return sum
      end)
      return { dry = dry, n = n, delay = delay }, { wet = wet }
    end,
    rules = {
      budget {
        "Occupancy, in wavefronts on a SIMD",
        measure = function(run)
          local least, where = 8, nil
          for _, launch in ipairs(run.launches) do
            if launch.occupancy < least then
              least, where = launch.occupancy, launch
            end
          end
          return least, where
        end,
        at_least = 6,
        advice = "How much of the shared array does this launch use?",
      },
      budget {
        "Global reads for each sample",
        measure = function(run, input) return run:total("load_bytes") / (4 * input.n), run.launches[1] end,
        at_most = 2,
        advice = "Keep the window in shared memory.",
      },
    },
    template_fails = "rule",
    hints = {
      "With a delay of 5, what is the highest index of `window` that is used? Who knows that before the launch?",
      "Declare `window` as `extern __shared__`, with no size, and give the size as the launch's third argument.",
      "That size is in bytes: `(BLOCK + 3 * delay) * sizeof(float)`.",
    },
    explanation = [[
      With a delay of 5 a block now takes about 1 KB, and eight blocks share a
      compute unit. While one waits for its loads or at its barrier, the others
      run. Long delays still get their large window, and only they pay for it.
    ]],
    right = { bigger_blocks = edit { "BLOCK = 256", "BLOCK = 512" } },
    wrong = {
      short_delays_only = { "out-of-bounds", from = "template", edit { "MAX_DELAY = 3000", "MAX_DELAY = 100" } },
      still_the_worst_case = { "rule", edit { "(BLOCK + 3 * delay)", "(BLOCK + 3 * 3000)" } },
      size_in_floats = { "out-of-bounds", edit { "3 * delay) * sizeof(float)", "3 * delay)" } },
    },
  },
  page [[
    Occupancy is a means. Once the waits are hidden, more of it gains nothing,
    and a kernel that spends registers on reusing data may be fastest at 2 or 4.
    Treat a low figure as a question: what did those resources buy?
  ]],
  glossary = {
    occupancy = "How many wavefronts a SIMD holds at once, of a possible 8 on the MI210.",
    SIMD = "One of the four parts of a compute unit that run wavefronts.",
  },
}
