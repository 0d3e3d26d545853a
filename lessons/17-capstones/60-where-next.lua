return lesson {
  title = "Where to go next",
  page [[
    You can now take a problem from a blank page to a right and fast GPU program. The
    best next exercise is a problem of your own. Pick a slow loop that you care about,
    and keep its CPU version to compare with.

    ```text
    CPU version ──► plain HIP ──► no findings ──► tuned ──► measured
    the reference   └──────── on the simulator ───────┘     on a GPU
    ```

    The tutor's screens work on any HIP program, with its own `main`:

    ```sh
    hiptutor open mine.cpp           # findings, stepper, profile
    hiptutor open -Iinclude main.cpp kernels.hip -- 128 12
    ```

    What follows `--` goes to your program. It runs again whenever you save. `t` opens
    the stepper at a finding, `m` the index map, `T` the timeline and `P` the profile.

    `hiptutor run` makes the same checks without the screens. To see whether a change
    helped:

    ```sh
    hiptutor run --profile --report before.json mine.cpp
    hiptutor run --profile --against before.json mine.cpp
    ```

    Give it small inputs. The simulator is far slower than a GPU.
  ]],
  page [[
    **Then use real hardware.** Every time that the simulator gave you was an estimate.
    Its model was compared with published times of kernels that mostly wait for memory.
    Its costs for arithmetic, shared memory and atomics have not been compared with
    measurements, and it starts every launch with empty caches.

    ```sh
    hiptutor doctor                        # what works on this machine?
    hiptutor check star_cluster --on gpu   # its AMD or NVIDIA GPU
    hiptutor check star_cluster --on slurm --partition NAME
    hipcc -O2 --offload-arch=gfx90a mine.cpp -o mine
    ```

    The last line needs no tutor. `gfx90a` is the MI210's architecture, and `rocminfo`
    names that of another AMD card. Try your capstones there, and see whether the
    versions come in the same order as their estimates. Time them as in chapter 7: warm
    up first, use events, and repeat. Then profile with the tools of chapter 16.
  ]],
  choice {
    ask = "Your program gives right answers on a real GPU, a hundred times over. The simulator reports a race. "
      .. "What now?",
    answer = "Find what should order the two accesses, and add it",
    wrong = {
      ["Trust the hardware"] = "Those runs had a lucky order. Another GPU, compiler or input may not.",
      ["Run it a thousand times to be sure"] = "Runs can show that a race goes wrong, but never that it cannot.",
    },
    explanation = "Ask the simulator whether a program is right, and the hardware how fast it is.",
  },
  page [[
    **Read AMD's documentation.** It starts at `rocm.docs.amd.com`. Choose the version of
    ROCm that you have installed, since calls and tools change.

    | To learn | Read |
    | --- | --- |
    | What a call does, exactly | HIP's runtime API reference |
    | What a kernel may use | "HIP C++ language extensions" |
    | How to tune | HIP's "Performance guidelines" |
    | What a counter means | The ROCm Compute Profiler's performance model |
    | What an instruction does | The ISA reference, under "GPU architecture". The MI210 is CDNA 2 |
    | How others tuned real kernels | AMD's lab notes and the ROCm blogs |

    Before you write a kernel, look for a library that has it. Write your own where none
    does, or where fusing saves a trip through memory.

    The course stays here to look things up in: `hiptutor search shuffle` searches the
    lessons, the glossary and the quick reference. And any speed level that you have not
    reached is still waiting.
  ]],
}
