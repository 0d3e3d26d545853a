return lesson {
  title = "Atomic operations",
  teaches = { "fill-value" },
  page [[
    So far each thread has had an output of its own. Now let many threads
    count into one cell. `*count += 1` looks like one step, but it is three:
    read, add, write. Other threads can get in between.

    ```text
    thread A   read 7 ──── add ──── write 8
    thread B       read 7 ──── add ──── write 8     two counted, one kept
    ```

    This is a race, and a barrier cannot mend it: the threads want to do the
    *same* thing, so there is no "before" and "after" to separate. An
    **atomic operation** does all three steps with nothing in between:

    ```cpp
    atomicAdd(count, 1);          // takes the cell's address
    atomicMax(&best[0], value);   // best[0] = max(best[0], value)
    ```

    There are also `atomicMin`, `atomicSub`, `atomicAnd`, `atomicOr` and
    `atomicExch`. They work on integers in global or shared memory, and
    `atomicAdd` also on `float` and `double`. Each returns the value that the
    cell had *before*. Threads take their turns in no particular order.
  ]],
  question(function(random)
    local start, threads = random:int(3, 40), 64 * random:int(2, 5)
    return {
      ask = ("A cell holds %d. Each of %d threads calls `atomicAdd(cell, 1)`. What is the largest value that any "
        .. "call returns?"):format(start, threads),
      answer = start + threads - 1,
      wrong = { [start + threads] = "The cell ends with that. A call returns what was there before it." },
      explanation = "Every thread gets a different number, like a ticket in a queue.",
    }
  end),
  page [[
    An atomic *updates* a cell, so the cell needs a starting value, and
    `hipMalloc` gives it none. Use the **identity** of the operation, the
    value that changes no result: 0 for a sum, `INT_MIN` for a maximum.

    `hipMemset(pointer, 0, bytes)` clears device memory. It sets every *byte*
    to the lowest byte of the value. So 0 and -1 arrive whole, but 1 makes each
    `int` 0x01010101, and `INT_MIN` makes it 0. The simulator warns of a **fill
    value** that is not a byte. For any other starting value, copy a host
    variable with `hipMemcpy`.
  ]],
  exercise {
    id = "frost_report",
    title = "A frost report",
    task = [[
      Count the readings that are below zero into `*frosts`, and put the
      highest reading into `*highest`. Some stations never thaw.
    ]],
    entry = "void frost_report(const int *readings, int n, int *frosts, int *highest)",
    sizes = { 1000, 1, 257, 300007 },
    case = function(n, random)
      local readings = random:ints(n, -400, n <= 257 and -5 or 100)
      readings[random:int(0, n - 1)] = n <= 257 and -random:int(2, 4) or random:int(101, 300)
      local frosts = #readings:filter(function(v) return v < 0 end)
      return { readings = readings, n = n }, { frosts = { frosts }, highest = { (readings:max()) } }
    end,
    rules = { many_blocks(4) },
    hints = {
      "Which two cells do many threads change? What does each hold before the first of them arrives?",
      "If every reading is negative, a maximum that starts at 0 stays at 0.",
      "Under the guard, use `atomicAdd(frosts, 1)` and `atomicMax(highest, readings[i])`. On the host, clear "
        .. "`d_frosts`, and copy an `int` that holds `INT_MIN` to `d_highest`.",
    },
    explanation = [[
      Neither a count nor a maximum depends on the order of its updates, so
      it is enough that no update is lost. `if (v > *highest) *highest = v`
      would lose some: the test can be out of date by the time of the store.
    ]],
    right = { "own_share" },
    wrong = {
      plain_increment = { "race", edit { "atomicAdd(frosts, 1);", "*frosts += 1;" } },
      never_cleared = {
        "uninitialized", "wrong-result", edit { "hipMemset(d_frosts, 0, sizeof(int));", "" },
        ask = "What is in a counter just after `hipMalloc`, before any thread has added to it?",
      },
      starts_at_zero = {
        "wrong-result", edit { "= INT_MIN", "= 0" },
        ask = "If every reading is below zero, what does a maximum that starts at 0 end as?",
      },
    },
  },
  page [[
    Updates of one cell happen one after another, however many lanes the GPU
    has. That queue is called **contention**. The rest of this chapter is
    about keeping it short.
  ]],
  glossary = {
    ["atomic operation"] = "A read, change and write of one cell that no other thread can come between.",
    contention = "Threads waiting their turn to update the same cell.",
    identity = "The value that leaves an operation's result unchanged: 0 for a sum, `INT_MAX` for a minimum.",
  },
  reference = {
    { "atomicAdd(&cell, value)", "Adds without a race, and returns the old value." },
    { "atomicMin(&cell, value), atomicMax", "Lower or raise a cell without a race." },
  },
}
