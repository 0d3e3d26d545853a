local KERNELS = {
  { "JacobiIterationKernel", 537 }, { "NormKernel1", 412 }, { "LocalLaplacianKernel", 274 },
  { "HaloLaplacianKernel", 14 }, { "NormKernel2", 4 },
}

local function draw_gain(values)
  local lines, before, after = {}, 0, 0
  for i, kernel in ipairs(KERNELS) do
    local time = i == values.kernel and kernel[2] / values.faster or kernel[2]
    local cells = math.ceil(time / 14)
    lines[i] = ("%d %-22s%4.0f ms %s%s"):format(i, kernel[1], time, ("█"):rep(cells),
      ("·"):rep(ceil_div(kernel[2], 14) - cells))
    before, after = before + kernel[2], after + time
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("all kernels together: %.2f times as fast"):format(before / after)
  return lines
end

return lesson {
  title = "Where did the time go? rocprofv3",
  page [[
    On a real GPU, **rocprofv3** records what a program did, with no change to its
    source. It needs the GPU, so on a cluster it goes inside the job. This lesson is
    one to read, and follows AMD's manual.

    ```sh
    rocprofv3 --kernel-trace --stats --output-format csv -- ./program
    ```

    What comes after `--` is your own command. A **trace** lists each launch with its
    start and end, and `--stats` adds them up by kernel, in a file whose name ends in
    `kernel_stats.csv`. Here are some of its rows and columns for a Jacobi solver, from
    AMD's blog *Performance Profiling on AMD GPUs, Part 2*:

    ```text
    Name                    Calls   TotalDurationNs   Percentage
    JacobiIterationKernel    1000         537449866        43.30
    NormKernel1              1001         411643855        33.16
    LocalLaplacianKernel     1000         273680984        22.05
    HaloLaplacianKernel      1000          14376257         1.16
    NormKernel2              1001           4199233       0.3383
    ```

    Times are in nanoseconds. The percentages are of the kernels' time only, so first
    compare their sum with the whole run. Here it is 1.24 s of 1.30 s, and so the
    kernels are what is worth tuning.
  ]],
  figure {
    caption = "Suppose that you made one of those kernels faster. What is the most that each could gain you?",
    knobs = { { "kernel", 4, from = 1, to = 5 }, { "faster", 1, values = { 1, 2, 4, 10, 100 } } },
    draw = draw_gain,
  },
  question(function(random)
    local share, factor = 20 * random:int(1, 4), random:pick { 4, 5, 10 }
    return {
      ask = ("A run takes 100 ms, of which one kernel takes %d. You make that kernel %d times as fast. How many "
        .. "milliseconds does the run take now?"):format(share, factor),
      answer = 100 - share + share // factor,
      wrong = { [100 // factor] = "Only that kernel got faster. The rest takes as long as before." },
      explanation = "You can never save more than the kernel's share. This is called Amdahl's law.",
    }
  end),
  page [[
    If the kernels are only a small part of the run, look at what lies between them:

    ```sh
    rocprofv3 --runtime-trace --output-format pftrace -- ./program
    ```

    That also records HIP calls and copies. Open the file in the Perfetto viewer, at
    ui.perfetto.dev, to see them along a time axis. A sketch of a common sight:

    ```text
    host      hipMemcpy──┐ launch  hipMemcpy───────┐ own work  hipMemcpy──┐
    copies     ██████████                 █████████             ██████████
    kernels                   ███████████
    ```

    | To see | rocprofv3, measured | hiptutor, simulated |
    | --- | --- | --- |
    | each kernel's time | `--kernel-trace --stats` | `run --profile` |
    | copies and kernels in order | `--runtime-trace` | `run --timeline` |
    | what a kernel did | `--pmc` and some counters | `run --profile` |

    A trace shows what *did* overlap in one run. hiptutor's timeline shows what your
    streams and events *allow* to overlap, at estimated times. Try
    `hiptutor run --timeline program.cpp`, or `T` in the tutor.
  ]],
  choice {
    ask = "In a trace, a `hipMemcpy` call takes 80 ms on the host, but the copy itself takes 1 ms. A kernel was "
      .. "launched just before. What should you tune?",
    answer = "The kernel",
    wrong = {
      ["The copy, with pinned memory"] = "That can save 1 ms at most. What did the call do for the other 79?",
      ["The launch call"] = "It returned at once, with the kernel still to run.",
    },
    explanation = "A blocking call is charged for the work that it waits for. Read the GPU's rows too.",
  },
  page [[
    The GPU also has **hardware counters**, which count events while a kernel runs:

    ```sh
    rocprofv3 --list-avail
    rocprofv3 --pmc SQ_WAVES SQ_INSTS_VALU --output-format csv -- ./program
    ```

    | Counter | Counts |
    | --- | --- |
    | `SQ_WAVES` | wavefronts that were started |
    | `SQ_INSTS_VALU` | vector arithmetic instructions, once for each wavefront |
    | `SQ_LDS_BANK_CONFLICT` | cycles that shared memory lost to bank conflicts |
    | `TCC_HIT_sum`, `TCC_MISS_sum` | hits and misses of the L2 cache |

    Only a few can be collected in one run, and kernels then run one at a time. So take
    times from a run without counters. AMD's tools say *work-item* for a thread,
    *workgroup* for a block and *dispatch* for a launch.
  ]],
  question(function(random)
    local blocks, threads = 10 * random:int(2, 9), random:pick { 96, 160, 224 }
    return {
      ask = ("What should `SQ_WAVES` be for `kernel<<<%d, %d>>>` on an MI210?"):format(blocks, threads),
      answer = blocks * ceil_div(threads, 64),
      wrong = { [blocks * threads // 64] = "Two blocks never share a wavefront. Round up for each block." },
      explanation = "Work out what a counter should be before you read it. A surprise is then a clue.",
    }
  end),
  glossary = {
    rocprofv3 = "AMD's tool that traces a program's calls, copies and kernels, and reads the GPU's counters.",
    ["hardware counter"] = "A count of events, such as cache misses, that the GPU keeps for a profiler.",
  },
  reference = {
    { "rocprofv3 --kernel-trace --stats -- ./program", "Measures the time of each kernel on an AMD GPU." },
  },
}
