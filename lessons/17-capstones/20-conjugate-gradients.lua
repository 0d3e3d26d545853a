-- A symmetric matrix in which row i is tied to the rows at some fixed distances. Its diagonal outweighs the rest.
local function springs(n, ties, random)
  local offsets, distance = {}, 0
  for k = 1, ties do
    distance = distance + (k % 3 == 1 and k > 1 and 1 + n // 40 or 1)
    offsets[ties + 1 + k], offsets[ties + 1 - k] = distance, -distance
  end
  offsets[ties + 1] = 0
  local stiffness, starts, columns, values, count = random:doubles(n, 0.2, 1):list(), { 0 }, {}, {}, 0
  for i = 1, n do
    local sum, diagonal = 0.1, 0
    for k = 1, #offsets do
      local j = i + offsets[k]
      if j == i or stiffness[j] and (i + j) % 7 ~= 0 then
        count = count + 1
        columns[count], values[count] = j - 1, -stiffness[i] * stiffness[j]
        if j == i then
          diagonal = count
        else
          sum = sum - values[count]
        end
      end
    end
    values[diagonal], starts[i + 1] = sum, count
  end
  return starts, columns, values
end

local function solve(starts, columns, values, b, steps)
  local x, r, p = array("double", #b, 0), b, b
  for _ = 1, steps do
    local along, rr = p:list(), r:dot(r)
    local q = array("double", #b, function(i)
      local sum = 0
      for k = starts[i + 1] + 1, starts[i + 2] do
        sum = sum + values[k] * along[columns[k] + 1]
      end
      return sum
    end)
    local alpha = rr / p:dot(q)
    x = x:zip(p, function(v, w) return v + alpha * w end)
    r = r:zip(q, function(v, w) return v - alpha * w end)
    local beta = r:dot(r) / rr
    p = r:zip(p, function(v, w) return v + beta * w end)
  end
  return x
end

return lesson {
  title = "Conjugate gradients",
  page [=[
    Bridges, circuits and heat all lead to `A x = b`, with a huge sparse matrix `A`.
    When `A` is symmetric and positive definite, as it often is, **conjugate gradients**
    finds `x` in far fewer steps than Jacobi's method of chapter 10.

    It keeps the **residual** `r = b - A x`, which is what is still wrong, and a
    direction `p` to move in. You need not know why it works. `u·v` is a dot product:

    ```text
    x = 0,  r = b,  p = b,  rr = r·r
    each step:
        q      = A p
        alpha  = rr / (p·q)
        x      = x + alpha p
        r      = r - alpha q
        new_rr = r·r
        p      = r + (new_rr / rr) p
        rr     = new_rr
    ```

    `A` is stored by rows, without its zeros. Element `i` of `A p` is:

    ```cpp
    for (int k = row_start[i]; k < row_start[i + 1]; k++)
        sum += values[k] * p[columns[k]];
    ```

    So three kernels will do: this product, a dot product, and `y = a x + b y`. The
    host can fetch each dot product, and work out the factors.
  ]=],
  page [[
    That makes six launches a step, and five of them are so short that starting and
    waiting is most of their time. Which can be fused? A thread may go on with its own
    element at once. It needs a new launch only for what *other blocks* have made:

    ```text
    launch 1   q = A p, and each block's part of p·q
    ────────── alpha needs all the parts ─────────────────────────
    launch 2   x and r, and each block's part of r·r
    ────────── new_rr needs all the parts ────────────────────────
    launch 3   p
    ────────── a row of A p needs other threads' elements of p ───
    ```

    The factors need not visit the host. Each block stores its part in an array. In the
    next launch, *every* block adds up those few hundred parts for itself. That needs
    no atomics and nothing to clear. It is also faster than `atomicAdd`, for which
    the blocks queue at one cell.

    The product is the long launch. With a thread for each row, neighbouring lanes read
    a whole row apart, and each waits for one load after another. Let a team of lanes
    share a row, and add up with shuffles.
  ]],
  figure {
    caption = "A team reads one row. Which size needs few turns, and leaves few lanes idle?",
    knobs = { { "team", 4, values = { 2, 4, 8, 16, 32, 64 } }, { "entries", 27, from = 3, to = 32 } },
    draw = function(values)
      local lines, turns = {}, ceil_div(values.entries, values.team)
      for turn = 1, turns do
        local busy = math.min(values.team, values.entries - (turn - 1) * values.team)
        lines[turn] = ("turn %2d  "):format(turn) .. ("█"):rep(busy) .. ("·"):rep(values.team - busy)
      end
      local used = 100 * values.entries // (turns * values.team)
      lines[turns + 1] = ("The lanes are busy for %d%% of the time."):format(used)
      return lines
    end,
  },
  choice {
    ask = "Why can `p = r + (new_rr / rr) p` not join the kernel that updates `r`?",
    answer = "`new_rr` needs the new `r` of every block",
    wrong = {
      ["A thread needs its neighbours' elements of `r`"] = "Element `i` of `p` uses only element `i` of `r`.",
      ["It can, after a `__syncthreads()`"] = "That waits for one block. Who contributes to `new_rr`?",
    },
    explanation = "Each dot product is a point at which the whole grid must meet.",
  },
  exercise {
    id = "conjugate_gradients",
    title = "Solve a sparse system",
    task = [[
      Do the step exactly `steps` times from `x = 0`, and leave the result in `x`. Compute in
      `double`. `A` has `n` rows and `row_start[n]` entries, at most 31 in a row. No
      case goes on until a divisor is 0.

      The vectors must stay on the device until `x` comes back. Kernels must do all the
      adding: a finished dot product may visit the host, but not the blocks' parts of it.
      Check your HIP calls.

      The speed levels are for 12,007 rows of about 26 entries, and 4 steps:

      | Level | Within | One way there |
      | --- | --- | --- |
      | 1 | 160 µs | Three launches a step, or a team of lanes for each row |
      | 2 | 92 µs | Both |
      | 3 | 69 µs | Both, with teams of a size that suits the rows |
    ]],
    entry = "void conjugate_gradients(const int *row_start, const int *columns, const double *values, "
      .. "const double *b, double *x, int n, int steps)",
    sizes = {
      { 9, ties = 2, steps = 1 }, { 1, ties = 1, steps = 1 }, { 37, ties = 3, steps = 2 },
      { 301, ties = 15, steps = 3 }, large { 12007, ties = 15, steps = 4 },
    },
    tolerance = 1e-9,
    timed = true,
    speed_levels = { 160, 92, 69 },
    case = function(size, random)
      local n = size[1]
      local starts, columns, values = springs(n, size.ties, random)
      local b = random:doubles(n)
      return { row_start = starts, columns = columns, values = values, b = b, n = n, steps = size.steps },
        { x = solve(starts, columns, values, b, size.steps) }
    end,
    rules = {
      many_blocks(2),
      budget {
        "Doubles that are copied to the host in each step, apart from x",
        measure = function(run, input) return math.max(run:copied("d2h") / 8 - input.n, 0) / input.steps end,
        at_most = 8,
        advice = "`x` comes back once. Do the updates in kernels, and finish each dot product there too.",
      },
      checks_calls(),
    },
    hints = {
      "Which three kinds of operation does a step consist of? You have written each of them before.",
      "First write a host function `dot(u, v)` that clears a sum, launches a reduction and fetches the result. Then "
        .. "the host's loop reads like the method. Fuse only after that has passed.",
      "Write a `__device__` function that sums a value over the block. End the product and the update of `r` with "
        .. "it, and start the next kernel by summing the parts with it. Give a row 8 lanes, and keep the old and the "
        .. "new parts of `r·r` in two arrays.",
    },
    explanation = [[
      The method's dot products decide where the launches end, and everything between
      two of them is one kernel. Adding the parts in every block repeats a little work,
      which costs less than another launch.

      The host only queues launches, and waits once. The estimate leaves copies out, so
      on hardware that gains more over fetching each dot product than you see here.
    ]],
    right = { "plain", "teams_only", level_2 = edit { "TEAM = 8;", "TEAM = 2;" } },
    wrong = {
      one_block = { "rule", ask = "While your one block works, what do the other 103 compute units do?" },
      parts_added_on_the_host = {
        "rule",
        edit { "const double *pq, int pq_count,", "double pq," }, edit { "total(pq, pq_count)", "pq" },
        edit { "rr, pq, row_blocks,", "rr, host_total(pq, row_blocks)," },
        edit { "#include <utility>", "#include <numeric>\n#include <utility>\n#include <vector>" },
        edit { "constexpr int BLOCK", [[
          double host_total(const double *d_parts, int count) {
              std::vector<double> parts(count);
              CHECK(hipMemcpy(parts.data(), d_parts, count * sizeof(double), hipMemcpyDeviceToHost));
              return std::accumulate(parts.begin(), parts.end(), 0.0);
          }
          constexpr int BLOCK]] },
        ask = "The GPU is idle while the host adds the parts. Which kernel could add them for itself?",
      },
      first_rr_kept = {
        "wrong-result", edit { "std::swap(rr, new_rr);", "" },
        ask = "One step is right, and two are not. Which `r·r` does your second step divide?",
      },
      steepest_descent = {
        "wrong-result", edit { "r[i] + beta * p[i]", "r[i]" },
        ask = "One step is right, and two are not. What does the new direction keep of the old one?",
      },
    },
  },
  page [[
    A real solver stops when `rr` is small enough, and looks only every few steps. It
    also uses a *preconditioner*, a cheap and rough inverse of `A`, to need fewer steps.
    rocSPARSE has tuned sparse products, and rocALUTION has whole solvers.
  ]],
  glossary = {
    ["conjugate gradients"] = "A method that solves A x = b step by step, for a symmetric, positive definite A.",
    residual = "What an approximate solution of A x = b leaves over: b - A x.",
  },
}
