local function draw_runs(values)
  local ids = "777777777722222222222222555777777777333333333333"
  local top, marks, atomics = {}, {}, 0
  for i = 1, #ids do
    local last = i % values.CHUNK == 0 or i == #ids
    local flush = last or ids:sub(i, i) ~= ids:sub(i + 1, i + 1)
    local gap = last and values.CHUNK > 1 and " " or ""
    top[i], marks[i] = ids:sub(i, i) .. gap, (flush and "█" or "·") .. gap
    atomics = atomics + (flush and 1 or 0)
  end
  return {
    "ids  " .. table.concat(top),
    "     " .. table.concat(marks),
    "",
    "· added in a register   █ and then handed on by an atomic",
    ("For each column: threads %d, atomics %d"):format(ceil_div(#ids, values.CHUNK), atomics),
  }
end

return lesson {
  title = "A gradient by scatter",
  page [[
    A network takes in a word, or a shop's customer, as a number: an id. Its
    first layer, an **embedding**, looks that id up in a table of weights.
    Each output reads from a place that an index names, which is a *gather*:

    ```cpp
    y[i * width + col] = table[ids[i] * width + col];
    ```

    Training then runs the network backwards. Each layer is given `dy`: for each
    of its outputs, how fast the loss grows with that output. This is called a
    **gradient**. From it the layer works out the same for its own weights.

    A row of the table affected every output that it was copied to. So its
    gradient is the *sum* of those rows of `dy`. The arrows turn round, and the
    gather becomes a **scatter-add**:

    ```text
    i    ids[i]   dy[i]              sums
    0      2      1  4  ──┐          row 0    0  0    never looked up
    1      2      2  1  ──┤     ┌──► row 1    5  3
    2      1      5  3  ──│─────┘
    3      2      3  3  ──┴────────► row 2    6  8
    ```

    Any number of threads may read one cell, but now they add into one cell. So
    `sums` must start at zero, and the additions must be atomic:

    ```cpp
    atomicAdd(&sums[ids[i] * width + col], dy[i * width + col]);
    ```
  ]],
  question(function(random)
    local a, b, c, d = random:int(1, 9), random:int(1, 9), random:int(1, 9), random:int(1, 9)
    return {
      ask = ("`width` is 1, `ids` is 4, 0, 4, 4 and `dy` is %d, %d, %d, %d. What is `sums[4]`?"):format(a, b, c, d),
      answer = a + c + d,
      wrong = {
        [d] = "A plain store would keep only one of them. They are added.",
        [c + d] = "Id 4 occurs earlier too.",
      },
      explanation = "Row 4 was used three times, so it gets three contributions.",
    }
  end),
  page [[
    Atomics on one cell must queue, and real ids repeat. In a shop's log, one
    customer's clicks come in a run. The table is too large for a private copy
    in shared memory, as the histogram had. But a run can be added up in a
    register.

    Give each thread one column, and a chunk of consecutive `i`. It keeps the
    current id and a sum. When the id changes, it hands the sum on with one
    atomic and starts again from 0. After its chunk it hands on the last sum.

    ```cpp
    int col = thread % width;            // neighbouring lanes, neighbouring
    int first = thread / width * CHUNK;  // columns: the reads are coalesced
    ```

    The atomics must stay. A run may go on in the next chunk, and the same
    customer may come back later.
  ]],
  figure {
    caption = "One column of 48 rows. Longer chunks need fewer atomics, but leave fewer threads to fill the GPU.",
    knobs = { { "CHUNK", 8, values = { 1, 4, 8, 16, 24, 48 } } },
    draw = draw_runs,
  },
  exercise {
    id = "embedding_gradient",
    title = "The gradient of a table",
    task = [[
      Fill all of `sums`, which has `rows` rows of `width` floats. Row `r` is the
      sum of the rows `i` of `dy` for which `ids[i] == r`, or zeros if there are
      none. The ids are not sorted. They come in runs, about 20 long on average
      in the largest case, and an id may have many runs.

      Use far fewer atomics than `dy` has elements, and check your HIP calls.
    ]],
    entry = "void embedding_gradient(const int *ids, const float *dy, float *sums, int n, int rows, int width)",
    sizes = { { 45, 3 }, { 1, 1 }, { 150, 70 }, { 9, 300 }, { 4001, 50 } },
    case = function(size, random)
      local n, width = size[1], size[2]
      local rows, ids, dy = n // 20 + 6, array("int", n), random:floats(n * width)
      local sums, terms = array("double", rows * width, 0), array("double", rows * width, 0)
      local favourite, id, left, runs = random:int(0, rows - 2), 0, 0, 0
      for i = 0, n - 1 do
        if left == 0 then
          -- Every third run has the same id, and the last row has none.
          id, runs = runs % 3 == 0 and favourite or random:int(0, rows - 2), runs + 1
          left = random:int(1, n > 1000 and 39 or 7)
        end
        ids[i], left = id, left - 1
        for col = 0, width - 1 do
          local cell, v = id * width + col, dy[i * width + col]
          sums[cell], terms[cell] = sums[cell] + v, terms[cell] + math.abs(v)
        end
      end
      return { ids = ids, dy = matrix(dy, width), n = n, rows = rows, width = width },
        { sums = expect { sums, terms = terms, columns = width } }
    end,
    rules = {
      budget {
        "Atomic operations for each element of dy",
        measure = function(run, input)
          return run:total("global_atomics", "shared_atomics") / #input.dy, run.launches[1]
        end,
        at_most = 0.4,
        advice = "Add up a run of equal ids in a register, and hand on only its sum.",
      },
      few_reads("dy", 6, "Go from each id to its row of the table. Do not search the ids for each row."),
      many_blocks(2),
      checks_calls(),
    },
    hints = {
      "At which two moments must a thread hand on its sum? What does `sums` hold before the first atomic?",
      "Clear `sums` with `hipMemset`. With `CHUNK = 16`, launch `(n + CHUNK - 1) / CHUNK * width` threads. Each loops "
        .. "`i` from `first` to below `min(first + CHUNK, n)`.",
      "Start with `id = ids[first]` and `sum = 0`. In the loop, if `ids[i] != id`, do the `atomicAdd`, take the new "
        .. "id and clear `sum`. Then add `dy[i * width + col]`. After the loop, do one more `atomicAdd`.",
    },
    explanation = [[
      A thread makes one atomic for each run in its chunk. With chunks of 16 and
      runs of 20, that is about one for every nine elements. The result is right
      for ids in any order. Only the saving depends on the runs.
    ]],
    right = { "sorted_gather", chunks_of_8 = edit { "CHUNK = 16", "CHUNK = 8" } },
    wrong = {
      searches_the_ids = { "rule", ask = "How many threads read `ids[0]`, and how many of them need it?" },
      atomic_for_each = {
        "rule", edit { "CHUNK = 16", "CHUNK = 1" },
        ask = "Twenty rows in a run go to the same place. How many atomics does each column need for them?",
      },
      last_run_lost = {
        "wrong-result", edit { "atomicAdd(&sums[id * width + col], sum); // the last run", "" },
        ask = "What is in a thread's register when its loop ends?",
      },
      plain_add = {
        "race",
        edit { "atomicAdd(&sums[id * width + col], sum); // a run has ended", "sums[id * width + col] += sum;" },
        ask = "A run has ended in this chunk. Can the same id be in another thread's chunk?",
      },
      not_cleared = {
        "uninitialized", "wrong-result", edit { "CHECK(hipMemset(d_sums, 0, rows * width * sizeof(float)));", "" },
        ask = "To what does the first atomic add?",
      },
    },
  },
  page [[
    On a real GPU the atomics arrive in a different order each time. Sums of
    floats depend on their order, so two training runs can differ in the last
    bits, and then drift apart.

    Where a run must be repeatable, sort the positions by id first. Each row of
    the table then gathers its own list in a fixed order, with no atomics. The
    next chapter shows how to sort on a GPU.
  ]],
  glossary = {
    embedding = "A table with a row of weights for each id, such as a word's.",
    gradient = "For each of some values, how fast the loss grows with that value.",
    ["scatter-add"] = "Adding each value into the place that an index names. Several may name the same place.",
  },
}
