local function draw_cover(values, width)
  local n, size = values.n, values["block size"]
  local function strip(name, blocks)
    local cells = {}
    for i = 0, math.min(math.max(n, blocks * size), width - 28) - 1 do
      local cell = i >= blocks * size and "·" or i >= n and "▒" or "█"
      cells[#cells + 1] = (i > 0 and i % size == 0 and " " or "") .. cell
    end
    return ("%-13s %s"):format(name, table.concat(cells))
  end
  local down, up = n // size, ceil_div(n, size)
  return {
    strip("rounded down", down),
    ("              blocks: %d   elements with no thread: %d"):format(down, n - down * size),
    "",
    strip("rounded up", up),
    ("              blocks: %d   spare threads: %d"):format(up, up * size - n),
    "",
    "█ a thread with an element   ▒ a spare thread   · no thread",
  }
end

return lesson {
  title = "Round up, then guard",
  teaches = { "out-of-bounds" },
  page [[
    You choose the size of a block; 256 is a good habit. The data chooses
    `n`, and it is rarely a multiple of 256. So how many blocks?

    In C, `n / 256` rounds *down*. For 1000 elements it gives 3 blocks, which
    is 768 threads, and the last 232 elements are never touched. Round up:

    ```cpp
    int blocks = (n + 256 - 1) / 256;
    ```

    Adding one less than a block carries any remainder over to the next whole
    number, and leaves an exact multiple where it was.

    ```text
    elements  ├───────────────── 1000 ──────────────────┤
    threads   ├── 256 ───┼── 256 ───┼── 256 ───┼── 256 ───┤
                                                        └─┘ 24 spare
    ```
  ]],
  question(function(random)
    local n = 256 * random:int(2, 20) + random:int(1, 255)
    return {
      ask = ("How many blocks of 256 threads cover %d elements?"):format(n),
      answer = ceil_div(n, 256),
      wrong = {
        [n // 256] = ("That leaves the last %d elements without a thread."):format(n % 256),
        [ceil_div(n, 256) * 256] = "That is the number of threads. How many blocks do they make?",
      },
      explanation = ("The last block has only %d elements to work on."):format(n % 256),
    }
  end),
  page [[
    Now there are too many threads. The spare ones run the kernel like all
    the others, with `i` from 1000 to 1023, and those elements do not exist.
    Give the kernel `n`, and let each thread ask whether it has work:

    ```cpp
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = ...;
    ```

    This `if` is the **guard**. It is the `i < n` of the old `for` loop, and
    it must come before *every* use of `i` as an index, reads included.

    A real GPU seldom complains when the guard is missing. The stray writes
    land in padding, or in another array, and the program seems to work
    until the day that it does not. The simulator reports the first one as
    **out of bounds**.
  ]],
  figure {
    caption = "Small blocks, so that every thread shows. For which `n` do the two agree?",
    knobs = { { "n", 21, from = 1, to = 40 }, { "block size", 8, values = { 4, 8, 16 } } },
    draw = draw_cover,
  },
  exercise {
    id = "ramp",
    title = "A ramp of any length",
    task = [[
      Fill `out` with `n` evenly spaced values: `out[i] = start + i * step`.
      Write the kernel's body, and work out the number of blocks.

      Try it once without the guard, to see what that finding looks like.
    ]],
    entry = "void ramp(double *out, double start, double step, int n)",
    sizes = { 1000, 1, 255, 256, 257, 300007 },
    case = function(n, random)
      local start, step = random:double(-5, 5), random:double(0.1, 2)
      return { start = start, step = step, n = n },
        { out = array("double", n, function(i) return start + i * step end) }
    end,
    rules = { many_blocks(4) },
    hints = {
      "If `n` is 1, how many blocks do you need, and how many of their threads have work?",
      "Integer division rounds down. What can you add to `n` first so that any remainder makes one more block?",
      "Use `(n + threads - 1) / threads` blocks, and put the store under `if (i < n)`.",
    },
    explanation = [[
      The two halves belong together. Rounding up makes sure that every
      element has a thread, and the guard makes sure that every working thread
      has an element. The spare threads, at most 255, cost next to nothing.
    ]],
    right = {
      early_return = {
        edit { "if (i < n)", "if (i >= n) return;" },
        edit { "(n + threads - 1) / threads", "n / threads + (n % threads != 0)" },
      },
    },
    wrong = {
      no_guard = { "out-of-bounds", edit { "if (i < n)", "" } },
      guard_off_by_one = { "out-of-bounds", edit { "i < n", "i <= n" } },
      rounded_down = {
        "wrong-result", "invalid-launch", edit { "(n + threads - 1) / threads", "n / threads" },
        ask = "With 1000 elements and blocks of 256, how many blocks does your division give, and how many threads "
          .. "is that?",
      },
      one_block = {
        "rule",
        edit { "if (i < n)", "for (; i < n; i += blockDim.x)" },
        edit { "<<<blocks, threads>>>", "<<<1, threads>>>" },
      },
    },
  },
  page [[
    Both mistakes vanish when `n` is a multiple of the block size. That is
    why a test with 1024 elements proves little, and why the checks here use
    sizes such as 1, 257 and 300007. Choose your own tests the same way.
  ]],
  glossary = { guard = "The test `if (i < n)`, which keeps the spare threads of a rounded-up grid away from memory." },
  reference = { { "(n + threads - 1) / threads", "The number of blocks that cover `n` elements." } },
}
