local function draw_turns(values)
  local lengths, lines, work, turns = { 3, 1, 4, values.longest, 2, 0, 3, 2 }, {}, 0, 0
  local function alone(length) return (values.shared == 1 and length > 4) and 0 or length end
  for _, length in ipairs(lengths) do
    work, turns = work + length, math.max(turns, alone(length))
  end
  local together = values.longest - alone(values.longest)
  local more = ceil_div(together, 8)
  for lane, length in ipairs(lengths) do
    local share = ceil_div(math.max(0, together - lane + 1), 8)
    lines[lane] = ("lane %d  %s%s %s%s"):format(lane - 1, ("█"):rep(alone(length)), ("·"):rep(turns - alone(length)),
      ("▓"):rep(share), ("·"):rep(more - share))
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("%d turns, with %d%% of the lanes busy"):format(turns + more, 100 * work // (8 * (turns + more)))
  lines[#lines + 1] = "█ its own row   ▓ the shared row   · idle"
  return lines
end

return lesson {
  title = "Uneven rows",
  page [=[
    Chapter 3 multiplied a sparse matrix by a vector, with a thread for each row.
    Its three arrays are known as **CSR**, for compressed sparse rows:

    ```cpp
    for (int k = start[row]; k < start[row + 1]; k++)
        sum += value[k] * x[column[k]];
    ```

    Real rows are often far from equal. Most web pages have a few links to them,
    and some have millions. A wavefront loops until its longest row is done, and
    a launch lasts until its last wavefront is. So one thread can keep the whole
    GPU waiting. This is **load imbalance**.
  ]=],
  figure {
    caption = "Eight lanes, with time running to the right. Lengthen one row, and then let the lanes share it.",
    knobs = { { "longest", 24, from = 4, to = 56, step = 4 }, { "shared", 0, from = 0, to = 1 } },
    draw = draw_turns,
  },
  question(function(random)
    local short, long = random:int(2, 6), 100 * random:int(5, 40)
    return {
      ask = ("A wavefront has 63 rows of %d entries, and one of %d. How many turns does its loop take?"):format(
        short, long),
      answer = long,
      wrong = { [63 * short + long] = "The lanes do their rows at the same time." },
      explanation = ("For all but the first %d, one lane works alone."):format(short),
    }
  end),
  page [[
    A wavefront or a block for *every* row has the opposite fault. A row of 3
    entries then keeps 3 lanes busy, and still pays for a whole reduction.

    No one size fits. So sort the rows into **bins** by their length, and give
    each bin a kernel that suits it:

    ```text
    row         0    1    2    3    4    5    6
    length      3    0  900    2    5 7000    1

    short       █    █    ·    █    █    ·    █    a thread for each row
    long list             2              5         a block for each row
    ```

    The first kernel runs over all rows, and skips those with more than, say,
    32 entries. The second gets a list of those. Block `b` takes row `list[b]`.
    Its threads stride along the row by the block's size, and then add up their
    sums in a tree, as in chapter 5. The longest row decides when this launch
    ends, so make the blocks large.

    The host can make the list from `start`. A solver multiplies by the same
    matrix many times, so it does that only once. If the list is empty, skip the
    launch: a grid of no blocks is an error.
  ]],
  exercise {
    id = "uneven_rows",
    title = "Short rows and long rows",
    task = [[
      Compute `y`, the product of a CSR matrix and `x`. An empty row gives 0.

      In the timed case, most of the 60,013 rows have up to 6 entries, and a few
      dozen have from 100 to 12,000. Some cases have no long row at all. The
      host may look at `start` to plan the launches, and that is not timed.
      All the products and sums belong on the device.
    ]],
    entry = "void uneven_rows(const int *start, const int *column, const float *value, int rows, int cols, "
      .. "const float *x, float *y)",
    -- With 311 rows, most entries are in one row, so that its reads are missed if the host does it.
    sizes = { 9, 1, 301, large(311), 60013 },
    case = function(rows, random)
      local cols, lengths = rows > 1000 and 20011 or 997, random:ints(rows, 0, 6)
      lengths[0] = 3
      if rows > 1000 then
        for k = 1, 40 do
          lengths[1400 * k + random:int(0, 999)] = math.max(100, 12200 // k - 200)
        end
      elseif rows > 100 then
        for k, length in ipairs { 8, 16, 31, 32, 33, 64, 65, 128, 256, 257, rows == 311 and 7000 or 900 } do
          lengths[3 + 27 * k] = length
        end
      elseif rows > 1 then
        lengths[4] = 0
      end
      local ends = lengths:running_sum("int")
      local start = array("int", rows + 1, function(r) return r == 0 and 0 or ends[r - 1] end)
      local column, value, x = random:ints(start[rows], 0, cols - 1), random:floats(start[rows]), random:floats(cols)
      local y, terms = array("double", rows), array("double", rows)
      for r = 0, rows - 1 do
        local sum, magnitude = 0, 0
        for k = start[r], start[r + 1] - 1 do
          local term = value[k] * x[column[k]]
          sum, magnitude = sum + term, magnitude + math.abs(term)
        end
        y[r], terms[r] = sum, magnitude
      end
      return { start = start, column = column, value = value, rows = rows, cols = cols, x = x },
        { y = expect { y, terms = terms } }
    end,
    rules = {
      time_budget {
        solution = 19, times = 3,
        advice = "How many turns does the longest row take? How many lanes does a short one keep busy?",
      },
      rule {
        "The kernels must read every entry's column and value.",
        check = function(run, input)
          local bytes = run:total("load_bytes")
          return bytes >= 8 * #input.value,
            ("They read %d bytes, too few for %d entries. Do all rows on the device."):format(bytes, #input.value)
        end,
      },
      checks_calls(),
    },
    hints = {
      "With a block of 1024 threads, how many turns does a row of 12,000 take? With one wavefront?",
      "Write two kernels with the same limit between short and long. On the host, push each row with "
        .. "`start[row + 1] - start[row] > 32` onto a `std::vector<int>`, and copy that to the device.",
      "In the second kernel, loop from `k = start[row] + threadIdx.x` in steps of `blockDim.x`. Reduce the sums in "
        .. "shared memory, and let thread 0 store `y[row]`.",
    },
    explanation = [[
      No thread now takes more than a few dozen turns, and few threads start
      without work. The long rows also gain coalescing, as neighbouring lanes read
      neighbouring entries. Each row is in just one bin, so no atomics are needed.
    ]],
    right = { "cut_into_pieces", small_blocks = edit { "BLOCK = 1024", "BLOCK = 256" } },
    wrong = {
      thread_for_each = {
        "rule", edit { "SHORT = 32", "SHORT = 1000000" },
        ask = "What do all the other threads do while one of them walks the longest row?",
      },
      wavefront_for_each = {
        "rule", ask = "How many turns does the longest row still take, and how many lanes does a row of 3 use?",
      },
      long_rows_on_host = {
        "rule", edit { "if (!list.empty())", "if (false)" },
        edit { "CHECK(hipFree(d_start));", [=[
          for (int row : list) {
              y[row] = 0;
              for (int k = start[row]; k < start[row + 1]; k++)
                  y[row] += value[k] * x[column[k]];
          }
          CHECK(hipFree(d_start));]=] },
      },
      row_in_no_bin = {
        "wrong-result", edit { "end - first > SHORT", "end - first >= SHORT" },
        ask = "Which kernel takes a row whose length is exactly your limit?",
      },
      empty_launch = {
        "invalid-launch", edit { "if (!list.empty())", "" },
        ask = "How many blocks do you launch for a matrix that has no long row?",
      },
    },
  },
  page [[
    More bins fit more matrices: a wavefront for rows of middle length, and
    several blocks for a giant one. Or cut the entries into equal pieces, as the
    merge path did, and let each thread search `start` for its first row.

    AMD's library for sparse matrices, rocSPARSE, also plans ahead. You call
    `rocsparse_scsrmv_analysis` once for a matrix, and pass what it has learned to
    each product.
  ]],
  glossary = {
    CSR = "Compressed sparse rows: the entries row after row, the column of each, and where each row starts.",
    ["load imbalance"] = "Some threads or blocks having far more work than the rest, which then wait for them.",
  },
}
