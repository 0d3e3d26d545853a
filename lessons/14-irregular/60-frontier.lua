local MAZE = {
  "..........#.............",
  "..####....#...######....",
  ".....#....#........#....",
  ".....#.........#...#.###",
  "..####....#....#...#.#..",
  "..........#....#.....#..",
}

local function draw_frontier(values)
  local hops, queue, lines, size, open = { [3 * 32 + 4] = 0 }, { 3 * 32 + 4 }, {}, 0, 0
  for _, v in ipairs(queue) do
    for _, w in ipairs { v - 1, v + 1, v - 32, v + 32 } do
      if not hops[w] and (MAZE[w // 32] or ""):sub(w % 32, w % 32) == "." then
        hops[w], queue[#queue + 1] = hops[v] + 1, w
      end
    end
  end
  for row, text in ipairs(MAZE) do
    local cells = {}
    for col = 1, #text do
      local far, wall = hops[row * 32 + col] or math.huge, text:sub(col, col) == "#"
      cells[col] = wall and "  " or far == values.level and "██" or far < values.level and "▓▓" or "··"
      size, open = size + (far == values.level and 1 or 0), open + (wall and 0 or 1)
    end
    lines[row] = table.concat(cells)
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("█ frontier: %d of %d vertices   ▓ done   · not reached"):format(size, open)
  return lines
end

-- Layers of vertices, whose edges mostly lead to the next layer. The names are shuffled, and no edge leads to the
-- last few. If it is `dense`, each vertex has the whole next layer as its targets, so that many threads meet there.
-- A wide graph ends in a long chain, whose levels cost little unless each looks at every vertex.
local function layered_graph(layers, width, dense, random)
  local n = 1 + layers * width + width // 8
  local chain, chain_length = 1 + layers * width, width // 25
  local name, lists = random:permutation(n), {}
  for at = 0, n - 1 do
    local layer, list = (at + width - 1) // width, {}
    local function some_vertex(of) return of == 0 and 0 or (of - 1) * width + random:int(1, width) end
    if layer < layers and (dense or layer == 0 and width <= 64) then
      for k = 1, width do
        list[k] = name[layer * width + k]
      end
    elseif chain_length > 0 and at >= chain - 50 and at < chain + chain_length then
      list[1] = name[math.max(chain, at + 1)]
    elseif at % 11 ~= 10 then
      for k = 1, layer <= 1 and 40 or random:int(2, 4) do
        list[k] = name[some_vertex(math.min(layers, layer + 1))]
      end
      list[#list + 1] = at % 4 == 0 and name[some_vertex(random:int(0, math.min(layers, layer)))] or nil
    end
    lists[name[at]] = list
  end
  local start, target = array("int", n + 1), {}
  for v = 0, n - 1 do
    table.move(lists[v], 1, #lists[v], #target + 1, target)
    start[v + 1] = #target
  end
  return lists, { start = start, target = array("int", target), n = n, source = name[0] }
end

return lesson {
  title = "Breadth-first search",
  page [[
    A **graph** is a set of *vertices*, and of *edges* that lead from one to
    another. It is stored like a sparse matrix. The edges of `v` lead to
    `target[k]`, for `k` from `start[v]` up to, but not, `start[v + 1]`.

    How few edges lead from a source to each vertex? **Breadth-first search**
    finds out level by level. The vertices that were first reached in the last
    level are the **frontier**. Those of their targets that nobody has reached
    yet are one hop further, and make the next frontier.
  ]],
  figure {
    caption = "Each square is a vertex, with edges to those beside it. How much of the graph is in the frontier?",
    knobs = { { "level", 4, from = 0, to = 26 } },
    draw = draw_frontier,
  },
  page [[
    A level must end before the next begins, so each is a launch. It could have
    a thread for every vertex, which looks whether it is in the frontier. But
    nearly all would find that they are not. So keep the frontier as a list, and
    launch a thread for each vertex in it.

    ```text
    frontier      4         7
                ┌─┴─┐     ┌─┴─┐
    targets     2   9     9   5       2 was reached before, and
                    │         │       only one thread may win 9
    next            9         5       count = 2
    ```

    Two threads can find the same new vertex. If both read `hops[w]`, see -1 and
    append it, it is in the list twice. Its work is then done twice, and the list
    can outgrow its buffer. Testing and claiming must be one step:

    ```cpp
    if (atomicCAS(&hops[w], -1, level) == -1)    // this thread won it
        next[atomicAdd(count, 1)] = w;
    ```

    At the start, `hops` is -1 but for the source's 0, and the frontier holds only
    the source. For each level the host clears `count`, launches, copies `count`
    back, and swaps the two lists. It stops when the count is 0.
  ]],
  choice {
    ask = "The tickets put the next frontier in no fixed order. Can `hops` differ from run to run?",
    answer = "No: all threads of a launch offer the same level",
    wrong = {
      ["Yes: a different thread may win a vertex"] = "It may. But what would the other one have stored?",
      ["No: tickets follow the order of the threads"] = "They need not. Think about the value that a winner stores.",
    },
    explanation = "If you also stored the vertex that each was reached from, that could differ.",
  },
  exercise {
    id = "frontier_hops",
    title = "Hops from the source",
    task = [[
      Put into `hops[v]` the fewest edges that lead from `source` to `v`, or -1
      if there is no way. Edges lead one way. Most vertices have few of them, so
      a thread for each vertex of the frontier will do.

      The budgets do not allow a look at every vertex in every level, either in a
      kernel or on the host.
    ]],
    entry = "void frontier_hops(const int *start, const int *target, int n, int source, int *hops)",
    sizes = { { 3, 9 }, { 1, 1 }, { 3, 20 }, { 5, 301 }, { 16, 3501 } },
    case = function(size, random)
      local lists, input = layered_graph(size[1], size[2], size[2] == 20, random)
      local hops, queue = array("int", input.n, -1), { input.source }
      hops[input.source] = 0
      for _, v in ipairs(queue) do
        for _, w in ipairs(lists[v]) do
          if hops[w] < 0 then
            hops[w], queue[#queue + 1] = hops[v] + 1, w
          end
        end
      end
      return input, { hops = hops }
    end,
    rules = {
      budget {
        "Global reads for each vertex",
        measure = function(run, input) return run:total("load_bytes") / (4 * input.n) end,
        at_most = 20,
        advice = "Keep the frontier in a list, and let each vertex enter it only once.",
      },
      budget {
        "Bytes copied back to the host",
        measure = function(run) return (run:copied("d2h")) end,
        at_most = function(input) return 6 * input.n end,
        in_words = "6 for each vertex",
        advice = "Between levels, the host needs only the size of the next frontier.",
      },
      many_blocks(1.5),
      checks_calls(),
    },
    hints = {
      "How many vertices can a frontier hold at most? What must the host know to size the next launch?",
      "Allocate two lists of `n` ints, and a counter. `hipMemset` with -1 makes every int -1. Then set the source's "
        .. "hops to 0, and copy `source` into the first list.",
      "Loop with `level = 1, size = 1` while `size > 0`. Thread `i < size` takes `v = frontier[i]`, and tries to "
        .. "claim each of its targets. Copy the counter into `size`, and `std::swap` the lists.",
    },
    explanation = [[
      Each vertex is won once, so each edge is followed once, and a list of `n`
      is always enough. Levels come in order, so the first claim is by a shortest
      way. What is never claimed keeps its -1.
    ]],
    right = {
      "one_queue",
      looks_first = edit { "if (atomicCAS", "if (hops[w] == -1 && atomicCAS" },
    },
    wrong = {
      asks_every_vertex = { "rule", ask = "In one level, how many of your threads find something to do?" },
      tests_then_claims = {
        "out-of-bounds", "race",
        edit { "atomicCAS(&hops[w], -1, level) == -1", "hops[w] == -1 && (hops[w] = level)" },
        ask = "Twenty lanes look at the same new vertex at once. How many of them append it?",
      },
      source_unmarked = {
        "wrong-result", edit { "CHECK(hipMemset(d_hops + source, 0, sizeof(int)));", "" },
        ask = "How many hops is the source from itself? Who stores that?",
      },
      one_block = {
        "rule",
        edit { "if (i >= size)\n        return;", "for (; i < size; i += blockDim.x) {" },
        edit { "= w;", "= w; }" },
        edit { "(size + 255) / 256", "1" },
        ask = "A frontier has thousands of vertices. How many compute units work on it?",
      },
    },
  },
  page [[
    Each level costs a launch and a wait, however small its frontier is. So a GPU
    does well on a social network, which has a few huge levels, and badly on a
    road map, which has thousands of small ones. A vertex with very many edges is
    the long row of the last lesson, and has the same cure.
  ]],
  glossary = {
    ["breadth-first search"] = "Visiting the vertices of a graph in order of how many edges they are from a source.",
    frontier = "The vertices that a search reached in its last level, and whose edges it follows next.",
  },
}
