local function draw_cache(values)
  local rows, queries, cache, fetched = 12, 3, {}, 0
  local of_row, of_query, outcome = "row    ", "query  ", "       "
  for block = 0, rows * queries - 1 do
    local row, query = block % rows, block // rows
    if values["x is the query"] == 1 then
      row, query = block // queries, block % queries
    end
    local hit = false
    for place, held in ipairs(cache) do
      if held == row then
        hit = true
        table.remove(cache, place)
        break
      end
    end
    table.insert(cache, 1, row)
    cache[values["rows in the L2"] + 1] = nil
    fetched = fetched + (hit and 0 or 1)
    of_row, of_query = of_row .. string.char(65 + row), of_query .. query
    outcome = outcome .. (hit and "·" or "█")
  end
  return { "       blocks, in the order in which they start ──►", of_row, of_query, outcome, "",
    ("█ from memory: %d    · from the L2: %d"):format(fetched, rows * queries - fetched) }
end

return lesson {
  title = "The L2 and the order of blocks",
  page [[
    All 104 units share one **L2 cache** of 8 MiB, in front of global memory.
    What one block has fetched, another can get from there, sooner and without
    using the memory's bandwidth. But new data pushes out old. A second read is
    cheap only if it comes *soon*: before about 8 MiB of other data has passed.

    So it matters which blocks run at about the same time. A large grid does not
    fit on the GPU at once. In practice its blocks start in order, with
    `blockIdx.x` changing fastest, then `y`, then `z`:

    ```text
    dim3 grid(3, 1000)

    (x, y) = (0,0) (1,0) (2,0)  (0,1) (1,1) (2,1)  ...  (2,999)
             └─ close in time ─┘
    ```

    HIP does not promise that order. Use it for speed, and never for correctness.

    You choose what each index means. Say that each of a few *queries* must be
    compared with each row of a large table, by a block for each pair. Which data
    is too large for the cache? Put the blocks that share *that* side by side.
    Small data stays in the cache in any order.

    The profile gives the bytes that came from memory, and the L2's hit rate.
    Compare those bytes with the size of your data.
  ]],
  figure {
    caption = "A table of 12 rows, A to L, and a cache that drops its longest unused row. Does a cache of 11 help?",
    knobs = { { "x is the query", 0, from = 0, to = 1 }, { "rows in the L2", 8, from = 1, to = 12 } },
    draw = draw_cache,
  },
  question(function(random)
    local size, passes = random:pick { 20, 30, 40, 50 }, random:int(3, 6)
    return {
      ask = ("A kernel reads a table of %d MiB from start to end, %d times over. The L2 keeps the last 8 MiB that "
        .. "were read. How many MiB come from memory?"):format(size, passes),
      answer = size * passes,
      wrong = {
        [size] = "When the second pass begins, is the start of the table still in the cache?",
        [size + (passes - 1) * (size - 8)] = "The cache holds the end of the table, but a pass begins at the start.",
      },
      explanation = "Each part is pushed out before its turn comes again, so the cache saves nothing.",
    }
  end),
  exercise {
    id = "table_scores",
    title = "Read the table once",
    task = [[
      This kernel is right, coalesced, and has blocks enough. But the large case
      has a table of about 10 MiB and 3 queries, and the whole table comes from
      memory three times. Bring that down. The budget counts the bytes that miss
      the L2, as the time model estimates them.
    ]],
    entry = "void table_scores(const float *table, const float *query, float *scores, int rows, int cols, int queries)",
    sizes = { small { 7, 40, 3 }, small { 1, 4, 1 }, small { 2, 1100, 5 }, large { 1301, 2048, 3 } },
    timed = true,
    case = function(size, random)
      local rows, cols, queries = size[1], size[2], size[3]
      local data, query = random:floats(rows * cols), random:floats(queries * cols)
      return { table = matrix(data, cols), query = matrix(query, cols), rows = rows, cols = cols, queries = queries },
        { scores = expect { data:times(query:transposed(cols), cols), terms = cols / 4, columns = queries } }
    end,
    rules = {
      budget {
        "Times that the table comes from memory",
        measure = function(run, input)
          local bytes = 0
          for _, launch in ipairs(run.launches) do
            bytes = bytes + launch.estimate.traffic.bytes_fetched
          end
          return bytes / (4 * input.rows * input.cols), run.launches[1]
        end,
        at_most = 1.6,
        advice = "How many blocks start between two that read the same row?",
      },
      many_blocks(52),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "Which blocks read row 0 of the table? Where do they stand in the order of starting?",
      "The index that changes fastest should run through the queries.",
      "Launch `dim3(queries, rows)`, and take `q` from `blockIdx.x` and `row` from `blockIdx.y`.",
    },
    explanation = [[
      The three blocks of a row now start one after another. One fetches the row,
      and the others find it in the L2. The kernel has the same instructions and
      asks for the same bytes. Only the order has changed.

      One block could also do all the queries of its row. That is coarsening
      again, and it saves the same traffic.
    ]],
    right = {
      flat_grid = {
        edit { "q = blockIdx.x, row = blockIdx.y", "q = blockIdx.x % queries, row = blockIdx.x / queries" },
        edit { "grid(queries, rows)", "grid(queries * rows)" },
      },
    },
    wrong = {
      flat_in_the_old_order = { "rule",
        edit { "q = blockIdx.x, row = blockIdx.y",
          "rows = gridDim.x / queries, q = blockIdx.x / rows, row = blockIdx.x % rows" },
        edit { "grid(queries, rows)", "grid(queries * rows)" },
        ask = "Do two blocks that start one after the other share a row, or a query?" },
      only_the_kernel = { "out-of-bounds", "wrong-result", edit { "grid(queries, rows)", "grid(rows, queries)" },
        ask = "The kernel's indices have changed their meanings. How far does each of them now count?" },
    },
  },
  page [[
    In a large matrix product, blocks share data along both rows and columns.
    Libraries then walk the grid in small patches, which is called *swizzling*
    the blocks. The aim is the same: keep what is in use within the cache.

    On NVIDIA's GPUs a grid's `y` and `z` stop at 65,535. For more rows, launch
    a 1D grid, and split `blockIdx.x` with `/` and `%`.
  ]],
  glossary = { ["L2 cache"] = "The cache that all compute units share. An MI210's holds 8 MiB." },
}
