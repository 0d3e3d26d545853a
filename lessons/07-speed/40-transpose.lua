local function segment_budget(name, count)
  return budget {
    name,
    measure = function(run, input) return 64 * run:total(count) / #input["in"], run.launches[1] end,
    at_most = 6,
    advice = "4 are needed. `threadIdx.x` should run along a row of the matrix in global memory.",
  }
end

return lesson {
  title = "A transpose",
  page [[
    A transpose turns rows into columns: `out[col][row] = in[row][col]`. If the
    lanes read along a row, they write down a column, and the other way round.
    No choice of indices coalesces both.

    But shared memory has no segments. So let a block read a square **tile**
    by rows, and write it by rows too, and turn it in between:

    ```text
    in, at (top, left)      shared tile       out, at (left, top)
      a b c  ──►              a b c             a d g  ──►
      d e f          ►        d e f       ►     b e h
      g h i                   g h i             c f i
    x runs along a row     read by columns    x runs along a row
    ```

    Two things are swapped. The tile as a whole moves from row `top` and column
    `left` to row `left` and column `top`. And within it, the thread that stored
    `tile[y][x]` takes out `tile[x][y]`, which another thread put there.

    A thread thus writes a different element from the one it read, and the two
    need different guards. `out` has `cols` rows, each `rows` long.
  ]],
  question(function(random)
    local top, left, y, x = 16 * random:int(1, 3), 16 * random:int(4, 7), random:int(1, 6), random:int(7, 15)
    return {
      ask = ("A tile has top = %d and left = %d. To which *row* of `out` does its thread with y = %d and x = %d "
        .. "write?"):format(top, left, y, x),
      answer = left + y,
      wrong = {
        [left + x] = "Then neighbouring lanes would write different rows, as in the slow version.",
        [top + y] = "That is the row of `in` that it reads. The tile moves too.",
      },
      explanation = "`y` picks the row and `x` the column, on both sides.",
    }
  end),
  exercise {
    id = "tiled_transpose",
    title = "Coalesce both sides",
    task = [[
      The template's reads are coalesced and its writes are not. Make both so.
      The result must be right for a matrix of any shape. The budgets are for
      one whose sides are multiples of 16, so that each row starts a segment.
    ]],
    entry = "void tiled_transpose(const float *in, float *out, int rows, int cols)",
    -- The large case's rows start on segment boundaries, so that the budgets measure the stride alone.
    sizes = { { 19, 37 }, { 1, 1 }, { 35, 3 }, { 16, 32 }, { 1008, 1040 } },
    timed = true,
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local a = random:floats(rows * cols)
      return { ["in"] = matrix(a, cols), rows = rows, cols = cols }, { out = matrix(a:transposed(cols), rows) }
    end,
    rules = {
      segment_budget("Bytes of segments read for each element", "load_segments"),
      segment_budget("Bytes of segments written for each element", "store_segments"),
      many_blocks(4),
    },
    template_fails = "rule",
    hints = {
      "Which row and column of `out` should thread `(x, y)` write, if neighbours in `x` are to be neighbours there?",
      "Row `left + y` and column `top + x`. That value was read by the thread with `x` and `y` exchanged.",
      "Load `tile[y][x]` under the old guard, and pass a barrier. Then, if `left + y < cols && top + x < rows`, "
        .. "store `tile[x][y]` in `out[(left + y) * rows + top + x]`.",
    },
    explanation = [[
      Each row of a tile is 16 floats, a whole segment, both coming and going.
      The strided step still happens, but in shared memory. The second guard is
      the first with `x` and `y` exchanged, so only loaded cells are used.
    ]],
    right = { "turned_on_entry", tile_of_32 = edit { "TILE = 16", "TILE = 32" } },
    wrong = {
      strided_reads = { "rule", edit { "tile[y][x] = in[(top + y) * cols + left + x];", "{}" },
        edit { "= tile[x][y];", "= in[(top + x) * cols + left + y];" } },
      no_barrier = { "race", edit { "__syncthreads();", "" } },
      same_guard = {
        "out-of-bounds",
        "uninitialized",
        "race",
        edit { "left + y < cols && top + x < rows", "top + y < rows && left + x < cols" },
      },
    },
  },
  page [[
    Here shared memory saved no reads at all. It only let global memory be used
    in the order that it likes. Reading the tile by columns has a smaller cost
    of its own, which is the next lesson.
  ]],
}
