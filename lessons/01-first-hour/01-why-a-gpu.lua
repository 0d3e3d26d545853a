return lesson {
  title = "Why a GPU?",
  page [[
    Here is a loop that you could have written yesterday:

    ```cpp
    for (int i = 0; i < n; i++)
        c[i] = a[i] + b[i];
    ```

    No turn of it needs the result of another. The turns run one after the
    next only because a CPU core does one thing after the next. With a
    million helpers you would hand each a single `i`.

    A GPU is built for work of that shape. A CPU spends most of its silicon
    on caches and on guessing what comes next, so that *one* stream of
    instructions never has to wait. A GPU spends it on arithmetic units. Each
    is slow and often waits, but there are thousands.

    ```text
     CPU: finish one task soon          GPU: finish many tasks a second
    ┌──────────┬──────────┐            ┌───────────────────────────────┐
    │   core   │   core   │            │ █ █ █ █ █ █ █ █ █ █ █ █ █ █ █ │
    ├──────────┴──────────┤            │ █ █ █ █ █ █ █ █ █ █ █ █ █ █ █ │
    │ caches, prediction, │            │ █ █ █ █ █ █ █ █ █ █ █ █ █ █ █ │
    │ reordering          │            │ █ █ █ █ █ █ █ █ █ █ █ █ █ █ █ │
    └─────────────────────┘            └───────────────────────────────┘
    ```

    GPUs began by colouring pixels, which are independent in just this way.
    So are the cells of a weather model and the sums in a neural network.
  ]],
  choice {
    ask = "Which loop could give each `i` to a different helper, all working at once?",
    answer = "`y[i] = x[i - 1] + x[i + 1];`",
    wrong = {
      ["`x[i] = x[i - 1] * 2;`"] = "Turn `i` reads what turn `i - 1` writes, so it has to wait for it.",
      ["`total = total + x[i];`"] = "Every turn changes the same variable. It can be done, with tools from chapter 5, "
        .. "but not by simply handing out the turns.",
    },
    explanation = "Many helpers may *read* the same element. Trouble starts only when one writes what another uses.",
  },
  page [[
    The GPU of this course is AMD's Instinct **MI210**.

    | Part | MI210 |
    | --- | --- |
    | Compute units (CUs), its nearest thing to cores | 104 |
    | Lanes, each doing one thread's arithmetic | 64 a CU, 6656 in all |
    | Memory of its own | 64 GB |
    | Memory bandwidth | 1.6 TB/s |
    | Architecture, as the compiler names it | `gfx90a` (CDNA 2) |

    You program it in **HIP**: C++ with a few additions, close enough to
    NVIDIA's CUDA that one source can serve both makers. A little C is all
    the C++ that you need.

    You do not need the card. Your code is compiled for it by the real
    compiler, `hipcc`, and by default the machine code then runs on a
    simulated MI210. That is far slower than the real one, but it watches
    every access and tells you which thread went wrong, on which line.
  ]],
  question(function(random)
    local gigabytes = 8 * random:int(2, 7)
    return {
      ask = ("At 1.6 TB/s, which is 1600 GB/s, how many **milliseconds** does the MI210 need to read %d GB once?")
        :format(gigabytes),
      answer = gigabytes * 5 // 8,
      wrong = { [gigabytes / 1600] = "That is the time in seconds." },
      explanation = "Simple loops do so little with each number that this, the speed of memory, sets their pace.",
    }
  end),
  page [[
    A GPU does not make a step faster. It makes *many independent steps*
    faster. The rest of this chapter turns that into a recipe: take a loop
    whose turns are independent, remove the loop, and start one thread for
    each turn.
  ]],
  glossary = {
    ["compute unit"] = "One of the GPU's processors, CU for short. The MI210 has 104, each with 64 lanes.",
    ["gfx90a"] = "The compiler's name for the instruction set of the MI200 series, which the MI210 belongs to.",
    HIP = "AMD's C++ dialect and runtime for GPUs. It mirrors CUDA, and the same source can be built for NVIDIA GPUs.",
    lane = "The hardware that does the arithmetic of one thread.",
  },
}
