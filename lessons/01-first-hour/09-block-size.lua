local function draw_block(values)
  local size, n = values["block size"], values.n
  local waves, cells = ceil_div(size, 64), {}
  for wave = 0, waves - 1 do
    local used = math.min(64, size - 64 * wave)
    cells[#cells + 1] = used == 64 and "███" or used > 32 and "██▒" or "█▒▒"
  end
  local blocks = ceil_div(n, size)
  return {
    "one block, a wavefront at a time:",
    table.concat(cells, " "),
    "",
    ("lanes with a thread   %d of %d (%d%%)"):format(size, 64 * waves, 100 * size // (64 * waves)),
    ("blocks in the grid    %d"):format(blocks),
    ("CUs that get a block  at most %d of 104"):format(math.min(blocks, 104)),
  }
end

return lesson {
  title = "Choose a block size",
  teaches = { "invalid-launch" },
  page [[
    Why 256? A right kernel gives the same answer with any block size, so the
    choice is about speed. Three facts about the MI210 narrow it.

    **A block has at most 1024 threads.** Ask for more, or for no blocks at
    all, and the kernel does not run. The program carries on regardless; the
    checks call it an **invalid launch**.

    **Threads run in groups of 64**, called **wavefronts**. A block is cut
    into whole wavefronts, and lanes left over in the last one sit idle.

    ```text
    a block of 128  ████████████████ ████████████████   128 of 128 lanes
    a block of 80   ████████████████ ████▒▒▒▒▒▒▒▒▒▒▒▒    80 of 128 lanes
    ```

    **A block stays on one compute unit.** There are 104, so a grid of a few
    big blocks leaves most of the GPU with nothing to do.
  ]],
  figure {
    caption = "Which sizes waste lanes? With a small `n`, which leave compute units empty?",
    knobs = {
      { "block size", 100, values = { 1, 32, 64, 65, 100, 128, 200, 256, 512, 1000, 1024 } },
      { "n", 10000, values = { 1000, 10000, 100000, 1000000 } },
    },
    draw = draw_block,
  },
  question(function(random)
    local size = 64 * random:int(1, 6) + random:int(2, 30)
    return {
      ask = ("How many lanes sit idle in a block of %d threads?"):format(size),
      answer = -size % 64,
      wrong = {
        [size % 64] = "That many lanes of the last wavefront are *busy*.",
        [-size % 32] = "Groups of 32 are NVIDIA's. The MI210's wavefronts have 64 lanes.",
      },
      explanation = ("It takes %d wavefronts, which is %d lanes."):format(ceil_div(size, 64), ceil_div(size, 64) * 64),
    }
  end),
  page [[
    So take a multiple of 64, from 64 to 1024, and measure. To try sizes
    without editing, make the size a macro with a default:

    ```cpp
    #ifndef BLOCK_SIZE
    #define BLOCK_SIZE 256
    #endif
    ```

    The compiler's `-D` option then sets it from outside:

    ```sh
    hipcc --offload-arch=gfx90a -DBLOCK_SIZE=64 block_size.cpp
    ```
  ]],
  exercise {
    id = "block_size",
    title = "Any block size",
    task = [[
      This program evaluates a polynomial correctly, but 256 is written into
      it in several places. Make it follow `BLOCK_SIZE`.

      The check builds it five times, with `-DBLOCK_SIZE=` 64, 128, 256, 512
      and 1024. It then draws the time of each: measured on a real GPU, and
      estimated on the simulator.
    ]],
    entry = "void polynomial(const float *x, float *y, int n)",
    sizes = { 1025, 1, 300007 },
    case = function(n, random)
      local x = random:floats(n, -2, 2)
      return { x = x, n = n }, { y = x:map(function(v) return (3 * v - 2) * v + 1 end) }
    end,
    variants = { BLOCK_SIZE = { 64, 128, 256, 512, 1024 } },
    compare_times = true,
    rules = {
      rule {
        "Every launch must have blocks of BLOCK_SIZE threads.",
        check = function(run)
          for _, launch in ipairs(run.launches) do
            local size = launch.block[1] * launch.block[2] * launch.block[3]
            if size ~= run.variant then
              return false, ("With -DBLOCK_SIZE=%s they had %d."):format(run.variant, size), launch
            end
          end
          return true
        end,
      },
      many_blocks(4),
    },
    template_fails = "rule",
    hints = {
      "Where does the program assume 256? One of the places is spelt 255.",
      "The kernel needs no macro: a built-in variable holds the size of its block.",
      "Use `blockDim.x` in the kernel, and `BLOCK_SIZE` both in the number of blocks and in the launch. Put the "
        .. "default between `#ifndef BLOCK_SIZE` and `#endif`.",
    },
    explanation = [[
      The size now has one source. The grid is worked out from it and the
      kernel asks `blockDim.x`, so they cannot disagree. Without the `#ifndef`,
      the file's own `#define` would replace the one from the command line.
    ]],
    right = { macro_in_kernel = edit { "blockIdx.x * blockDim.x", "BLOCK_SIZE * blockIdx.x" } },
    wrong = {
      grid_for_256 = {
        "wrong-result", edit { "(n + BLOCK_SIZE - 1) / BLOCK_SIZE", "(n + 255) / 256" },
        ask = "If a block has only 64 threads, does your grid still cover all `n` elements?",
      },
      default_always_wins = { "rule", edit { "#ifndef BLOCK_SIZE", "#undef BLOCK_SIZE\n#if 1" } },
    },
  },
  page [[
    The results were the same all five times, but the times were not. An MI210
    starts only about 400 blocks in a microsecond. Each of these threads does so
    little that small blocks end faster than new ones can start. From 256 up the
    times are close, because memory sets the pace. The block size matters in
    other ways once the threads of a block work together, from chapter 4 on.
    Until then, 256 is fine.
  ]],
  glossary = {
    rule = "A stated condition on how an answer runs, judged from what it did and never from its text.",
    wavefront = "64 threads of a block that execute each instruction together. NVIDIA's *warp* has 32.",
  },
  reference = { { "hipcc -DNAME=VALUE", "Defines a macro from the command line." } },
}
