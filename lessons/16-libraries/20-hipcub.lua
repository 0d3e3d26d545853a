local VALUES = { 41, -7, 93, 12, -30, 58, 5, 77, -2, 26, 64, 19 }

local function draw_items(values)
  local items = {}
  for i = 1, 12 do
    items[i] = i <= values.length and { VALUES[i], " " } or { values.padding, "*" }
  end
  local function row(label)
    for i, item in ipairs(items) do
      label = label .. (i % 3 == 1 and "│" or "") .. ("%3d%s"):format(item[1], item[2])
    end
    return label .. "│"
  end
  local lines = { "          thread 0     thread 1     thread 2     thread 3", row("loaded  ") }
  table.sort(items, function(a, b) return a[1] < b[1] end)
  lines[3] = row("sorted  ")
  lines[4] = "rank    "
  for rank = 0, 11 do
    lines[4] = lines[4] .. (rank % 3 == 0 and " " or "") .. ("%3d "):format(rank)
  end
  lines[5], lines[6] = "", "* padding"
  return lines
end

return lesson {
  title = "hipCUB inside your kernel",
  page [[
    Thrust launches its own kernels. **hipCUB** also has parts to build into yours. It
    offers CUB's interface on top of rocPRIM, at three levels:

    ```text
    DeviceReduce, DeviceScan, ...     called by the host, twice, as rocPRIM is
    BlockReduce, BlockRadixSort, ...  called by all threads of a block
    WarpReduce, WarpScan, ...         called by all lanes of a wavefront
    ```

    A routine for a block is a **collective**: the threads do it together, and it has
    barriers inside. So every thread must call it, even one with no data. Using one
    always takes three lines:

    ```cpp
    using Reduce = hipcub::BlockReduce<int, 256>;   // type, and block size
    __shared__ Reduce::TempStorage storage;         // its shared memory
    int sum = Reduce(storage).Sum(mine);            // valid in thread 0 only
    ```

    The launch must have exactly that block size. Give each collective its own
    storage, or call `__syncthreads()` before you use the same storage again.
  ]],
  page [[
    A thread may bring several items, in a small array. This sorts 256 × 4 numbers
    across the block, in rising order, and touches no global memory:

    ```cpp
    using Sort = hipcub::BlockRadixSort<int, 256, 4>;
    __shared__ Sort::TempStorage storage;
    int items[4];                     // fill all four, in every thread
    Sort(storage).Sort(items);
    ```

    Afterwards the items are in the **blocked** arrangement: thread 0 has the smallest
    four, and thread 1 the next four. An item's **rank** is its place in the sorted
    order, counted from 0. Coalesced loads give the other arrangement, **striped**.

    ```text
               thread 0       thread 1        items[k] of thread t is number
    blocked    0 1 2 3        4 5 6 7         t * 4 + k
    striped    0 256 512 768  1 257 513 769   k * 256 + t
    ```

    The sort always takes all 1024 items. If you have fewer, fill the rest with a
    value that will end up out of the way.
  ]],
  figure {
    caption = "Four threads sort three items each. Which padding leaves the real values at ranks 0 to `length - 1`?",
    knobs = { { "length", 9, from = 1, to = 12 }, { "padding", 0, values = { -99, 0, 999 } } },
    draw = draw_items,
  },
  question(function(random)
    local items, thread = random:pick { 4, 8 }, random:int(20, 90)
    local rank = thread * items + random:int(1, 3)
    return {
      ask = ("`BlockRadixSort<int, 128, %d>` has run `Sort`. Which thread holds rank %d?"):format(items, rank),
      answer = thread,
      wrong = { [rank % 128] = "That would be striped. `Sort` leaves neighbouring ranks in one thread." },
      explanation = ("Each thread has %d ranks in a row, so divide by %d."):format(items, items),
    }
  end),
  exercise {
    id = "trimmed_sums",
    title = "Sums without the outliers",
    task = [[
      `readings` has `rows` rows of `length` integers, some negative. `length` is at
      most 1024. Set `sums[r]` to the sum of row `r` without its `trim` smallest and
      its `trim` largest values.

      Give each row to a block, which reads it once and sorts it. Comparing each value
      with all the others takes more instructions than the budget allows.
    ]],
    entry = "void trimmed_sums(const int *readings, int *sums, int rows, int length, int trim)",
    needs = { { header = "hipcub/hipcub.hpp", install = "the package libhipcub-dev" } },
    amd_only = true,
    sizes = { { 2, 7 }, { 1, 1 }, { 1, 261 }, large { 3, 1024 }, large { 37, 1001 } },
    case = function(size, random)
      local rows, length = size[1], size[2]
      local readings, trim = random:ints(rows * length, -50000, 99999), (length + 2) // 5
      local sums = array("int", rows, function(r)
        return readings:slice(r * length, length):sorted():slice(trim, length - 2 * trim):sum()
      end)
      return { readings = matrix(readings, length), rows = rows, length = length, trim = trim }, { sums = sums }
    end,
    rules = {
      budget {
        "Instructions of wavefronts for each row",
        measure = function(run, input) return run:total("instructions") / input.rows, run.launches[1] end,
        at_most = 40000,
        advice = "Let `BlockRadixSort` find the ranks.",
      },
      budget {
        "Instructions that the GPU spends on sorting and summing a row",
        measure = function(run, input) return run:total("instructions") / input.rows, run.launches[1] end,
        at_least = 1500,
        advice = "That is too few to have sorted a row. Copy the rows in as they are, and let each block sort its own.",
      },
      few_reads("readings", 4, "Load the row into the threads' items once, and keep it there."),
      many_blocks(2),
      checks_calls(),
    },
    hints = {
      "Once a row is sorted, which ranks belong in its sum? Where must the padding be for that to hold?",
      "Use 256 threads with 4 items each, and `INT_MAX` for items beyond `length`. No thread may return early.",
      "After `Sort`, add up those `items[k]` whose `threadIdx.x * 4 + k` is from `trim` up to but not including "
        .. "`length - trim`. Give that to `BlockReduce`, and let thread 0 store the result.",
    },
    explanation = [[
      Padding with `INT_MAX` sent the spare items to the end, so the real values had
      ranks 0 to `length - 1`. The sorted row never went to global memory: it passed
      from one collective to the next in registers. Calls from the host would have
      stored it and read it again.
    ]],
    right = { "striped_with_a_union" },
    wrong = {
      padded_with_zeros = {
        "wrong-result", edit { ": INT_MAX", ": 0" },
        ask = "The row is shorter than the block's items. Where do the spare items stand after the sort?",
      },
      sorted_on_the_host = {
        "rule",
        ask = "Where are the rows put in order: on the host, or by the block that sums them?",
      },
      ranks_by_counting = {
        "rule",
        ask = "How many comparisons does each value take part in? Which collective gives all the ranks at once?",
      },
    },
  },
  page [[
    `BlockScan`, `BlockHistogram`, `BlockLoad` and `BlockStore` follow the same three
    lines. The library picks its shuffles for the GPU that it is compiled for, so your
    kernel has no 64 in it to go wrong on another.
  ]],
  glossary = {
    hipCUB = "CUB's interface on AMD GPUs: sorts, scans and reductions for a device, a block or a wavefront.",
    ["blocked arrangement"] = "Each thread holds neighbouring items. In a striped one, neighbouring threads do.",
  },
  reference = {
    { "hipcub::BlockReduce<T, THREADS>(storage).Sum(value)", "Sums over a block. Thread 0 gets the result." },
    { "hipcub::BlockRadixSort<T, THREADS, ITEMS>(storage).Sort(items)", "Sorts the items of a block." },
  },
}
