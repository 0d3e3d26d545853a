return lesson {
  title = "Where a variable lives",
  teaches = { "restrict-alias" },
  page [[
    A GPU has several kinds of memory. They differ in who can see them, how
    long they last, and how far away they are.

    ```text
    ┌─ a compute unit ─────────────────────────┐
    │ ┌─ a block ────────────────────────────┐ │
    │ │  thread      thread      thread      │ │
    │ │ [registers] [registers] [registers]  │ │   at hand
    │ │ [          shared memory          ]  │ │   tens of cycles
    │ └──────────────────────────────────────┘ │
    └───────────────── caches ─────────────────┘
     [ global memory    constant    local     ]    hundreds of cycles
    ```

    | Kind | You write | Seen by | Lasts for |
    | --- | --- | --- | --- |
    | registers | `float sum;` | one thread | the thread |
    | local | `float a[500];` | one thread | the thread |
    | shared | `__shared__` | one block | the block |
    | constant | `__constant__` | all, to read | the program |
    | global | `hipMalloc` | all | until it is freed |

    Plain variables are kept in **registers**, which cost nothing to use. But a
    thread has few, and they have no addresses. So a large array, or one whose
    index is only known at run time, may go to **local memory** (AMD says
    *scratch*). That is local in who sees it, and as far away as global memory.
  ]],
  choice {
    ask = "A kernel declares `int counts[1000];` and indexes it with values that it reads. What is `counts`?",
    answer = "A separate array for each thread, in slow memory",
    wrong = {
      ["A separate array for each thread, in registers"] = "It is too large, and its indices are not known in advance.",
      ["One array for each block"] = "Only `__shared__` makes threads share a variable.",
      ["One array for the whole grid"] = "Each thread runs the function, and gets its own variables.",
    },
    explanation = "With a million threads, that innocent line stands for 4 GB of writing, just to clear it.",
  },
  page [[
    Will the compiler not keep a value in a register for you? Often it may not:

    ```cpp
    for (int k = 0; k < m; k++)
        total[i] += x[k];            // a store on every turn
    ```

    For all it knows, `total` and `x` overlap, and the next `x[k]` is the very
    element just changed. So it must write to global memory each time. You know
    better, and a local variable says so.
  ]],
  exercise {
    id = "in_registers",
    title = "Keep it in a register",
    task = [[
      Each of `n` sensors has a `level`, which follows its readings smoothly.
      The kernel takes in `steps` new readings for each, and is correct. But it
      goes to global memory for the level on every step. Get the same result
      within the budget.
    ]],
    entry = "void follow(const float *readings, float *level, int n, int steps)",
    sizes = { { 300, 5 }, { 1, 1 }, { 9001, 37 } },
    case = function(size, random)
      local n, steps = size[1], size[2]
      local readings, level = random:floats(n * steps), random:floats(n)
      return { readings = readings, level = level, n = n, steps = steps }, {
        level = level:map(function(value, i)
          for step = 0, steps - 1 do
            value = 0.9 * value + 0.1 * readings[step * n + i]
          end
          return value
        end),
      }
    end,
    rules = {
      budget { "Writes to global memory for each sensor", at_most = 2,
        measure = function(run, input) return run:total("store_bytes") / (4 * input.n) end,
        advice = "Only the last value of the level has to reach global memory." },
    },
    template_fails = "rule",
    hints = {
      "Who looks at `level[i]` between one step and the next?",
      "Read it once before the loop, and write it once after.",
      "Start with `float value = level[i];`, update `value` in the loop, and end with `level[i] = value;`.",
    },
    explanation = [[
      For 37 steps there is now one write in place of 37. Each reading is still
      fetched once, which no rewriting can avoid.

      Marking both pointers `__restrict__` works too. It promises the compiler
      that they do not overlap, and it then makes this change itself.
    ]],
    right = {
      no_overlap_promised = { from = "template",
        edit { "smooth(const float *readings, float *level",
          "smooth(const float *__restrict__ readings, float *__restrict__ level" } },
    },
    wrong = {
      starts_from_zero = {
        "wrong-result", edit { "float value = level[i];", "float value = 0;" },
        ask = "The variable stands in for an element of the array. What should it hold before the loop?",
      },
      stored_in_the_loop = { "rule", edit { "value = 0.9f", "level[i] = value = 0.9f" } },
    },
  },
  page [[
    Nothing in the compiler checks the promise that `__restrict__` makes. Pass
    one buffer as both input and output, and it may move a read past the write
    that should have come first. The simulator warns of that. A kernel that is
    meant to work in place must do without the word.

    Read once, work in registers, write once. The rest of this chapter applies
    the same thought to data that *several* threads need.
  ]],
  glossary = {
    ["global memory"] = "The GPU's main memory, which every thread can reach. `hipMalloc` allocates it.",
    ["local memory"] = "A thread's private part of the GPU's main memory, for what does not fit in registers. "
      .. "AMD calls it scratch.",
    register = "The fastest storage, private to a thread. The compiler keeps plain variables there.",
  },
  reference = { { "float *__restrict__ p", "Promises that what `p` points to is reached through no other pointer." } },
}
