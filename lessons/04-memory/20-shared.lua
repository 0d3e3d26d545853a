local function draw_waves(values)
  local lag, barrier = values["delay of wavefront 1"], values.barrier == 1
  local function row(delay)
    local wait = barrier and lag - delay or 0
    return ("·"):rep(2 * delay) .. "write " .. ("░"):rep(2 * wait) .. (barrier and "│ " or "") .. "read all"
  end
  local early = not barrier and lag > 0
  return {
    "wavefront 0  " .. row(0),
    "wavefront 1  " .. row(lag),
    "",
    early and "Wavefront 0 reads cells that wavefront 1 has not written yet."
      or barrier and "Every write comes before every read, whatever the delay."
      or "Right, by luck.",
  }
end

return lesson {
  title = "Shared memory and the barrier",
  teaches = { "race" },
  page [[
    Each compute unit has 64 KiB of fast memory that you manage yourself: the
    **shared memory**, which AMD calls the LDS. A `__shared__` array exists once
    for each *block*. All its threads see the same one, and it starts out
    holding rubbish.

    When the threads of a block all need the same data, each can fetch one
    piece for everybody:

    ```cpp
    __shared__ float tile[256];
    tile[threadIdx.x] = in[i];        // 1. each writes its own cell
    __syncthreads();                  // 2. wait for all the others
    ... tile[j] ...                   // 3. each reads any cell
    ```

    ```text
    global   ··· 512 513 514 ... 767 ···    indexed by i
                  │   │   │       │
    tile          0   1   2  ... 255        indexed by threadIdx.x
    ```

    Step 2 is a **barrier**. No thread passes it until every thread of the
    block has reached it, and what they wrote before is then visible to all.

    Without it, a wavefront that is ahead reads cells that another has not yet
    written. Two threads use one place, one of them writes, and nothing orders
    them: that is a **race**. It may give the right answer a thousand times
    first. The simulator reports it whichever thread happened to win.
  ]],
  figure {
    caption = "You do not control the delay. Switch the barrier on.",
    knobs = { { "delay of wavefront 1", 4, from = 0, to = 12 }, { "barrier", 0, from = 0, to = 1 } },
    draw = draw_waves,
  },
  question(function(random)
    local blocks = random:int(3, 40)
    return {
      ask = ("A kernel with `__shared__ float tile[256];` is launched as `<<<%d, 256>>>`. How many such arrays are "
        .. "there over the whole launch?"):format(blocks),
      answer = blocks,
      wrong = {
        [1] = "It is shared within a block, not between blocks.",
        [256 * blocks] = "That would be so without `__shared__`.",
      },
      explanation = "So its index is `threadIdx.x`. The global `i` would run off its end from block 1 on.",
    }
  end),
  exercise {
    id = "heat_places",
    title = "Places in each heat",
    task = [[
      Runners race in heats of 256: the first 256 `times` are one heat, and so
      on. The last heat may be short. Set `place[i]` to 1 plus the number of
      runners *in the same heat* with a strictly smaller time.

      A block takes a heat. Spare threads have nothing to load or to count, but
      let them reach the barrier: guard the work, and do not return early.
    ]],
    entry = "void heat_places(const int *times, int *place, int n)",
    sizes = { 300, 1, 256, large(4099) },
    case = function(n, random)
      local times = random:ints(n, 1000, 2999)
      local place = array("int", n)
      for first = 0, n - 1, 256 do
        local sorted, place_of = times:slice(first, math.min(256, n - first)):sorted(), {}
        for k = #sorted - 1, 0, -1 do
          place_of[sorted[k]] = k + 1
        end
        for i = first, first + #sorted - 1 do
          place[i] = place_of[times[i]]
        end
      end
      return { times = times, n = n }, { place = place }
    end,
    rules = {
      budget { "Reads from global memory for each runner", at_most = 3,
        measure = function(run, input) return run:total("load_bytes") / (4 * input.n) end,
        advice = "Let each thread fetch one runner's time into shared memory. Inside the loop, use no global "
          .. "array: times[i] and place[i] can be fetched anew on every turn. Keep them in local variables." },
    },
    hints = {
      "Every thread of a block needs the same 256 times. How often should each be fetched from global memory?",
      "Load under `if (i < n)`, then the barrier outside any `if`, then count. Only `runners` cells have been written.",
      [=[
        ```cpp
        for (int j = 0; j < runners; j++)
            faster += heat[j] < heat[threadIdx.x];
        ```
      ]=],
    },
    explanation = [[
      Each time is fetched from global memory once, and then read 256 times from
      close by. The barrier divides the kernel into a part that only writes the
      array and a part that only reads it, so no race is possible. In the last
      heat the loop stops at `runners`, since the cells beyond were never set.
    ]],
    right = {
      padded = {
        edit { "if (i < n)\n        heat[threadIdx.x] = times[i];", "heat[threadIdx.x] = i < n ? times[i] : 1 << 30;" },
        edit { "j < runners", "j < HEAT" },
      },
    },
    wrong = {
      no_barrier = { "race", edit { "__syncthreads();", "" } },
      reads_unset_cells = { "uninitialized", edit { "j < runners", "j < HEAT" } },
      counts_in_global_memory = { "rule", edit { "int faster = 0;", "int &faster = place[i];\nfaster = 0;" },
        edit { "< heat[threadIdx.x]", "< times[i]" } },
      from_global_memory = { "rule", edit { "heat[j] <", "times[first + j] <" } },
    },
  },
  page [[
    Load, barrier, use: you will write this pattern in every chapter from here
    on. It pays when a value is used by *several* threads. One that only a single
    thread needs belongs in a register.
  ]],
  glossary = {
    barrier = "A point, `__syncthreads()`, that no thread of a block passes until all have reached it.",
    LDS = "Local data share, AMD's name for shared memory. It is not local memory.",
    race = "Two threads use one place, at least one writes, and nothing orders them.",
    ["shared memory"] = "Fast memory on a compute unit, of which each block gets a part of its own.",
  },
  reference = {
    { "__shared__ float tile[N];", "An array for each block, which all its threads see. It is not cleared." },
    { "__syncthreads()", "Waits for all threads of the block, and makes their writes visible." },
  },
}
