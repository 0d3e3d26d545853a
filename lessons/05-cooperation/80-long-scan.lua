return lesson {
  title = "A scan of any length",
  page [[
    The last scan was **inclusive**: each total includes its own element. An
    **exclusive** scan stops just before it, and so starts with 0. It answers
    "where does my piece begin?", and is the inclusive one minus the element.

    A long array needs many blocks, and they cannot wait for each other. But
    all that a block lacks is one number: the sum of the blocks before it.

    ```text
    input                  3  1  4  1 │  5  9  2  6 │  5  3  5  8
    1 scan each block      0  3  4  8 │  0  5 14 16 │  0  5  8 13
      and keep its total        9     │     22      │     21
    2 scan the totals           0     │      9      │     31
    3 add that to each     0  3  4  8 │  9 14 23 25 │ 31 36 39 44
    ```

    Step 2 is the same problem, 256 times smaller. So the host function can
    call *itself* on the totals, and stop when one block holds them all.
  ]],
  question(function(random)
    local n = random:int(70, 9000) * 1000
    return {
      ask = ("With blocks of 256, how many times does step 1 run for %d elements?"):format(n),
      answer = 3,
      wrong = { [2] = ("There are %d totals. Do they fit in one block?"):format(ceil_div(n, 256)) },
      explanation = "Two levels reach 65,536 elements, and three reach 16 million.",
    }
  end),
  exercise {
    id = "record_offsets",
    title = "Where each record starts",
    task = [[
      Records of the given `lengths` lie end to end in a file. Write
      `exclusive_scan`, so that `offsets` says where each begins. `block_scan`,
      an inclusive scan within a block, is given.
    ]],
    entry = "void record_offsets(const int *lengths, int *offsets, int n)",
    sizes = { 600, 1, 256, 257, 270001 },
    case = function(n, random)
      local lengths = random:ints(n, 1, 99)
      return { lengths = lengths, n = n },
        { offsets = lengths:running_sum("int"):zip(lengths, function(sum, own) return sum - own end) }
    end,
    rules = {
      few_reads("lengths", 8, "Scan within blocks, and then scan their totals once."),
      many_blocks(4),
    },
    hints = {
      "Which thread of a block learns the block's total from `block_scan`? Do spare threads have to call it?",
      "Pass 0 for a spare thread. Store the result minus the thread's own value, and let thread `BLOCK - 1` store "
        .. "the result itself in `totals[blockIdx.x]`.",
      "After the first launch: `if (blocks > 1)`, call `exclusive_scan(d_totals, blocks)`, then launch a kernel "
        .. "that does `data[i] += totals[blockIdx.x]` under a guard.",
    },
    explanation = [[
      An element's offset is what lies before it in its block, plus what lies
      before its block. Launches run in order, so each step sees the last one
      finished. The recursion adds under one percent to the work.
    ]],
    right = { "totals_on_host" },
    wrong = {
      inclusive = {
        "wrong-result", edit { "through - value", "through" },
        ask = "A record starts where those before it end. Should its own length be part of its offset?",
      },
      total_lacks_last = {
        "wrong-result", edit { "[blockIdx.x] = through;", "[blockIdx.x] = through - value;" },
        ask = "The first block is right. Does a block's total include the length of its last record?",
      },
      only_two_levels = {
        "wrong-result",
        edit { "exclusive_scan(d_totals, blocks);", "scan_blocks<<<1, BLOCK>>>(d_totals, blocks, d_totals + blocks);" },
        edit { "blocks * sizeof(int)", "(blocks + 1) * sizeof(int)" },
        ask = "What happens when there are more block totals than one block can scan?",
      },
      one_block = {
        "rule",
        edit { "__global__ void add_bases", [[__global__ void scan_all(int *data, int n) {
          __shared__ int total;
          for (int base = 0, i = threadIdx.x; i - (int)threadIdx.x < n; i += BLOCK, base += total) {
            int value = i < n ? data[i] : 0, through = block_scan(value);
            if (i < n) data[i] = base + through - value;
            if (threadIdx.x == BLOCK - 1) total = through;
            __syncthreads();
          }
        }
        __global__ void add_bases]] },
        edit { "exclusive_scan(d_offsets, n);", "scan_all<<<1, BLOCK>>>(d_offsets, n);" },
      },
    },
  },
  page [[
    In real programs, take the scan from a library: chapter 9 uses rocPRIM's.
    What matters is to recognise one. Whenever threads produce different
    amounts of output, a scan tells each where to put it.
  ]],
  glossary = { ["exclusive scan"] = "A scan whose totals stop just before their own element, so the first is 0." },
}
