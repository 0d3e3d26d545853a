local function draw_wave(values)
  local block, thread = values.i // values.block, values.i % values.block
  local lines = { ("block %d"):format(block) }
  for wave = 0, values.block // 64 - 1 do
    local cells = {}
    for lane = 0, 63 do
      cells[lane + 1] = 64 * wave + lane == thread and "█" or "·"
    end
    lines[#lines + 1] = ("  /%d  %s"):format(wave, table.concat(cells))
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("choose the wave (%d,0,0)/%d, and then lane %d"):format(block, thread // 64, thread % 64)
  return lines
end

return lesson {
  title = "Stop a kernel with rocgdb",
  page [[
    **rocgdb** is the debugger gdb, extended to AMD's GPUs. It stops a running kernel at
    a **breakpoint**, a line of your choice, and shows its variables. It needs a real
    GPU, so this lesson is one to read. It follows AMD's manual.

    ```sh
    hipcc --offload-arch=gfx90a -g -O0 program.cpp -o program
    rocgdb ./program
    ```

    `-g` keeps names and lines, and `-O0` keeps variables from being optimised away. Type
    `break program.cpp:12` and then `run`. A kernel's code is loaded late, so if rocgdb
    offers to make the breakpoint *pending*, say yes.

    To rocgdb, a "thread" on the GPU is a whole **wavefront**. `info threads` lists
    them after the host's threads, under names like this one from the manual:

    ```text
    AMDGPU Wave 1:2:1:1 (0,0,0)/0
                   │       │    └─ which wavefront of the block
                   │       └─ blockIdx
                   └─ numbers of the GPU, queue, launch and wavefront
    ```

    Choose a wavefront with `thread` and its number in that list. Then choose one of
    *your* threads with `lane`. `print i` shows that lane's `i`, while `next` moves all
    the lanes on together.
  ]],
  figure {
    caption = "Element `i` is wrong, and each thread has one element. Where do you look?",
    knobs = { { "i", 333, from = 0, to = 999, step = 37 }, { "block", 256, values = { 64, 128, 256 } } },
    draw = draw_wave,
  },
  question(function(random)
    local block, wave, lane = random:int(2, 9), random:int(1, 3), random:int(1, 63)
    return {
      ask = ("Blocks have 256 threads. You are in the wave `(%d,0,0)/%d`, at lane %d. What is "
        .. "`blockIdx.x * blockDim.x + threadIdx.x`?"):format(block, wave, lane),
      answer = 256 * block + 64 * wave + lane,
      wrong = { [256 * block + lane] = "The lane counts within its wavefront. How many threads come before that?" },
      explanation = ("`threadIdx.x` is %d × 64 + %d."):format(wave, lane),
    }
  end),
  page [[
    You can practise the same moves without a GPU. Run `hiptutor open program.cpp`, and
    press `t` for the stepper.

    | To | rocgdb | The stepper |
    | --- | --- | --- |
    | go to a line | `break 12`, then `continue` | `/`, then `12` |
    | go on by a line | `next` | Down |
    | choose a wavefront | `info threads`, `thread 7` | `w`, and `B` for a block |
    | choose a lane | `info lanes`, `lane 5` | Left, Right |
    | see calls and variables | `backtrace`, `info locals` | `d` |
    | see the instructions | `disassemble` | `a` |

    The stepper plays a recording, so Up goes *back* a step. rocgdb has the real
    hardware, at your problem's real size.

    When a kernel touches memory that is not mapped, rocgdb stops by itself. But a
    wavefront runs on while its loads and stores are under way, so the line shown may be
    a later one. `set amdgpu precise-memory on` makes it wait for each access. That is
    slower, and stops at the right place.
  ]],
  choice {
    ask = "A kernel writes one element past the end of a buffer of 1000 floats. Under rocgdb it runs to the end with "
      .. "no stop. What does that show?",
    answer = "Only that the address was in mapped memory",
    wrong = {
      ["That the write was dropped"] = "It most likely happened, to whatever lies there.",
      ["That `precise-memory` was off"] = "That changes where a fault is reported. Here there was no fault.",
    },
    explanation = "Hardware guards whole pages, not buffers. The simulator knows each buffer's size, so run a small "
      .. "case there first.",
  },
  glossary = {
    rocgdb = "AMD's gdb, which can stop a kernel on a real GPU. It shows each wavefront as a thread.",
    breakpoint = "A place at which a debugger stops the program.",
  },
  reference = { { "info threads, thread N, lane N", "In rocgdb: list the wavefronts, and choose one and a lane." } },
}
