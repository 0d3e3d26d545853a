local function draw_flight(values)
  local batch, lines = values["loads at once"], {}
  local round = batch + 6
  for k = 0, 7 do
    lines[k + 1] = ("load %d  %s█······"):format(k, (" "):rep(k // batch * round + k % batch))
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("█ issued   · on its way      all eight take %d ticks"):format(8 // batch * round)
  return lines
end

return lesson {
  title = "Loads in flight",
  page [[
    A wavefront does not stop when it issues a load. It stops when it first
    *needs* the value. So it can have many loads **in flight**, and wait for them
    all at once. That hides latency even when there are few wavefronts.

    ```text
    one at a time                    in a batch
    load in[0], wait, store out[0]   load in[0], in[1], in[2], in[3]
    load in[1], wait, store out[1]   wait
    load in[2], wait, store out[2]   store out[0], out[1], out[2], out[3]
    load in[3], wait, store out[3]
    ```

    Unrolling alone gives the left side, written out. The compiler often may not
    move a load above a store, and sometimes does not when it may. So write the
    batch yourself. First load it all into a small array, and only then use it:

    ```cpp
    int i = 0;
    for (; i + BATCH <= n; i += BATCH) {
        float batch[BATCH];
        #pragma unroll
        for (int k = 0; k < BATCH; k++)
            batch[k] = in[(i + k) * stride];
        #pragma unroll
        for (int k = 0; k < BATCH; k++)
            out[(i + k) * stride] = f(batch[k]);
    }
    // then a plain loop, from i up to n, for what is left
    ```

    `BATCH` is a constant, such as 8 or 16, so the array lives in registers.
  ]],
  figure {
    caption = "One wavefront makes eight loads. A real wait is hundreds of cycles, far longer than drawn.",
    knobs = { { "loads at once", 1, values = { 1, 2, 4, 8 } } },
    draw = draw_flight,
  },
  question(function(random)
    local batch, batches = random:pick { 4, 8, 16 }, random:int(5, 12)
    return {
      ask = ("A thread makes %d loads, in batches of %d. A load takes 600 cycles, and issuing it takes next to none. "
        .. "For how many cycles does the thread wait?"):format(batch * batches, batch),
      answer = 600 * batches,
      wrong = {
        [600 * batch * batches] = "That is one at a time. The loads of a batch are on their way together.",
        [600] = "That is one batch. The next is issued only after it has been used.",
      },
    }
  end),
  exercise {
    id = "daily_balances",
    title = "Wait once for many loads",
    task = [[
      `change` and `balance` have `days` rows and `accounts` columns. Set each
      element of `balance` to the sum of that column of `change`, from row 0 up to
      and including its own row.

      The timed case has about 250 days and only 1500 accounts. A thread for each
      account is enough, if it does not wait for its loads one by one.
    ]],
    entry = "void daily_balances(const float *change, float *balance, int days, int accounts)",
    sizes = { { 37, 70 }, { 1, 1 }, { 3, 300 }, { 32, 5 }, { 257, 1501 } },
    timed = true,
    case = function(size, random)
      local days, accounts = size[1], size[2]
      local change = random:floats(days * accounts)
      local balance = change:as("double")
      for i = accounts, #balance - 1 do
        balance[i] = balance[i] + balance[i - accounts]
      end
      return { change = matrix(change, accounts), days = days, accounts = accounts },
        { balance = expect { balance, terms = days, columns = accounts } }
    end,
    rules = {
      time_budget { solution = 15, times = 3.5,
        advice = "Load 8 or 16 days before you store any. Neighbouring lanes should have neighbouring accounts." },
      checks_calls(),
    },
    hints = {
      "Each sum needs the one before it. Does each *load* need anything from the day before?",
      "Give each account a thread, with a local `sum`. Load 16 days into an array. Then add and store them in turn.",
      "Use the lesson's loops, with `sum += batch[k]` before each store. Day `d` is at `d * accounts + account`. "
        .. "End with a plain loop for the last `days % 16` days.",
    },
    explanation = [[
      The additions still form a chain, but each takes only a few cycles. It was
      the loads that took hundreds, and they do not depend on each other. For 257
      days, a thread now waits for 17 batches in place of 257 single loads.
    ]],
    right = { "clamped" },
    wrong = {
      one_at_a_time = { "rule", edit { "BATCH = 16", "BATCH = 1" },
        ask = "While a thread waits for one day's change, what else is on its way?" },
      only_unrolled = { "rule", ask = "In the unrolled loop, what stands between one load and the next?" },
      last_batch_too_long = { "out-of-bounds", edit { "day + BATCH <= days", "day < days" },
        ask = "With 37 days, which days does the third batch load?" },
      sum_starts_again = { "wrong-result", edit { "float batch[BATCH];", "float batch[BATCH], sum = 0;" },
        ask = "The first batch is right. What should the second one start from?" },
    },
  },
  page [[
    There are now two ways to hide a wait: more wavefronts, or more loads in
    flight in each. The second costs a register for each value on its way. It
    matters most when the job has too few threads for the first.
  ]],
}
