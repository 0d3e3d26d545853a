local function draw_cells(values)
  local width, reach, x, y, lines, missed, tested = values.width, 4, values.x, 7, {}, 0, 0
  for row = 0, 14 do
    local cells = {}
    for col = 0, 29 do
      local near = (col - x) ^ 2 + (row - y) ^ 2 <= reach ^ 2
      local seen = math.abs(col // width - x // width) <= 1 and math.abs(row // width - y // width) <= 1
      cells[col + 1] = (col == x and row == y) and "()" or near and (seen and "██" or "!!") or seen and "▒▒" or "··"
      missed, tested = missed + (near and not seen and 1 or 0), tested + (seen and not near and 1 or 0)
    end
    lines[row + 1] = table.concat(cells)
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("█ found   ▒ tested in vain: %d   ! missed: %d"):format(tested, missed)
  return lines
end

local function are_near(input, i, j)
  local dx, dy = input.x[i] - input.x[j], input.y[i] - input.y[j]
  return i ~= j and dx * dx + dy * dy <= input.reach * input.reach
end

-- Where each list starts. It sweeps from left to right, and so does not depend on cells.
local function list_starts(input)
  local n, x = input.n, input.x
  local by_x = x:map(function(v, i) return v * n + i end):sorted():map(function(v) return v % n end)
  local lengths = array("int", n + 1)
  for at = 0, n - 1 do
    local i = by_x[at]
    for later = at + 1, n - 1 do
      local j = by_x[later]
      if x[j] - x[i] > input.reach then
        break
      elseif are_near(input, i, j) then
        lengths[i + 1], lengths[j + 1] = lengths[i + 1] + 1, lengths[j + 1] + 1
      end
    end
  end
  return lengths:running_sum("int")
end

return lesson {
  title = "Neighbour lists",
  page [[
    In a simulation of atoms or of a crowd, each point feels only those within
    some `reach`. A **neighbour list** names them. Testing every pair would take
    a million million tests for a million points, nearly all in vain.

    So lay a grid of square **cells** over the points, each `reach` wide. A
    point's neighbours can then only be in its own cell, or in the eight round it.
    With `across` cells in a row, its cell is `y / reach * across + x / reach`.
  ]],
  figure {
    caption = "A point with a reach of 4 searches nine cells. Move it, and try narrower and wider cells.",
    knobs = { { "width", 4, from = 2, to = 7 }, { "x", 13, from = 8, to = 20 } },
    draw = draw_cells,
  },
  question(function(random)
    local each, thousands = random:int(2, 6), random:int(20, 90)
    return {
      ask = ("There are %d,000 points, and each cell holds %d. How many points are in the cells that one thread "
        .. "searches, away from the edges?"):format(thousands, each),
      answer = 9 * each,
      wrong = { [8 * each] = "It searches its own cell too." },
      explanation = "That depends on how dense the points are, and not on how many there are.",
    }
  end),
  page [=[
    First, group the points by cell. This is one pass of a radix sort, with the
    cell as its digit. The order within a cell does not matter, so tickets will do.

    ```text
    point        0  1  2  3  4
    its cell     2  0  2  3  0
    ticket       0  0  1  0  1      from atomicAdd(&first[cell], 1)

    first        2  0  2  1  0      counts for 4 cells, and an extra 0
    scanned      0  2  2  4  5
    members      1  4  0  2  3      point i is at first[cell] + ticket
    ```

    Cell `c` now has `members[k]`, for `k` from `first[c]` up to, but not,
    `first[c + 1]`. A thread for each point loops over its nine cells, leaving out
    those beyond the grid, and tests their members.

    But where does it put what it finds? Nobody knows yet how long the lists
    before its own are. So search twice:

    1. **Count.** Store only the length of each list, in `start[i]`.
    2. **Scan** `start`, with an extra 0 at its end. That one becomes the total,
       which the host copies back to allocate the lists.
    3. **Fill.** Search again, and write from `neighbours[start[i]]` on.

    Both searches must find the same points, so let them share their code.
  ]=],
  exercise {
    id = "cell_neighbours",
    title = "Who is near?",
    task = [[
      Point `j` is a neighbour of another point `i` if
      `dx * dx + dy * dy <= reach * reach`, even if both are at the same spot.
      Coordinates are from 0 to `side - 1`, and `reach` need not divide `side`.

      Build the lists of all points, end to end in `neighbours`. The `n + 1`
      elements of `start` say where each begins, and where the last ends. Within a
      list, any order will do. `exclusive_scan` and two helpers are given. The
      budget counts reads of shared and of global memory.
    ]],
    entry = "void cell_neighbours(const int *x, const int *y, int n, int side, int reach, int *start, int *neighbours)",
    sizes = { 12, 1, 256, 301, large(6007) },
    case = function(n, random)
      local side, reach = n > 1000 and 1409 or n > 100 and 103 or 23, n > 1000 and 20 or 5
      local x, y = random:ints(n, 0, side - 1), random:ints(n, 0, side - 1)
      if n > 1 then
        -- Two points at one spot in a corner, one just within their reach, and one in the opposite corner.
        x[0], y[0], x[1], y[1] = side - 1, side - 1, side - 1, side - 1
        x[n - 1], y[n - 1], x[2], y[2] = side - 1 - reach, side - 1, 0, 0
      end
      local input = { x = x, y = y, n = n, side = side, reach = reach }
      local start = list_starts(input)
      return input, { start = start, neighbours = expect { room = 3 * start[n] + 2 * n } }
    end,
    verify = function(output, input)
      for i = 0, input.n - 1 do
        local seen = {}
        for k = output.start[i], output.start[i + 1] - 1 do
          local j = output.neighbours[k]
          if j < 0 or j >= input.n or not are_near(input, i, j) then
            return false, ("The list of point %d has %d, which is not one of its neighbours."):format(i, j)
          elseif seen[j] then
            return false, ("The list of point %d has %d twice."):format(i, j)
          end
          seen[j] = true
        end
      end
      return true
    end,
    rules = {
      budget {
        "Reads for each point",
        measure = function(run, input) return (run:total("load_bytes") / 4 + run:total("shared_loads")) / input.n end,
        at_most = 600,
        advice = "Group the points by cell, and test only those in the nine cells round a point.",
      },
      many_blocks(2),
      checks_calls(),
    },
    hints = {
      "With `side` 23 and `reach` 5, how many cells make a row? Which arrays need an extra element for their scan?",
      "Clear `first`, take tickets, scan, and fill `members`. Then count, scan `start`, copy it back, allocate "
        .. "`start[n]` ints, and fill them. The total may be 0.",
      "Loop `row` from `max(cy - 1, 0)` to `min(cy + 1, across - 1)`, and `col` likewise. Skip `j == i`. One kernel "
        .. "can do both searches, if it only counts when its `neighbours` is null.",
    },
    explanation = [[
      Count, scan and fill is used twice: for the points of each cell, and for the
      neighbours of each point. For the price of a second search, the lists need
      no guessed limit on their length. The result is a graph, in the form that the
      last lesson searched.
    ]],
    right = { "chains", wider_cells = edit { "width = reach;", "width = 2 * reach;" } },
    wrong = {
      every_pair = {
        "rule", edit { "width = reach;", "width = side;" },
        ask = "How many points does each thread test? How many of them could possibly be within reach?",
      },
      narrow_cells = {
        "wrong-result", edit { "width = reach;", "width = reach / 2;" },
        ask = "How many of your cells away can a neighbour be? How far do you look?",
      },
      own_neighbour = {
        "wrong-result", edit { "j != i && ", "" },
        ask = "Each list is one too long. Which point is always within reach?",
      },
      cells_rounded_down = {
        "out-of-bounds", edit { "(side + width - 1) / width", "side / width" },
        ask = "Which cell holds the point in the far corner, when the width does not divide the side?",
      },
    },
  },
  page [[
    Simulations take two more steps. They store the points themselves in the order
    of `members`, so that neighbouring lanes read the same cells. And they build
    the lists with a little more reach than they need, so that the lists last until
    some point has moved by half of that margin.
  ]],
  glossary = { ["neighbour list"] = "For each point, the other points that are within some distance of it." },
}
