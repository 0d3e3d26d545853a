local function is_timed(run, operation)
  local middle = (operation.start + operation["end"]) / 2
  for _, timing in ipairs(run.timings) do
    if timing.start < middle and middle < timing["end"] then
      return true
    end
  end
  return false
end

local function timed(run, operations)
  local found = {}
  for _, operation in ipairs(operations) do
    found[#found + 1] = is_timed(run, operation) and operation or nil
  end
  return found
end

return lesson {
  title = "Honest timing",
  teaches = { "timing-without-sync" },
  page [[
    A launch only puts the kernel in a queue. Read the host's clock on either
    side of it, and you have timed the queueing, whatever the kernel does.
    The simulator warns of such **timing without a wait**. To use the host's
    clock, call `hipDeviceSynchronize()` before each of the two readings.

    ```text
    host    ─┤launch├──────────────── waiting ─────────────┤
    device           ● start ████████ kernel ████████ ● stop
    ```

    An **event** is a marker that goes into the same queue. The GPU notes the
    time when it gets there.

    ```cpp
    hipEvent_t start, stop;
    hipEventCreate(&start);         // likewise stop
    hipEventRecord(start);
    // ... launches ...
    hipEventRecord(stop);
    hipEventSynchronize(stop);      // wait until the GPU has got there
    float ms;
    hipEventElapsedTime(&ms, start, stop);
    hipEventDestroy(start);         // likewise stop
    ```

    Three habits make the number mean something:

    - **Warm up.** The first launch may also load the code. Do not time it.
    - **Repeat.** One short kernel is lost in the noise. Time many, and divide.
    - **Say what you timed.** Copies often take longer than the kernel. Leave
      them out to tune a kernel, and put them in to compare with a CPU.
  ]],
  choice {
    ask = "By the host's clock, a launch takes 5 microseconds for a thousand elements, and for a billion. Why?",
    answer = "The clock was stopped before the kernel had finished",
    wrong = {
      ["The GPU does all the elements at once"] = "It has 6656 lanes, not a billion.",
      ["The data was already in the cache"] = "A billion elements are gigabytes, and the cache has 8 MB.",
    },
    explanation = "A host clock needs a `hipDeviceSynchronize()` before it starts and before it stops.",
  },
  exercise {
    id = "time_kernel",
    title = "Time a kernel",
    task = [[
      Return the milliseconds that `repeats` launches of `mix` take together,
      by events; the caller does the dividing. Warm up first, and keep the
      copies out of the measurement.
    ]],
    entry = "float time_kernel(const float *x, float *y, int n, int repeats)",
    sizes = { 1000, 1, 70001 },
    case = function(n, random)
      local x = random:floats(n)
      return { x = x, n = n, repeats = random:int(3, 6) },
        { y = x:map(function(v, i) return 0.75 * v + 0.25 * x[n - 1 - i] end) }
    end,
    verify = function(output)
      return output.returns > 0 and output.returns < math.huge, "It must return the measured time, which is above 0."
    end,
    rules = {
      rule {
        "Exactly `repeats` launches must be timed by events.",
        check = function(run, input)
          local count = #timed(run, run:without_tokens(run.launches))
          return count == input.repeats, ("%d were, with repeats = %d."):format(count, input.repeats), run.timings[1]
        end,
      },
      rule {
        "The first launch must not be timed.",
        check = function(run)
          local first = run.launches[1]
          return not (first and is_timed(run, first)), "It lies between the events.", first
        end,
      },
      rule {
        "It must return the milliseconds that the events measured.",
        check = function(run)
          local function is_returned(seconds) return math.abs((run.returned or 0) - 1000 * seconds) <= 10 * seconds end
          local sum, found = 0, false
          for _, timing in ipairs(run.timings) do
            sum, found = sum + timing["end"] - timing.start, found or is_returned(timing["end"] - timing.start)
          end
          return found or is_returned(sum), ("They measured %.4g."):format(1000 * sum), run.timings[1]
        end,
      },
      rule {
        "Copies must not be timed.",
        check = function(run)
          local copy = timed(run, run.copies)[1]
          return copy == nil, "This one lies between the events.", copy
        end,
      },
    },
    hints = {
      "Write down the queue as the GPU should see it. What comes before `start`, and what after `stop`?",
      "Recording an event does not wait for it. When does `stop` have a time to read?",
      "Warm-up, record `start`, a loop of `repeats` launches, record `stop`, `hipEventSynchronize(stop)`, and then "
        .. "`hipEventElapsedTime(&milliseconds, start, stop)`.",
    },
    explanation = [[
      The queue keeps its order, so `start` is stamped after the warm-up has
      ended and `stop` after the last launch. The host waits only once, at the
      end, and so adds no gaps of its own.
    ]],
    right = { "each_launch" },
    wrong = {
      read_too_soon = { "missing-sync", edit { "hipEventSynchronize(stop);", "" } },
      divided = { "rule", edit { "return milliseconds;", "return milliseconds / repeats;" } },
      cold_start = { "rule", edit { "mix<<<blocks, 256>>>(d_x, d_y, n); // warm-up", "" } },
      times_the_copy = {
        "rule",
        edit { "hipEventRecord(stop);", "hipMemcpy(y, d_y, n * 4, hipMemcpyDeviceToHost); hipEventRecord(stop);" },
      },
      start_inside_loop = {
        "rule",
        edit { "hipEventRecord(start);", "" },
        edit { "run++)", "run++) hipEventRecord(start)," },
      },
      token_launches = { "rule", edit { "run++)\n        mix<<<blocks, 256>>>", "run++) mix<<<1, 1>>>" } },
    },
  },
  page [[
    On the simulator, event times are *estimates* from a model of the MI210.
    Build with `-O2` for the best ones. What the simulator knows exactly is
    *counts*: bytes, instructions, conflicts. The rest of this chapter is
    graded on those. The profile has both, and names what limits each kernel:

    ```sh
    hiptutor run --profile exercises/time_kernel.cpp
    ```

    On an exercise's screen, `P` shows the same beside its budgets. After a
    pass you see the estimates of the template, your answer and the solution.

    A template's own `main` tests only the numbers, so it can print PASSED
    while a budget is still broken. For real times, check with `--on gpu` or
    `--on slurm`.
  ]],
  glossary = { event = "A marker in the GPU's queue, which is stamped with the time when the GPU reaches it." },
  reference = {
    { "hipEventCreate(&event), hipEventDestroy(event)", "Make and release an event." },
    { "hipEventRecord(event)", "Queues the event behind the work so far." },
    { "hipEventSynchronize(event)", "Waits until the GPU has reached it." },
    { "hipEventElapsedTime(&ms, start, stop)", "The milliseconds between two events, as a `float`." },
  },
}
