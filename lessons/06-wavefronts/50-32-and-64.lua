return lesson {
  title = "Right at 32 and at 64",
  teaches = { "wave-synchronous", "wave-size" },
  page [[
    HIP also runs on NVIDIA's GPUs and on recent Radeons, where a wavefront has
    32 lanes. Code that assumes one width compiles for the other without a
    word, and gives wrong numbers. It shows in the usual way to reduce a
    block, which is two rounds of shuffles with one barrier between:

    ```text
    256 threads       64 lanes                   32 lanes
    round 1           ████ ████ ████ ████        ██ ██ ██ ██ ██ ██ ██ ██
    lane 0 stores     a    b    c    d           a  b  c  d  e  f  g  h
                      ───────────────── barrier ────────────────────────
    round 2           wavefront 0 takes 4        wavefront 0 takes 8
    ```

    The width hides in more than the number 64:

    - `& 63` and `>> 6` are `% 64` and `/ 64`.
    - A first offset of 32 is half the width. One of 16, as CUDA code has, loses
      lanes 32 to 63.
    - An array with a cell for each wavefront needs a constant size, and
      `warpSize` is not a constant everywhere. Size it for 32 lanes.
    - Keep a ballot in 64 bits, which holds either. An `unsigned` drops the
      votes of lanes 32 to 63.

    On the host, ask `hipGetDeviceProperties` for its `warpSize`.
  ]],
  question(function(random)
    local block = 128 * random:int(3, 8)
    return {
      ask = ("A block of %d threads keeps a shared cell for each wavefront. How many cells are enough at both "
        .. "widths?"):format(block),
      answer = block // 32,
      wrong = { [block // 64] = "Narrower wavefronts mean more of them." },
      explanation = "At 64 lanes, half of the cells are unused and must not be read.",
    }
  end),
  page [[
    Old code has one more habit: it drops the barriers from the last steps of a
    shared-memory tree, because "these threads are one wavefront anyway". That
    is **wave-synchronous** code. It breaks when the width is smaller than its
    author thought, when the compiler keeps a cell in a register, and on NVIDIA
    GPUs whose lanes can drift apart. Use shuffles, or keep the barriers.

    To try another width without another GPU, give a shuffle a third argument.
    `__shfl_down(v, k, 32)` treats each group of 32 lanes as a wavefront.
  ]],
  exercise {
    id = "peak_level",
    title = "One kernel, two widths",
    task = [[
      This maximum is right with 64 lanes. The check also builds it with
      `-DWIDTH=32`, which narrows `shuffle_down`. Make it right both ways. Keep
      using `shuffle_down`, and write `LANES` where real code has `warpSize`.
      Keep to one atomic for each block: the budget is one for every 50 samples.
    ]],
    entry = "int peak_level(const int *samples, int n)",
    sizes = { 250, 1, 33, 161, 257, 30011 },
    case = function(n, random)
      local samples = random:ints(n, -9999, -1000)
      local at = n <= 257 and n - 1 or random:int(0, n - 1)
      samples[at] = -random:int(1, 999)
      return { samples = samples, n = n }, { returns = samples[at] }
    end,
    variants = { WIDTH = { 32, 64 } },
    rules = {
      budget {
        "Atomic operations on global memory",
        measure = "global_atomics",
        at_most = function(input) return input.n // 50 end,
        in_words = "one for every 50 samples",
        advice = "Keep to one for each block.",
      },
      budget {
        "Shuffles for each block",
        measure = function(run) return run:total("shuffles") / run:blocks(), run.launches[1] end,
        at_least = 3,
        advice = "Keep the reduction by shuffles.",
      },
      short_steps(4),
      few_results(4),
      many_blocks(2),
    },
    template_fails = "wrong-result",
    hints = {
      "Which of the numbers 32, 4, 63 and 6 would be different with 32 lanes?",
      "All of them, and 4 occurs twice: once as a size, which must be a constant, and once as a count.",
      "Use `LANES / 2`, `% LANES` and `/ LANES`. Declare `of_wave[BLOCK / 32]`, and read its first `BLOCK / LANES`.",
    },
    explanation = [[
      Everything now follows from `LANES`, except the array, which is sized for
      the worst case. Round 2 pads with the identity, so it does not care how
      many wavefronts there were.
    ]],
    right = {
      short_loop = edit { "best = wave_max(lane < BLOCK / LANES ? of_wave[lane] : INT_MIN);",
        "for (int other = 1; other * LANES < BLOCK; other++) best = max(best, of_wave[other]);" },
      blocks_of_64 = edit { "BLOCK = 256", "BLOCK = 64" },
    },
    wrong = {
      four_cells = { "out-of-bounds", edit { "of_wave[BLOCK / 32]", "of_wave[4]" } },
      reads_four = {
        "wrong-result", edit { "lane < BLOCK / LANES", "lane < 4" },
        ask = "How many wavefronts has a block, and does the last step read a value from each of them?",
      },
      now_assumes_32 = {
        "wrong-result", edit { "offset = LANES / 2", "offset = 16" },
        ask = "Which lanes never reach lane 0 if the first offset is 16?",
      },
      token_shuffle = {
        "rule",
        edit { "int best = wave_max(i < n ? samples[i] : INT_MIN);", [[if (threadIdx.x == 0) of_wave[0] = INT_MIN;
          __syncthreads();
          int best = i < n ? samples[i] : INT_MIN;
          atomicMax(&of_wave[0], max(best, shuffle_down(best, 1)));]] },
        edit { "if (lane == 0)\n        of_wave[wave] = best;", "" },
        edit { "wave_max(lane < BLOCK / LANES ? of_wave[lane] : INT_MIN)", "of_wave[0]" },
      },
    },
  },
  page [[
    This is the reduction to keep: registers within a wavefront, a few shared
    cells within a block, and one atomic for the grid. It has one barrier where
    the plain tree had nine.
  ]],
  glossary = { ["wave-synchronous"] = "Right only as long as the lanes of a wavefront happen to run in step." },
}
