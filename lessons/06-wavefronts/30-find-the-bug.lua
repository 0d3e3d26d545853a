return lesson {
  title = "A lane that is not there",
  teaches = { "inactive-lane" },
  page [[
    A shuffle looks like a read, but it is an exchange: a lane can receive only
    from a lane that is running *the same shuffle*. One that took the other
    side of an `if`, or has returned, offers nothing.

    ```text
    lane                       0   1   2   3
    if (lane < 2)              █   █   ·   ·
        __shfl_down(v, 1)      ▲───┘
                                   ▲───?        lane 2 is switched off
    ```

    What arrives is undefined. On an MI210 it is typically 0, which a sum
    forgives and a minimum does not. The simulator reports an **inactive lane**.

    So shuffle first, with every lane, and *then* decide who uses the result.
    Remember too that a shuffle stops at the edge of the wavefront, and that a
    block of 256 threads has four of those.
  ]],
  choice {
    ask = "In a block of 256 on the MI210, what does thread 64 get from `__shfl_up(v, 1)`?",
    answer = "Its own `v`",
    wrong = {
      ["The `v` of thread 63"] = "Thread 63 is in another wavefront, which may not even have started.",
      ["The `v` of thread 127"] = "Shuffling up does not wrap round.",
    },
    explanation = "It is lane 0 of the second wavefront, and there is no lane below it.",
  },
  exercise {
    id = "daily_change",
    title = "Find the bugs: daily change",
    task = [[
      `change[i]` should be `level[i] - level[i - 1]`, and `change[0]` is 0. To
      save a read, each thread gets yesterday's level from its neighbour. There
      are two mistakes. Mend them, and keep the shuffle.
    ]],
    entry = "void daily_change(const int *level, int *change, int n)",
    sizes = { 200, 1, 65, 257, 70001 },
    case = function(n, random)
      local level = random:ints(n, 100, 9999)
      return { level = level, n = n }, { change = level:map(function(v, i) return v - level[math.max(0, i - 1)] end) }
    end,
    rules = {
      few_reads("level", 1.25, "Only the first lane of a wavefront needs a second read."),
      budget { "Shuffles", measure = "shuffles", at_least = 1, advice = "Get the neighbour's level by a shuffle." },
      budget {
        "Shared-memory reads for each element",
        measure = function(run, input) return run:total("shared_loads") / input.n, run.launches[1] end,
        at_most = 0.25,
        advice = "Within a wavefront, get the neighbour's level by a shuffle.",
      },
    },
    template_fails = "inactive-lane",
    hints = {
      "Thread 1 wants the value of thread 0. Which line is thread 0 running at that moment?",
      "Move the shuffle above the `if`. Then see which elements are still wrong: what have their indices in common?",
      "After the shuffle, replace its result in every thread with `threadIdx.x % warpSize == 0`.",
    },
    explanation = [[
      Thread 0 needs nothing from the shuffle, but thread 1 needs *it* there.
      And the edge that matters is the wavefront's, not the block's: threads 64,
      128 and 192 got their own level back, and so a change of 0.
    ]],
    right = { "spare_lanes_leave" },
    wrong = {
      edge_of_block = {
        "wrong-result", edit { "lane == 0", "threadIdx.x == 0" },
        ask = "A shuffle stops at the edge of a wavefront. Where does thread 64 get the day before from?",
      },
      still_in_a_branch = { "inactive-lane", edit { "= __shfl_up(today, 1);", "= lane ? __shfl_up(today, 1) : 0;" } },
      reads_twice = { "rule", edit { "if (lane == 0)", "" } },
      token_shuffle = { "rule", edit { "int yesterday = __shfl_up(today, 1);", [[__shared__ int levels[257];
        levels[threadIdx.x + 1] = __shfl(today, lane);
        __syncthreads();
        int yesterday = lane > 0 ? levels[threadIdx.x] : 0;]] } },
    },
  },
  page [[
    Spare lanes could return early here, since values move up and only other
    spare lanes lie above them. With `__shfl_down` they could not. Keeping them
    in, with a harmless value, is right in both directions.
  ]],
  glossary = { ["inactive lane"] = "A lane that is switched off by a branch, or has returned, while others run." },
}
