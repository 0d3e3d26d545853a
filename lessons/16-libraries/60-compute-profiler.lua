local function draw_shapes(values)
  local lines, active = {}, 0
  local blocks = ceil_div(values.threads, values.block)
  local waves = blocks * ceil_div(values.block, 64)
  for wave = 0, waves - 1 do
    local block, first = wave // (waves // blocks), wave % (waves // blocks) * 64
    local present = math.min(64, values.block - first)
    local working = math.max(0, math.min(present, values.threads - block * values.block - first))
    active = active + working
    if wave < 6 then
      lines[#lines + 1] = ("█"):rep(working) .. ("·"):rep(64 - working)
    end
  end
  lines[#lines + 1] = waves > 6 and ("and %d more wavefronts"):format(waves - 6) or ""
  lines[#lines + 1] = ("wavefronts %d     active threads %.1f of 64"):format(waves, active / waves)
  return lines
end

return lesson {
  title = "Why is it slow? ROCm Compute Profiler",
  page [[
    rocprofv3 names the slow kernel. **ROCm Compute Profiler**, once called Omniperf,
    says why it is slow. It runs your program several times to collect all the counters,
    and works them into tables. Only the first step needs the GPU.

    ```sh
    rocprof-compute profile -n mine -- ./program
    rocprof-compute analyze -p workloads/mine/MI200 -b 2
    ```

    The last folder is named after the GPU. Block 2 is **Speed-of-Light**, which sets
    each figure beside the hardware's peak. These rows are from the example in the
    tool's manual, by AMD: a copy of a vector on an MI200-series GPU.

    ```text
    Metric                          Avg      Peak   Pct of Peak
    VALU Utilization                5.4     100.0           5.4
    VALU Active Threads            64.0      64.0         100.0
    Wavefront Occupancy         2488.86    3328.0         74.79
    L2 Cache Hit Rate             35.74     100.0         35.74
    L2-Fabric Read BW            416.52    1638.4         25.42
    ```

    The **VALU** is the vector arithmetic unit. *Utilization* is how much of the time it
    was busy, and *Active Threads* is how many lanes took part when it was. This kernel
    has full wavefronts and next to no arithmetic, as a copy should.
  ]],
  page [[
    `hiptutor run --profile`, or `P` in the tutor, answers the same questions from the
    simulator, and for each line. Its times and hit rates are estimates.

    | The compute profiler | hiptutor's profile | If it is bad, look at |
    | --- | --- | --- |
    | Active CUs | compute units in use | too few blocks |
    | Wavefront Occupancy | occupancy | registers, shared memory |
    | VALU Active Threads | lanes active | branches, guards, the block's shape |
    | LDS Bank Conflicts/Access | bank conflicts | strides in shared memory |
    | L2 Cache Hit Rate | the L2's hit rate | the order of accesses |
    | L2-Fabric Read BW | bytes from memory | near the peak, only fewer bytes help |

    Read a profile in this order:

    ```text
    which kernel has the time? ──► which figure is bad? ──► which line?
    ```

    A terrible figure in a kernel that takes no time is not worth mending. And one
    figure can have several causes. A wavefront is 64 threads of one block, taken with
    `threadIdx.x` changing fastest. A lane is idle if it took another branch, if a guard
    turned it away, or if the block had no thread left to put there.
  ]],
  figure {
    caption = "A kernel with no branch but its guard. Which block sizes leave lanes idle in every block?",
    knobs = {
      { "block", 16, values = { 8, 16, 32, 64, 65, 96, 128 } },
      { "threads", 384, values = { 100, 384, 1000 } },
    },
    draw = draw_shapes,
  },
  choice {
    ask = "A kernel's VALU Utilization is 95%, and its VALU Active Threads is 8. What does that say?",
    answer = "The arithmetic units are always busy, and mostly with idle lanes",
    wrong = {
      ["It is within 5% of the peak"] = "An instruction takes as long for 8 lanes as for 64. How much work is done?",
      ["It waits for memory"] = "Then the VALU would stand idle, and its utilization would be low.",
      ["Only 8 threads were launched"] = "The figure is the average for one instruction of one wavefront.",
    },
    explanation = "With full wavefronts, an eighth of the instructions would do the same work.",
  },
  exercise {
    id = "slow_calibration",
    title = "Find the bug: read the profile",
    task = [[
      This program is right, and slow. Here is its profile for 40,003 samples of
      6 sensors, under the names that AMD's tools use. The figures are the
      simulator's counts and estimates, not measurements.

      ```text
                                  find_offsets   convert   subtract
      Time, in microseconds                2.0        52        3.5
      Workgroup size (the block)             1       256        256
      SQ_WAVES                               6     40004       3752
      Active CUs, of 104                     6       104        104
      VALU Active Threads, of 64             1         8         59
      LDS Bank Conflicts/Access              -         -          -
      L2 Cache Hit Rate, in %               89        89         35
      ```

      Find the cause and mend it, so that the kernels keep to the budget of time.
      The program must stay right for any number of sensors.
    ]],
    entry = "void calibrate(const float *raw, const float *idle, float *change, int samples, int sensors)",
    sizes = { { 23, 6 }, { 1, 1 }, { 3, 70 }, { 2, 1031 }, { 40003, 6 } },
    tolerance = 2e-5,
    case = function(size, random)
      local samples, sensors = size[1], size[2]
      local idle, t = random:floats(4 * sensors), random:doubles(samples * sensors, -2, 2)
      local offsets = array("double", 4, 0.25):times(idle, 4)
      local raw = t:map(function(v, i) return v + v * v * v + offsets[i % sensors] end, "float")
      local change = t:map(function(v, i) return i < sensors and 0 or v - t[i - sensors] end)
      return { raw = matrix(raw, sensors), idle = idle, samples = samples, sensors = sensors },
        { change = matrix(change, sensors) }
    end,
    rules = {
      time_budget { solution = 12.8, times = 2, advice = "Start with the kernel that has most of the time." },
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "Which kernel has the time? It converts 240,018 values. How many wavefronts should that take?",
      "A wavefront of `convert` is one row of its block: 64 values of `threadIdx.x`. How many pass the guard?",
      "The matrix is one run of `samples * sensors` floats. Give thread `i` element `i`, whose sensor is "
        .. "`i % sensors`, and launch as `subtract` does.",
    },
    explanation = [[
      `find_offsets` had the worst figure and hardly any of the time. In `convert`, a
      block 64 threads wide lay over a matrix 6 wide, so the guard turned away 58 lanes
      of every wavefront. Numbering the elements in one run fills the wavefronts for any
      shape, and a tenth as many do the same work.
    ]],
    right = {
      narrow_blocks = { from = "template", edit { "block(64, 4)", "block(2, 128)" } },
    },
    wrong = {
      worst_figure_mended = {
        "rule", from = "template", edit { "<<<sensors, 1>>>", "<<<(sensors + 63) / 64, 64>>>" },
        ask = "If the kernel that you changed took no time at all, how much would the program gain?",
      },
      smaller_blocks = {
        "rule", from = "template", edit { "block(64, 4)", "block(8, 1)" },
        ask = "A wavefront has 64 lanes, however small its block is. How many of yours have work?",
      },
      one_block = {
        "rule",
        edit { "if (i < samples * sensors)", "for (; i < samples * sensors; i += blockDim.x)" },
        edit { "convert<<<(n + 255) / 256, 256>>>", "convert<<<1, 256>>>" },
        ask = "The wavefronts are full now. How many compute units are in use?",
      },
    },
  },
  page [[
    After a change, profile again, since the next limit is often somewhere else. Give
    `rocprof-compute analyze` two `-p` folders, and it sets the runs side by side. In
    hiptutor, that is `--report before.json` and then `--against before.json`.

    Mind the names: rocprofv3's derived counter `VALUUtilization` is the share of active
    *lanes*, which the compute profiler calls VALU Active Threads. Its counter for the
    share of *time* is `VALUBusy`.
  ]],
  glossary = {
    VALU = "The vector arithmetic unit, which carries out an instruction for the lanes of a wavefront.",
    ["ROCm Compute Profiler"] = "AMD's tool that sets one kernel's counters beside the hardware's peaks.",
  },
  reference = { { "rocprof-compute profile -n NAME -- ./program", "Collects counters, to `analyze` later." } },
}
