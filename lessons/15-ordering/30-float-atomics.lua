local function draw_retries(values)
  local lines, rounds = {}, ceil_div(64, values.cells)
  for round = 1, math.min(rounds, 8) do
    local done = (round - 1) * values.cells
    lines[round] = ("try %d  "):format(round) .. ("·"):rep(done) .. ("█"):rep(values.cells)
      .. ("▒"):rep(64 - done - values.cells)
  end
  lines[#lines + 1] = rounds > 8 and ("and %d more"):format(rounds - 8) or ""
  lines[#lines + 1] = ("Trips to memory: %d     █ succeeds   ▒ must try again   · done"):format(rounds)
  return lines
end

return lesson {
  title = "Fast atomics, and coherent memory",
  page [[
    An MI210 has an instruction that adds a `float` to a cell of global memory.
    Yet `atomicAdd` on a `float` does not use it by default. It becomes the
    compare-and-swap loop of chapter 5: read, add, try to swap, and try again.

    When lanes aim at one cell, only one of them succeeds on each trip to memory.
    Other wavefronts can spoil a try too. The instruction needs no second try,
    and you can ask for it by name, for `float` and for `double`:

    ```cpp
    unsafeAtomicAdd(&cell, value);
    ```
  ]],
  figure {
    caption = "The 64 lanes of a wavefront run the loop, spread evenly over some cells. The instruction is sent once.",
    knobs = { { "cells", 8, values = { 1, 2, 4, 8, 16, 32, 64 } } },
    draw = draw_retries,
  },
  page [[
    It is every bit as atomic. What is *unsafe* is the memory that you may point
    it at. The addition is done in the GPU's L2 cache, and not all memory is kept
    there.

    ```text
    kernel ──► L2 cache, which can add ──► coarse-grained memory
       └───────── past the cache ────────► fine-grained memory ◄── host
    ```

    **Coarse-grained** memory is up to date for the host only after it has waited
    for the kernel, so the GPU is free to cache it. **Fine-grained** memory is
    **coherent**: host and GPU can see each other's changes while a kernel runs.

    | From | By default it is |
    | --- | --- |
    | `hipMalloc` | coarse-grained |
    | `hipHostMalloc` | fine-grained |
    | `hipMallocManaged` | fine-grained |

    AMD's documentation says that the MI200 series' floating-point atomic
    instructions work on coarse-grained memory. On fine-grained memory, an
    addition can be **silently lost**. A compiler cannot tell where a pointer came
    from, so it chooses the loop. You can tell.
  ]],
  choice {
    ask = "A kernel calls `unsafeAtomicAdd` on memory from `hipMallocManaged`, on an MI210. What should you expect?",
    answer = "Sums that may be wrong, and no error",
    wrong = {
      ["An error from `hipDeviceSynchronize`"] = "Nothing reports it. That is the danger.",
      ["Right sums, but slowly"] = "That is `atomicAdd`, whose loop works on both kinds of memory.",
      ["Right sums, unless two threads meet at a cell"] = "It is no race. Even one thread's addition can be lost.",
    },
    explanation = "Add up in memory from `hipMalloc`, and copy the sums out.",
  },
  exercise {
    id = "cloud_in_cell",
    title = "Particles onto a grid",
    task = [[
      Each particle shares one unit of mass between the two grid points beside
      it. The particles are sorted by position, so neighbouring lanes often aim at
      one point. The program is right, and slow.

      Make it fast, in a way that is also right on a real MI210. The simulator
      loses no additions, so a rule looks at the memory that your kernels touch.
    ]],
    entry = "void cloud_in_cell(const float *position, float *mass, int n, int points)",
    sizes = { { 300, 40 }, { 1, 2 }, { 65, 9 }, { 50021, 1601 } },
    case = function(size, random)
      local n, points = size[1], size[2]
      local position, mass = random:floats(n, 0, points - 1.01):sorted(), array("double", points, 0)
      for i = 0, n - 1 do
        local left = math.floor(position[i])
        local part = position[i] - left
        mass[left], mass[left + 1] = mass[left] + 1 - part, mass[left + 1] + part
      end
      return { position = position, n = n, points = points },
        { mass = expect { mass, terms = mass, absolute = 1e-4 } }
    end,
    rules = {
      rule {
        "Kernels must touch only memory from hipMalloc.",
        check = function(run)
          local made = {}
          for _, allocation in ipairs(run.allocations) do
            made[allocation.allocation] = allocation
          end
          for _, launch in ipairs(run.launches) do
            for _, buffer in ipairs(launch.buffers or {}) do
              local from = made[buffer.allocation]
              if from and from.memory ~= "device" then
                return false, ("A kernel used this %s memory, which is fine-grained by default."):format(from.memory),
                  from
              end
            end
          end
          return true
        end,
      },
      time_budget { solution = 6, times = 2, advice = "How many trips to memory does each addition take?" },
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "Two things must change: how the kernel adds, and where the sums lie.",
      "`unsafeAtomicAdd` needs coarse-grained memory. The host can then neither clear nor read the sums directly.",
      "Allocate the sums with `hipMalloc`, clear them with `hipMemset`, and fetch them with `hipMemcpy`. Then "
        .. "replace both `atomicAdd`s.",
    },
    explanation = [[
      About 31 particles lie between two points, so each loop went round some 30
      times, and waited for memory each time. Now a wavefront sends each addition
      once. The additions to one cell still queue, but inside the L2 cache.
    ]],
    right = { "pinned_staging" },
    wrong = {
      only_renamed = {
        "rule", from = "template", edit { "atomicAdd(&mass[left],", "unsafeAtomicAdd(&mass[left]," },
        edit { "atomicAdd(&mass[left + 1],", "unsafeAtomicAdd(&mass[left + 1]," },
        ask = "Which kind of memory do the sums lie in, and where is the addition done?",
      },
      only_moved = {
        "rule", edit { "unsafeAtomicAdd(&mass[left],", "atomicAdd(&mass[left]," },
        edit { "unsafeAtomicAdd(&mass[left + 1],", "atomicAdd(&mass[left + 1]," },
        ask = "The memory is now the right kind. Does the compiler know that?",
      },
      not_atomic = { "race", edit { "unsafeAtomicAdd(&mass[left + 1], part);", "mass[left + 1] += part;" },
        ask = "How many particles add to one point at the same time?" },
    },
  },
  page [[
    The flag `-munsafe-fp-atomics` makes this choice for every `atomicAdd` in a
    file, so check all of its pointers first. Defaults differ between compilers:
    `global_atomic_add_f32` in the assembly is the instruction, and
    `global_atomic_cmpswap` is the loop.

    The instruction may also treat the tiniest floats, below about 1e-38, as zero.
    Integer additions need none of this. On NVIDIA GPUs `atomicAdd` is already an
    instruction. Either way, floats are added in no fixed order, so the last bits
    of a sum can change from run to run.
  ]],
  glossary = {
    ["coarse-grained memory"] = "Memory that the GPU may cache. Others see its changes only after a wait.",
    ["fine-grained memory"] = "Memory that stays coherent between the GPU and others while a kernel runs.",
  },
  reference = {
    { "unsafeAtomicAdd(&cell, value)", "Adds a float or double in one instruction. Only for coarse-grained memory." },
  },
}
