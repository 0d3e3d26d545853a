local function draw_grid(values)
  local size = values["block size"]
  local chosen = values.element
  local rows = { "blockIdx.x  ", "threadIdx.x ", "element     ", "            " }
  for i = 0, 11 do
    local edge = i % size == 0 and "│" or " "
    rows[1] = rows[1] .. ("%s%2d "):format(edge, i // size)
    rows[2] = rows[2] .. ("%s%2d "):format(edge, i % size)
    rows[3] = rows[3] .. ("%s%2d "):format(edge, i)
    rows[4] = rows[4] .. (i == chosen and "  ▲ " or "    ")
  end
  rows[5] = ("blockIdx.x * blockDim.x + threadIdx.x = %d * %d + %d = %d")
    :format(chosen // size, size, chosen % size, chosen)
  return rows
end

return lesson {
  title = "The global index",
  page [[
    To share out an array, each thread needs an element of its own.
    `threadIdx.x` will not do, since every block has a thread 0. What we want
    is the thread's place in the *whole grid*.

    Think of seats in a theatre. If rows hold 4 seats, and you are in seat 1
    of row 2, then two full rows and one more person come before you.

    ```text
    blockIdx.x           0                 1                 2
                 ┌───┬───┬───┬───┐ ┌───┬───┬───┬───┐ ┌───┬───┬───┬───┐
    threadIdx.x  │ 0 │ 1 │ 2 │ 3 │ │ 0 │ 1 │ 2 │ 3 │ │ 0 │ 1 │ 2 │ 3 │
                 └───┴───┴───┴───┘ └───┴───┴───┴───┘ └───┴───┴───┴───┘
    global index   0   1   2   3     4   5   6   7     8   9  10  11
                                                           ▲
                                                       2 * 4 + 1
    ```

    The size of a block is in `blockDim.x`, so nearly every kernel begins:

    ```cpp
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    ```

    This `i` takes over from the `i` of the loop that you removed.
  ]],
  figure {
    caption = "Pick an element, and see which thread gets it. Then change the size of the blocks.",
    knobs = { { "element", 9, from = 0, to = 11 }, { "block size", 4, values = { 2, 3, 4, 6 } } },
    draw = draw_grid,
  },
  question(function(random)
    local block, size, thread = random:int(2, 9), random:pick { 64, 128, 256 }, random:int(11, 60)
    return {
      ask = ("Blocks have %d threads. What is the global index of thread %d in block %d?"):format(size, thread, block),
      answer = block * size + thread,
      wrong = {
        [(block - 1) * size + thread] = ("Blocks count from 0, so %d whole blocks come first."):format(block),
        [block * size + thread - 1] = "Threads count from 0 already: there is nothing to take off.",
        [thread * size + block] = "It is the *block* number that is multiplied by the size of a block.",
      },
      explanation = ("%d * %d + %d."):format(block, size, thread),
    }
  end),
  exercise {
    id = "global_index",
    title = "Give each thread a seat",
    task = [[
      The grid has exactly one thread for each element of `seats`. Make each
      thread write `1000 * its block + its place in the block` into the
      element at its global index. With 2 blocks of 3 threads the array is

      ```text
      0  1  2  1000  1001  1002
      ```

      Only the kernel is yours. The host code below it is explained two
      lessons from here.
    ]],
    entry = "void number_seats(int *seats, int blocks, int threads)",
    sizes = { { 1, 1 }, { 2, 3 }, { 3, 64 }, { 70, 5 }, { 4, 1000 }, { 1171, 257 } },
    case = function(size)
      local blocks, threads = size[1], size[2]
      return { blocks = blocks, threads = threads },
        { seats = array("int", blocks * threads, function(i) return 1000 * (i // threads) + i % threads end) }
    end,
    hints = {
      "How many threads come before the first thread of this block?",
      "There are two different numbers here: *where* to write, and *what* to write. Only the first uses `blockDim.x`.",
      "With `i` as the global index, store `1000 * blockIdx.x + threadIdx.x` in `seats[i]`.",
    },
    explanation = [[
      `blockIdx.x * blockDim.x` skips the blocks in front, and `threadIdx.x`
      steps into this one. No two threads get the same sum and none is left
      out, so every element is written exactly once, in whatever order.
    ]],
    right = {
      by_pointer = {
        edit { "int i = blockIdx.x * blockDim.x + threadIdx.x;", "int *row = seats + blockDim.x * blockIdx.x;" },
        edit { "seats[i]", "row[threadIdx.x]" },
      },
    },
    wrong = {
      block_left_out = {
        "race", "wrong-result", edit { "blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x" },
        ask = "Thread 0 of block 0 and thread 0 of block 1 need different seats. What tells them apart?",
      },
      grid_for_block = {
        "race", "wrong-result", edit { "blockIdx.x * blockDim.x", "blockIdx.x * gridDim.x" },
        ask = "To skip the blocks before this one, do you multiply by the number of blocks or by the size of one?",
      },
      counts_from_one = { "out-of-bounds", edit { "seats[i]", "seats[i + 1]" } },
    },
  },
  page [[
    Neighbouring threads got neighbouring elements. Any one-to-one pairing
    would be correct, but this one is also the fastest, because the GPU
    fetches memory in runs. Chapter 7 measures by how much.
  ]],
  glossary = { ["global index"] = "A thread's place in the whole grid: `blockIdx.x * blockDim.x + threadIdx.x`." },
  reference = { { "blockIdx.x * blockDim.x + threadIdx.x", "The global index of a thread." } },
}
