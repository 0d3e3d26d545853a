local function draw_units(values)
  local blocks, marks, lines = values.blocks, { [0] = "·", "░", "▒", "▓" }, {}
  for unit = 0, 103 do
    local share = (blocks + 103 - unit) // 104
    lines[unit // 26 + 1] = (lines[unit // 26 + 1] or "") .. (marks[share] or "█") .. " "
  end
  local most = ceil_div(blocks, 104)
  lines[#lines + 1] = ""
  lines[#lines + 1] = "blocks on a unit:  · 0   ░ 1   ▒ 2   ▓ 3   █ 4 or more"
  lines[#lines + 1] = ("The busiest unit has %d. The average unit has %.0f%% as much to do."):format(
    most, 100 * blocks / (104 * most))
  return lines
end

return lesson {
  title = "Filling 104 compute units",
  page [[
    Your kernel is right. Now make it fast. **Tuning** is a loop of three steps:

    1. Ask the profile what limits the kernel: `hiptutor check --profile`.
    2. Change the one thing that bears on that limit.
    3. Check that the results are still right, and look again.

    The times in this chapter are the simulator's estimates for an MI210. They
    are good for comparing two kernels, but they are not measurements.

    The profile's first figure to read is how many compute units are in use. A
    block runs on one unit, and an MI210 has 104. So a launch of 4 blocks leaves
    100 units idle, however well its kernel is written. A launch of 105 is
    lopsided too: it lasts until one unit has done two blocks.

    Aim for **several blocks for each unit**. That evens out the shares, and
    gives each unit other wavefronts to run while some wait for memory.
  ]],
  figure {
    caption = "The 104 units, with blocks of equal work dealt out to them. Compare 104 with 105, and 832 with 833.",
    knobs = { { "blocks", 4, values = { 1, 4, 32, 64, 104, 105, 156, 208, 256, 416, 832, 833 } } },
    draw = draw_units,
  },
  page [[
    A block for each row of a matrix is fine for 10,000 rows, and poor for 4
    long ones. Then split each row into **parts**, with a 2D grid:

    ```text
                    blockIdx.x = 0      1        2        3
    blockIdx.y = 0       ████████ ▒▒▒▒▒▒▒▒ ████████ ▒▒▒▒▒    ──► result[0]
    blockIdx.y = 1       ▒▒▒▒▒▒▒▒ ████████ ▒▒▒▒▒▒▒▒ █████    ──► result[1]
    ```

    Each block reduces its part, as in chapters 5 and 6. One of its threads then
    adds that to the row's result with `atomicAdd`. Clear the results first.

    Choose the number of parts from the device, and from the number of rows:

    ```cpp
    hipDeviceProp_t device;
    CHECK(hipGetDeviceProperties(&device, 0));
    int wanted = 4 * device.multiProcessorCount;    // blocks in all
    int parts = (wanted + rows - 1) / rows;
    kernel<<<dim3(parts, rows), 256>>>(...);
    ```

    More is not always better. Each block costs time to start, and ends in an
    atomic that queues behind the others of its row.

    From here on, many templates are only a signature. Its pointers are the
    host's, so write the host's side too. Check each call with a macro like the
    `CHECK` of chapter 2.
  ]],
  question(function(random)
    local rows = random:pick { 3, 5, 6, 7, 9, 12 }
    return {
      ask = ("There are %d rows. How many parts must each have, at least, to make 4 blocks for each of 104 units?")
        :format(rows),
      answer = ceil_div(416, rows),
      wrong = {
        [416 // rows] = "That falls just short of 416 blocks. Round up.",
        [416] = "That is the number of blocks for all rows together.",
      },
    }
  end),
  exercise {
    id = "count_loud",
    title = "A few long rows",
    task = [[
      `samples` has `channels` rows of `length` floats. Set `counts[c]` to the
      number of samples in row `c` that are greater than `limit`. The timed case
      has only 3 channels, of about 400,000 samples each.
    ]],
    entry = "void count_loud(const float *samples, int *counts, int channels, int length, float limit)",
    sizes = { { 3, 2500 }, { 1, 1 }, { 37, 70 }, { 3, 400009 } },
    timed = true,
    case = function(size, random)
      local channels, length = size[1], size[2]
      local samples, limit = random:floats(channels * length), random:int(-4, 4) / 8
      local counts = array("int", channels, function(c)
        return #samples:slice(c * length, length):filter(function(v) return v > limit end)
      end)
      return { samples = matrix(samples, length), channels = channels, length = length, limit = limit },
        { counts = counts }
    end,
    rules = {
      many_blocks(52),
      time_budget { solution = 7, times = 3,
        advice = "Does each unit have a few blocks? Does each block end in only one global atomic?" },
      checks_calls(),
    },
    hints = {
      "With a block for each channel, how many of the 104 units have work?",
      "Launch `dim3(parts, channels)`. Within a channel, use a grid-stride loop over `gridDim.x * blockDim.x` threads.",
      "Each thread counts in a local `int`. Sum those within the block, and let thread 0 call "
        .. "`atomicAdd(&counts[blockIdx.y], sum)`. Clear the counts with `hipMemset` before the launch.",
    },
    explanation = [[
      Three channels became over 400 blocks, so every unit fetches its share.
      Each thread still counts about a dozen samples, which pays for the sum at
      the end. With thousands of channels `parts` is 1, and the same code has a
      block for each row.
    ]],
    right = { "fixed_parts" },
    wrong = {
      block_for_each_row = { "rule", edit { "dim3(parts, channels)", "dim3(1, channels)" },
        ask = "How many blocks does the timed case launch, and how many units are there?" },
      atomic_for_each_sample = { "rule",
        edit { "mine += channel[i] > limit;", "if (channel[i] > limit) atomicAdd(&counts[blockIdx.y], 1);" },
        ask = "The units are all busy. How many atomics queue at each of the three counts?" },
      parts_overlap = { "wrong-result", edit { "i += gridDim.x * BLOCK", "i += BLOCK" },
        ask = "When a thread steps on, does it reach a sample that another block also counts?" },
    },
  },
  page [[
    Some jobs are too small to fill the GPU however you cut them. Then put many
    of them into one launch, or run them side by side in streams.
  ]],
  glossary = { tuning = "Making a correct kernel faster, by finding what limits it and changing one thing at a time." },
}
