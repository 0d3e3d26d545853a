local function draw_network(values)
  local cells, step = { [0] = 11, 3, 14, 6, 1, 16, 9, 4, 13, 7, 2, 15, 10, 5, 12, 8 }, 0
  local function row(name, text_of)
    local texts = {}
    for i = 0, 15 do
      texts[i + 1] = ("%3s"):format(text_of(i))
    end
    return ("%-8s%s"):format(name, table.concat(texts))
  end
  local function key(i) return cells[i] end
  for level = 1, 4 do
    for down = level - 1, 0, -1 do
      local run, gap, before = 1 << level, 1 << down, row("before", key)
      for i = 0, 15 do
        local partner = i ~ gap
        if i < partner and (cells[i] > cells[partner]) == (i & run == 0) then
          cells[i], cells[partner] = cells[partner], cells[i]
        end
      end
      step = step + 1
      if step == values.step then
        return {
          ("run = %d, gap = %d"):format(run, gap),
          "",
          before,
          row("pair", function(i) return string.char(97 + i // (2 * gap) * gap + i % gap) end),
          row("order", function(i) return i & run == 0 and "<" or ">" end),
          row("after", key),
        }
      end
    end
  end
end

return lesson {
  title = "Bitonic sort",
  page [[
    So far, a thread's index mostly told it what to read and where to write. In
    this chapter the *data* decides. The art is to give the threads equal,
    independent jobs all the same.

    Sorting comes first. Quicksort picks each comparison from the last one's
    result, which suits lanes badly. A **sorting network** fixes all its
    comparisons in advance. In each step the cells form pairs, and every pair
    puts its two keys in order, all at the same time.

    **Bitonic sort** is such a network. It sorts runs of 2, then 4, then 8,
    with rising and falling runs in turn:

    ```text
    start       5   2   7   1   8   3   4   6
    run = 2     2   5 │ 7   1 │ 3   8 │ 6   4     after gap 1
    run = 4     1   2   5   7 │ 8   6   4   3     after gaps 2, 1
    run = 8     1   2   3   4   5   6   7   8     after gaps 4, 2, 1
    ```

    A run that rises and then falls is called *bitonic*. Order each key of its
    first half against the key half a run further on. Now one half has all the
    small keys, and the other all the large ones. The same trick then works
    within each half, with half the gap, and so on down to a gap of 1.
  ]],
  figure {
    caption = "Step through a sort of 16 keys. Cells with the same letter are a pair: `<` rises, and `>` falls.",
    knobs = { { "step", 1, from = 1, to = 10 } },
    draw = draw_network,
  },
  page [[
    The whole network is two loops. `run` doubles from 2 up to the size. For
    each run, `gap` halves from `run / 2` down to 1. In one step, for cell `i`:

    ```cpp
    int partner = i ^ gap;           // flips one bit of the index
    bool rising = (i & run) == 0;    // every second run falls
    ```

    In a rising pair, the smaller key goes to the lower index. Let only the
    thread with `i < partner` compare and swap, so that each pair has one
    owner. The next step has other pairs, so a barrier comes between them.

    The size must be a power of two. Round it up, and fill the spare cells with
    `INT_MAX`. They sort to the end, and are not stored. A block with a thread
    for each cell can sort up to 1024 keys in shared memory.
  ]],
  question(function(random)
    local levels = random:int(5, 10)
    return {
      ask = ("How many steps sort %d keys? Each gap of each run is one step."):format(1 << levels),
      answer = levels * (levels + 1) // 2,
      wrong = {
        [levels] = "That is the number of run lengths. A run of 8 alone takes three steps.",
        [levels * levels] = "Short runs take fewer steps: one for a run of 2, and two for a run of 4.",
      },
      explanation = ("It is 1 + 2 + ... + %d, whatever the keys are."):format(levels),
    }
  end),
  exercise {
    id = "bitonic_rows",
    title = "Sort every row",
    task = [[
      Sort each row of `keys` into rising order, in place. A row has from 1 to
      1024 keys, which may be any `int`s. Give each row a block, whose threads
      share the work. The budget counts reads of shared and of global memory.
    ]],
    entry = "void bitonic_rows(int *keys, int rows, int cols)",
    sizes = { { 2, 8 }, { 3, 13 }, { 1, 1 }, { 2, 130 }, large { 19, 1000 } },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local keys, sorted = random:ints(rows * cols, -10 * cols, 10 * cols), array("int", rows * cols)
      if cols > 100 then
        keys[3], keys[7], keys[9] = 2147483647, -2147483648, 2147483646
      end
      for row = 0, rows - 1 do
        local own = keys:slice(row * cols, cols):sorted()
        for i = 0, cols - 1 do
          sorted[row * cols + i] = own[i]
        end
      end
      return { keys = matrix(keys, cols), rows = rows, cols = cols }, { keys = matrix(sorted, cols) }
    end,
    rules = {
      budget {
        "Reads for each key",
        measure = function(run, input)
          return (run:total("load_bytes") / 4 + run:total("shared_loads")) / #input.keys, run.launches[1]
        end,
        at_most = 180,
        advice = "The network has 55 steps for 1024 keys. No key needs to meet all the others.",
      },
      busy_lanes(16, "All the pairs of a step can be ordered at once, each by a thread of its own."),
      many_blocks(8),
      checks_calls(),
    },
    hints = {
      "A row has 13 keys. How many cells does its network have, and what do the spare ones hold?",
      "Launch `rows` blocks of `size` threads, where `size` is `cols` rounded up to a power of two. Each thread "
        .. "loads one shared cell. After a barrier come the two loops, and then the first `cols` threads store.",
      "In the inner loop: if `i < partner`, read both cells, and swap them if `rising ? low > high : low < high`. "
        .. "Put `__syncthreads()` after that `if`, not inside it.",
    },
    explanation = [[
      The pairs of a step never overlap, so there is no race within it. The
      loops do not depend on the keys, so every thread reaches every barrier. In
      the last run `i & run` is 0 for all cells, which makes the whole row rise.
    ]],
    right = { "by_pairs" },
    wrong = {
      counts_smaller = { "rule", ask = "How many keys does each of your threads look at? How many steps would do?" },
      padded_with_zero = {
        "wrong-result", edit { ": INT_MAX", ": 0" },
        ask = "Where in the sorted row do your spare cells end up? Which cells do you store?",
      },
      always_rising = {
        "wrong-result", edit { "(i & run) == 0", "true" },
        ask = "A merge needs a run that rises and then falls. Which of your runs fall?",
      },
      no_barrier = {
        "race", edit { "__syncthreads(); // the next step has other pairs", "" },
        ask = "Which thread wrote the partner's cell in the step before? What makes you wait for it?",
      },
    },
  },
  page [[
    The network makes more comparisons than a CPU's sort: 28,160 for 1024 keys,
    where a merge sort needs under 10,000. It pays because 512 of them are made
    at once. For a long array, a step whose pairs cross blocks needs a launch of
    its own, and a trip through global memory. The next lesson needs few trips.
  ]],
  glossary = {
    ["sorting network"] = "A sort whose comparisons are fixed in advance, and do not depend on the keys.",
    ["bitonic sort"] = "A sorting network that merges a rising and a falling run, with gaps that halve.",
  },
}
