local function draw_spills(values)
  local need, bound = values["registers needed"], values["largest block"]
  local allowed = 512 // ceil_div(bound, 256)
  local kept = math.min(need, allowed)
  return {
    ("A block of %d threads puts up to %d of its wavefronts on one SIMD."):format(bound, ceil_div(bound, 256)),
    ("So a thread may have %d registers."):format(allowed),
    "",
    ("█"):rep(kept // 8) .. ("·"):rep((allowed - kept) // 8) .. ("▒"):rep((need - kept) // 8),
    "",
    ("█ %d in registers    ▒ %d spilled    · not needed"):format(kept, need - kept),
    ("wavefronts that the registers allow on a SIMD: %d"):format(math.min(8, 512 // kept)),
  }
end

return lesson {
  title = "Spills, launch bounds and unrolling",
  page [[
    More work for each thread takes more registers. What does not get one goes
    to **scratch**, the local memory of chapter 4, which is as far away as global
    memory. The source does not show it, but the profile gives a kernel's bytes
    of scratch. There are two usual causes.

    **An index that is known only at run time.** Registers have no addresses. An
    array can live in them if the compiler knows which element each access
    means. It does know, once it has **unrolled** the loop: written out its body
    once for each turn.

    ```cpp
    #pragma unroll                     // becomes:  sum += v[0];
    for (int k = 0; k < 3; k++)        //           sum += v[1];
        sum += v[k];                   //           sum += v[2];
    ```

    To unroll a loop fully, its count must be a constant. A kernel's parameter
    is not one, even if every launch passes the same number. Short loops are
    unrolled unasked, and `#pragma unroll` asks for it with longer ones. One
    loop that is left rolled can keep the whole array in scratch.
  ]],
  page [[
    **Too many values.** A `float` takes one register and a `double` two. When
    they run out, the compiler **spills**: it stores values to scratch, and loads
    them back when they are needed.

    The limit comes from the block size. The compiler does not look at your
    launch, so it prepares for the largest block, of 1024 threads:

    ```text
    largest block   wavefronts on each SIMD   registers for a thread
        1024                  4                  512 / 4 = 128
         512                  2                  512 / 2 = 256
         256                  1                  512 / 1 = 512
    ```

    Promise smaller blocks, and it may use more:

    ```cpp
    __global__ void __launch_bounds__(256) kernel(...)
    ```

    Name the block size that you really use: a launch with a larger one is an
    error. Addresses and partial results need registers too. And do not plan
    on more than 256 registers, since ordinary arithmetic reaches only that many.
  ]],
  figure {
    caption = "Lower the bound until nothing spills. What happens to the occupancy?",
    knobs = {
      { "registers needed", 176, from = 32, to = 256, step = 16 },
      { "largest block", 1024, values = { 256, 512, 1024 } },
    },
    draw = draw_spills,
  },
  question(function(random)
    local count = random:int(70, 110)
    return {
      ask = ("A thread holds %d doubles at once, in a kernel with no `__launch_bounds__`. By how many registers do "
        .. "they alone exceed its limit?"):format(count),
      answer = 2 * count - 128,
      wrong = { [0] = "A double takes two registers, and the limit is 128.", [2 * count] = "128 of those do fit." },
    }
  end),
  exercise {
    id = "spilled_rods",
    title = "Find the bugs: an array in scratch",
    task = [[
      Each thread loads the 68 temperatures of a rod, takes many steps, and
      stores them. The results are right. The author believes that `cell` is in
      registers all that time, but it is not, for two reasons. Mend both, so that
      the kernel needs no scratch.
    ]],
    entry = "void spilled_rods(double *heat, int rods, int steps)",
    sizes = { small { 5, 3 }, small { 1, 1 }, small { 259, 2 }, large { 3301, 12 } },
    timed = true,
    case = function(size, random)
      local rods, steps, cells = size[1], size[2], 68
      -- The steps are linear, so taking them on the identity gives the matrix that takes them on every rod.
      local all_steps = array("double", cells * cells, function(i) return i % (cells + 1) == 0 and 1 or 0 end)
      for _ = 1, steps do
        local old = all_steps
        all_steps = old:map(function(v, i)
          return (i < cells or i >= #old - cells) and v or 0.5 * v + 0.25 * (old[i - cells] + old[i + cells])
        end)
      end
      local heat = random:doubles(cells * rods)
      return { heat = matrix(heat, rods), rods = rods, steps = steps },
        { heat = expect { all_steps:times(heat, cells), columns = rods } }
    end,
    rules = {
      budget { "Bytes of scratch for a thread", at_most = 0,
        measure = function(run) return run:most("scratch_bytes") end,
        advice = "Can every loop over `cell` be unrolled? Does the compiler know how small the blocks really are?" },
      budget { "Bytes of shared memory in a block", at_most = 0, advice = "Keep the rod in registers.",
        measure = function(run) return run:most("shared_bytes") end },
      few_reads("heat", 2, "Load each rod once, and take all the steps before you store it."),
      many_blocks(3),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "When the kernel is compiled, is it known how many turns the loops over `k` take?",
      "Use the constant `CELLS` in all three loops over `k`, and unroll them. Then count the registers of 68 doubles.",
      "Put `#pragma unroll` before each of those loops, and `__launch_bounds__(BLOCK)` before the kernel's name.",
    },
    explanation = [[
      With constant counts the loops unroll, and `cell` becomes 68 separate
      variables. Those take 136 registers, more than the 128 that a block of 1024
      allows. The bound lifts that limit. The occupancy falls, and yet the kernel
      is faster, because its steps no longer touch memory at all.
    ]],
    right = {
      smaller_blocks = { edit { "BLOCK = 256", "BLOCK = 64" }, edit { "bounds__(BLOCK)", "bounds__(128)" } },
    },
    wrong = {
      only_unrolled = { "rule", edit { "__launch_bounds__(BLOCK)", "" },
        ask = "How many registers do 68 doubles take, and for what block size is the compiler preparing?" },
      only_bounded = { "rule", from = "template", edit { "void spread", "void __launch_bounds__(BLOCK) spread" },
        ask = "There are registers enough. Can the compiler tell which of them `cell[k]` is?" },
      promise_broken = { "invalid-launch", edit { "bounds__(BLOCK)", "bounds__(128)" },
        ask = "What block size did you promise, and what do you launch?" },
    },
  },
  page [[
    Do not unroll everything. Long code takes longer to compile and to fetch,
    and it can need more registers. `#pragma unroll 1` keeps a loop rolled.

    When the count varies but has only a few values, make it a template
    parameter, as in `template <int CELLS>`. Each version then has a constant.
  ]],
  glossary = {
    spill = "A value that the compiler keeps in scratch memory, because the registers have run out.",
    unrolling = "Writing out the body of a loop several times, or once for each turn.",
  },
  reference = {
    { "__launch_bounds__(threads)", "Promises a kernel's largest block, so that a thread may get more registers." },
    { "#pragma unroll", "Unrolls the next loop fully. With a number after it, that many turns at a time." },
  },
}
