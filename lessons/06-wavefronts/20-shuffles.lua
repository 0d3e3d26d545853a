local function draw_shuffle(values)
  local k = values.k
  local function row(name, source)
    local cells = {}
    for lane = 0, 7 do
      local from = source(lane)
      cells[lane + 1] = string.char(97 + ((from < 0 or from > 7) and lane or from))
    end
    return ("%-20s %s"):format(name:format(k), table.concat(cells, "  "))
  end
  return {
    "lane                 0  1  2  3  4  5  6  7",
    row("v", function(lane) return lane end),
    "",
    row("__shfl(v, %d)", function() return k end),
    row("__shfl_down(v, %d)", function(lane) return lane + k end),
    row("__shfl_up(v, %d)", function(lane) return lane - k end),
    row("__shfl_xor(v, %d)", function(lane) return lane ~ k end),
  }
end

return lesson {
  title = "Shuffles",
  page [[
    Because lanes run together, they can hand each other values straight from
    their registers, with no shared array and no barrier. In a **shuffle**,
    every lane offers its `v` and gets back the `v` of another:

    ```cpp
    __shfl(v, k)         // from lane k
    __shfl_down(v, k)    // from lane + k
    __shfl_up(v, k)      // from lane - k
    __shfl_xor(v, k)     // from lane ^ k
    ```

    If up or down would lead outside the wavefront, a lane gets its own value.
  ]],
  figure {
    caption = "A wavefront of 8, to fit the page. Watch the lanes at the two ends.",
    knobs = { { "k", 1, from = 0, to = 7 } },
    draw = draw_shuffle,
  },
  page [[
    The tree of the last chapter becomes a loop of one line. Each lane adds
    the value from `offset` lanes above it, and `offset` starts at half of
    `warpSize` and halves:

    ```text
    lane           0   1   2   3   4   5   6   7
    v              3   1   4   1   5   9   2   6
    offset = 4     8  10   6   7   ·   ·   ·   ·    v += __shfl_down(v, 4)
    offset = 2    14  17   ·   ·   ·   ·   ·   ·
    offset = 1    31   ·   ·   ·   ·   ·   ·   ·
    ```

    There is no `if (lane < offset)`. The upper lanes must run the shuffle to
    offer their values. What they add up themselves is nonsense, and unused.
  ]],
  question(function(random)
    local lane, k = random:int(3, 25), 1 << random:int(1, 4)
    return {
      ask = ("Every lane has `v = 10 * lane`. What does `__shfl_down(v, %d)` return in lane %d?"):format(k, lane),
      answer = 10 * (lane + k),
      wrong = { [10 * (lane - k)] = "The *values* move down, so each lane receives from above." },
      explanation = ("It is the value of lane %d."):format(lane + k),
    }
  end),
  exercise {
    id = "row_means",
    title = "A wavefront for each row",
    task = [[
      Put the mean of each row of `a` into `means`. Each row has one wavefront,
      and may have more columns than that has lanes, or fewer. Combine the
      lanes' sums with shuffles: no shared memory, and no atomics.
    ]],
    entry = "void row_means(const double *a, double *means, int rows, int cols)",
    sizes = { { 8, 100 }, { 1, 1 }, { 5, 33 }, { 3, 64 }, { 301, 201 } },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local a = random:doubles(rows * cols, -1, 3)
      return { a = matrix(a, cols), rows = rows, cols = cols },
        { means = a:times(array("double", cols, 1 / cols), cols) }
    end,
    rules = {
      rule {
        "The kernel must use no shared memory.",
        check = function(run)
          local bytes, launch = run:most("shared_bytes")
          return bytes == 0, ("It has %d bytes."):format(bytes), launch
        end,
      },
      budget { "Atomic operations", measure = "global_atomics", at_most = 0, advice = "One lane can store the mean." },
      budget {
        "Shuffles for each row",
        measure = function(run, input) return run:total("shuffles") / input.rows, run.launches[1] end,
        at_least = 3,
        advice = "Let the lanes share a row, and combine their sums in steps.",
      },
      few_reads("a", 2, "Each lane should add up only its own share of the row."),
      busy_lanes(24, "One lane should not add up the whole row while the others wait."),
      many_blocks(4),
    },
    hints = {
      "Which columns does lane 5 add up? What is its sum if the row has only 3?",
      "Start `sum` at 0 and loop from `col = lane` in steps of `warpSize`. Then every lane runs every shuffle.",
      "For `offset` from `warpSize / 2` down to 1, halving: `sum += __shfl_down(sum, offset)`. Lane 0 stores "
        .. "`sum / cols`.",
    },
    explanation = [[
      Lanes with no column keep 0, so the tree needs no guard. After six steps
      lane 0 has all 64 sums. With `__shfl_xor` in its place, *every* lane would
      end with the total, which helps when all of them need it.
    ]],
    right = { "butterfly" },
    wrong = {
      through_shared = "rule",
      one_lane_adds = "rule",
      starts_at_16 = {
        "wrong-result", edit { "warpSize / 2", "16" },
        ask = "With a first offset of 16, how many lanes end up in lane 0's sum? How many has a wavefront?",
      },
      only_lower_lanes = { "inactive-lane", edit { "sum += __shfl", "if (lane < offset) sum += __shfl" } },
      token_shuffles = {
        "rule",
        edit { "col = lane; col < cols; col += warpSize", "col = 0; col < cols; col++" },
        edit { "sum += __shfl_down", "sum = __shfl_down" },
      },
    },
  },
  page [[
    A thread for each row, as in `matvec`, suits many short rows. A wavefront
    for each suits longer ones. Chapter 7 gives another reason to like it:
    neighbouring lanes read neighbouring addresses.
  ]],
  glossary = { shuffle = "An exchange of register values between the lanes of one wavefront." },
  reference = {
    { "__shfl(v, lane)", "The `v` of that lane." },
    { "__shfl_down(v, k), __shfl_up, __shfl_xor", "The `v` of lane + k, lane - k, or lane ^ k." },
  },
}
