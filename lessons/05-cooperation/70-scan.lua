local function draw_reach(values)
  local lines, last = { "          input 0             15" }, values.thread
  for step = 0, 4 do
    local first = math.max(0, last - (1 << step) + 1)
    local name = step == 0 and "loaded" or ("reach = %d"):format(1 << step - 1)
    lines[#lines + 1] = ("%-15s %s%s%s"):format(name, ("·"):rep(first), ("█"):rep(last - first + 1),
      ("·"):rep(15 - last))
  end
  return lines
end

return lesson {
  title = "A scan in one block",
  page [[
    A **scan**, or prefix sum, keeps every running total and not just the
    last. Each seems to need the one before, yet a block can find them all in
    a few steps. In each step, every cell adds the cell `reach` places to its
    left, if there is one, and then `reach` doubles:

    ```text
    loaded       3   1   4   1   5   9   2   6
    reach = 1    3   4   5   5   6  14  11   8    sums of up to 2 inputs
    reach = 2    3   4   8   9  11  19  17  22    of up to 4
    reach = 4    3   4   8   9  14  23  25  31    of up to 8: done
    ```

    Unlike in the tree, a cell is both read by one thread and written by
    another in the *same* step. So a step has two halves, each ending in a
    barrier: all read their neighbour into a variable, and then all add.
  ]],
  figure {
    caption = "Pick a thread. The filled inputs are those that its cell has summed after each step.",
    knobs = { { "thread", 11, from = 0, to = 15 } },
    draw = draw_reach,
  },
  choice {
    ask = "A step is written `if (t >= reach) s[t] += s[t - reach];` and then one barrier. What can go wrong?",
    answer = "A thread may read a neighbour that has already been updated in this step",
    wrong = {
      ["Two threads may write the same cell"] = "Each writes only `s[t]`. Look at what it reads.",
      ["Nothing: the barrier orders it"] = "It orders one step against the next, but nothing within a step.",
    },
    explanation = "Some inputs would then be counted twice.",
  },
  exercise {
    id = "running_balance",
    title = "Running balances",
    task = [[
      `payments` has a row for each account and a column for each day, with at
      most 256 days. Each element of `balances` is the sum of its row up to and
      including that day. Scan each row with one block, whose threads share
      the work.
    ]],
    entry = "void running_balance(const int *payments, int *balances, int accounts, int days)",
    sizes = { { 2, 200 }, { 1, 1 }, { 3, 7 }, { 2, 256 }, { 211, 250 } },
    case = function(size, random)
      local accounts, days = size[1], size[2]
      local payments, sum = random:ints(accounts * days, -99, 99), 0
      local balances = payments:map(function(v, i)
        sum = v + (i % days == 0 and 0 or sum)
        return sum
      end)
      return { payments = matrix(payments, days), accounts = accounts, days = days },
        { balances = matrix(balances, days) }
    end,
    rules = {
      budget {
        "Global bytes moved by the busiest thread",
        measure = function(run) return run:most("busiest_thread_bytes") end,
        at_most = 128,
        advice = "Load one payment in each thread, and let the threads build on each other's sums.",
      },
      budget {
        "Shared-memory reads for each payment",
        measure = function(run, input) return run:total("shared_loads") / #input.payments, run.launches[1] end,
        at_most = 28,
        advice = "Double the reach in every step, so that eight steps cover a row.",
      },
      busy_lanes(16, "One thread should not add up the whole block while the others wait."),
      many_blocks(4),
    },
    hints = {
      "What values does `reach` take for 256 cells? Which threads have nothing that far to their left?",
      "Read `sums[t - reach]` into a variable, or 0 if `t < reach`. No cell may change until all have read.",
      "For `reach` = 1, 2, 4 and so on below `BLOCK`: read, barrier, `sums[t] += left`, barrier. Guard only the "
        .. "global load and store with `t < days`.",
    },
    explanation = [[
      After the step with reach `r`, a cell holds the sum of the `2r` inputs
      that end at it. The first barrier protects the old values until all have
      read them, and the second publishes the new ones. Two arrays, read and
      written in turn, would need only one barrier a step.
    ]],
    right = { "two_buffers", "up_and_down" },
    wrong = {
      one_barrier = { "race", edit { "__syncthreads(); // all have read", "" } },
      misses_first_day = {
        "wrong-result", edit { "t >= reach", "t > reach" },
        ask = "Thread `reach` should add the cell of thread 0. Does your test let it?",
      },
      each_adds_its_own = "rule",
      thread_0_scans_all = {
        "rule",
        edit { "reach = 1;", "reach = BLOCK;" },
        edit { "if (t < days)", [[
          for (int k = 1; t == 0 && k < days; k++) sums[k] += sums[k - 1];
          __syncthreads();
          if (t < days)]] },
      },
    },
  },
  page [[
    This is the Hillis-Steele scan. It makes about 1800 additions where a loop
    makes 255, but in 8 steps and not 255. Doing more work to have a shorter
    chain of waiting is a common bargain on a GPU.
  ]],
  glossary = { scan = "All the running totals of an array. Also called a prefix sum." },
}
