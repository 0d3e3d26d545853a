local function draw_strides(values)
  local n, threads, chosen = values.n, values.threads, values.thread % values.threads
  local lines, taken = {}, {}
  for first = 0, n - 1, threads do
    local cells = {}
    for i = first, math.min(first + threads, n) - 1 do
      cells[#cells + 1] = (i % threads == chosen and "[%2d]" or " %2d "):format(i)
      taken[#taken + 1] = i % threads == chosen and i or nil
    end
    lines[#lines + 1] = ("turn %d  %s"):format(first // threads, table.concat(cells))
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("thread %d takes %s"):format(chosen, #taken > 0 and table.concat(taken, ", ") or "nothing")
  return lines
end

return lesson {
  title = "The grid-stride loop",
  teaches = { "hang" },
  page [[
    So far the grid has grown with the data. It need not. A thread can take
    one element, step over all the other threads, and take another:

    ```cpp
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;      // all threads of the launch
    for (int i = first; i < n; i += stride)
        out[i] = ...;
    ```

    ```text
    element   0  1  2  3   4  5  6  7   8  9
    thread    0  1  2  3   0  1  2  3   0  1      a grid of 4 threads
              └ turn 0 ┘   └ turn 1 ┘   └ turn 2
    ```

    This is a **grid-stride loop**. `gridDim.x` is the number of blocks, and
    the loop's condition is the guard. The kernel is now right for *any* grid,
    from a single thread to more threads than elements.

    Why not give each thread a chunk of its own, as on a CPU? Because the
    threads of a wavefront read at the same moment, and memory is fastest when
    they read neighbouring elements. Chapter 7 measures that.
  ]],
  figure {
    caption = "Follow one thread. When do some threads take a turn fewer than others?",
    knobs = { { "n", 29, from = 1, to = 48 }, { "threads", 8, values = { 6, 8, 12, 16 } },
      { "thread", 2, from = 0, to = 15 } },
    draw = draw_strides,
  },
  question(function(random)
    local blocks, turns, thread = random:int(2, 4), random:int(3, 9), random:int(5, 90)
    return {
      ask = ("%d blocks of 100 threads run that loop with `n` = %d. How many elements does thread %d of block 0 take?")
        :format(blocks, 100 * blocks * turns + 95, thread),
      answer = turns + 1,
      wrong = {
        [turns] = "That counts the full turns. Is this thread in the last, partial one?",
        [blocks * turns + 1] = "The stride is the whole grid, not one block.",
      },
      explanation = ("There are %d full turns, and the first 95 threads take one more."):format(turns),
    }
  end),
  exercise {
    id = "grid_stride",
    title = "More elements than threads",
    task = [[
      Add a month's interest to every account, in place:
      `balance[i] += rate * balance[i]`.

      The grid is fixed at 40 blocks of 256 threads, however many accounts
      there are. Write the kernel so that it reaches each of them exactly once.
    ]],
    entry = "void add_interest(double *balance, double rate, int n)",
    sizes = { 1000, 1, 10241, 300007 },
    case = function(n, random)
      local balance, rate = random:doubles(n, 1, 900), random:double(0.01, 0.05)
      return { balance = balance, rate = rate, n = n }, { balance = balance:map(function(v) return v + rate * v end) }
    end,
    rules = {
      budget { "Threads, over all launches", measure = "threads", at_most = 40 * 256,
        advice = "Keep the launch as it was, and let each thread take several elements." },
      many_blocks(4),
    },
    hints = {
      "The first turn covers elements 0 to 10239. Which should thread 0 take next?",
      "Start at the global index. The step is the number of threads in the whole grid, not in one block.",
      "`for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)`",
    },
    explanation = [[
      Element `i` goes to the thread whose global index is `i % stride`, so each
      has exactly one owner. With a stride of only `blockDim.x`, block 0 would
      walk over the elements of all the others and pay their interest again.
    ]],
    right = {
      counted_turns = edit { "for (int i = first; i < n; i += stride)",
        "for (int turn = 0, i; (i = turn * stride + first) < n; turn++)" },
    },
    wrong = {
      stride_of_a_block = { "race", edit { "gridDim.x * blockDim.x", "blockDim.x" } },
      one_turn = {
        "wrong-result", edit { "for (int i = first; i < n; i += stride)", "int i = first; if (i < n)" },
        ask = "When there are more elements than threads, which thread takes element `stride`?",
      },
      only_the_first_block = { "rule", edit { "gridDim.x * blockDim.x;", "blockDim.x;\nif (blockIdx.x > 0) return;" } },
    },
  },
  page [[
    You can now size a grid for the machine, at a few blocks for each compute
    unit, or launch `<<<1, 1>>>` to debug in plain order. Chapter 5 uses the loop
    to let each thread gather a sum of its own before threads combine them.

    Mind the step. Write `blockIdx.x` for `gridDim.x`, and block 0 has a stride
    of 0 and never ends. Such a **hang** is reported as *no end*.
  ]],
  glossary = { ["grid-stride loop"] = "A loop in which each thread steps through the data by the size of the grid." },
  reference = { { "i += gridDim.x * blockDim.x", "The step of a grid-stride loop." } },
}
