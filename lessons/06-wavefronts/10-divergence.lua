local function draw_paths(values)
  local run, lines, passes = values["run length"], {}, 0
  for wave = 0, 1 do
    for side, name in ipairs { "if", "else" } do
      local cells, active = {}, false
      for lane = 0, 63 do
        local takes = (64 * wave + lane) // run % 2 == side - 1
        cells[lane + 1], active = takes and "█" or "·", active or takes
      end
      passes = passes + (active and 1 or 0)
      lines[#lines + 1] = ("w%d %-5s %s"):format(wave, name, active and table.concat(cells) or "skipped")
    end
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("%d passes for 2 wavefronts      █ working   · switched off"):format(passes)
  return lines
end

return lesson {
  title = "Divergence",
  page [[
    The MI210 does not run threads one by one. It cuts a block into wavefronts
    of 64 consecutive threads, and gives each *wavefront* one instruction at a
    time. A thread's place in its wavefront is its **lane**:

    ```cpp
    int lane = threadIdx.x % warpSize;    // warpSize is built in: 64 here
    ```

    So what happens at an `if` on which the lanes disagree? The wavefront runs
    both sides, one after the other, and switches off the lanes that a side
    does not concern. This is **divergence**.

    ```text
    lane                   0 1 2 3 4 5 6 7
    if (i % 2 == 0)        █ █ █ █ █ █ █ █
        square_root()      █ · █ · █ · █ ·      half are idle
    else cube_root()       · █ · █ · █ · █      then the other half
    ```

    The results are right, and the time is that of both sides together. A loop
    likewise runs until its slowest lane is done. But a side that *no* lane
    takes is skipped, so different wavefronts can part ways for free.
  ]],
  figure {
    caption = "Threads take `if` and `else` in alternating runs. Which run lengths cost nothing?",
    knobs = { { "run length", 1, values = { 1, 2, 8, 32, 48, 64, 96, 128 } } },
    draw = draw_paths,
  },
  question(function(random)
    local n = 64 * random:int(5, 40) + random:int(1, 63)
    return {
      ask = ("A launch has %d threads, and a guard `i < %d`. How many wavefronts diverge at it?"):format(
        ceil_div(n, 256) * 256, n),
      answer = 1,
      wrong = { [0] = "The boundary is not a multiple of 64, so it falls inside a wavefront." },
      explanation = "In all the others the lanes agree. That is why a guard is cheap.",
    }
  end),
  exercise {
    id = "two_roots",
    title = "Keep the lanes together",
    task = [[
      Elements with an even index get a square root, and the others a cube
      root. The template is right, but half its lanes idle. Change which thread
      takes which element, and leave the two root functions as they are.

      The second budget is there to stop a thread from working out both roots.
      It is so high because a GPU makes each division from many operations.
    ]],
    entry = "void two_roots(float *x, int n, int steps)",
    sizes = { 301, 1, 2, 256, 30011 },
    case = function(n, random)
      local x = random:floats(n, 1, 50)
      return { x = x, n = n, steps = 16 }, { x = x:map(function(v, i) return v ^ (1 / (2 + i % 2)) end) }
    end,
    rules = {
      busy_lanes(52, "Neighbouring threads should take the same kind of root."),
      budget {
        "Floating-point operations for each element and step",
        measure = function(run, input)
          return run:total("flops32", "flops64") / (input.n * input.steps), run.launches[1]
        end,
        at_most = 36,
        advice = "Working out both roots and throwing one away keeps lanes busy, but saves nothing.",
      },
    },
    template_fails = "rule",
    hints = {
      "Nothing says that thread `i` must take element `i`. Which elements could 64 neighbours take, and all agree?",
      "Give the even elements to the first half of the threads. Or give each thread one element of each kind.",
      "There are `evens = (n + 1) / 2` even ones. Thread `t` takes `2 * t` if `t < evens`, and otherwise "
        .. "`2 * (t - evens) + 1` if `t < n`.",
    },
    explanation = [[
      The branch is still there, but only the wavefronts at the boundary and at
      the end disagree about it. Every other runs one loop where it ran two.
    ]],
    right = { "one_pair_each" },
    wrong = {
      both_then_choose = "rule",
      evens_rounded_down = {
        "out-of-bounds", "wrong-result", edit { "(n + 1) / 2", "n / 2" },
        ask = "If `n` is 5, how many of the indices are even?",
      },
    },
  },
  page [[
    Do not fear every `if`. Divergence costs what the two sides cost, so it
    matters when they are long. Then arrange the work, or sort the data, so
    that neighbours do alike.
  ]],
  glossary = {
    divergence = "Lanes of one wavefront taking different paths, which it then runs one after the other.",
    warpSize = "In a kernel, the number of lanes in a wavefront: 64 on the MI210, 32 on NVIDIA GPUs.",
  },
}
