return lesson {
  title = "What hipcc does",
  page [[
    `hipcc` is a thin driver that calls clang with the right options. Clang
    then compiles your file **twice**, once for each processor:

    ```text
                  ┌─► for the device ─► gfx90a code ─┐
    program.cpp ──┤                                  ├─► one executable
                  └─► for the host ───► x86-64 code ─┘
    ```

    ```sh
    hipcc --offload-arch=gfx90a -O2 -o program program.cpp
    ```

    Always name the architecture. Left alone, hipcc looks for a GPU in the
    machine that it runs on. A cluster's login node has none, so it guesses,
    the build succeeds, and the program fails on the real card for want of a
    binary for that GPU. Repeat the option to serve several kinds of GPU.

    The other options are the usual ones: `-O2`, `-g`, `-std=c++17`, `-D`, `-I`,
    `-c` and `-l`. To try any program of your own on the simulator, use
    `hiptutor run program.cpp`.
  ]],
  page [[
    Each function is compiled for the side that its mark names.

    | Mark | Runs on | Called from |
    | --- | --- | --- |
    | none, or `__host__` | the host | the host |
    | `__global__` | the device | a launch |
    | `__device__` | the device | kernels and device functions |
    | `__host__ __device__` | both | either |

    ```cpp
    __host__ __device__ float square(float x) { return x * x; }
    ```

    A device function is an ordinary call made by one thread, and can return a
    value. The maths library (`sqrtf`, `log10f`, `sin` and so on) exists on both
    sides. Call an unmarked function from a kernel, and clang says "no matching
    function", although it is there. The true reason is in the note below that.
  ]],
  choice {
    ask = "A kernel calls `f`, and `f` calls `g`. The host calls `g` too. What are the least marks that they need?",
    answer = "`f` is `__device__`, and `g` is `__host__ __device__`",
    wrong = {
      ["`f` is `__device__`, and `g` has no mark"] = "Then there is no device code for `g`, and `f` cannot call it.",
      ["Both are `__device__`"] = "Then there is no host code for `g`.",
      ["Both are `__global__`"] = "That makes them kernels, which are launched and return nothing.",
    },
    explanation = "All that a kernel reaches, however indirectly, must be compiled for the device.",
  },
  exercise {
    id = "both_sides",
    title = "One function for both sides",
    task = [[
      Give each power as a level in decibels above a reference:
      `level[i] = decibels(power[i]) - decibels(reference)`.

      The host already uses `decibels` for the second term. Write the kernel's
      body so that it uses the same function for the first, and make it compile.
    ]],
    entry = "void levels(const float *power, float *level, float reference, int n)",
    sizes = { 300, 1, 300007 },
    case = function(n, random)
      local power, reference = random:floats(n, 0.01, 20), random:float(2, 9)
      return { power = power, reference = reference, n = n },
        { level = power:map(function(v) return 10 * math.log(v / reference, 10) end) }
    end,
    hints = {
      "Write the kernel first, and read the compiler's complaint. For which side has `decibels` been compiled?",
      "If you mark it `__device__` alone, the complaint moves to the host's call.",
      "Put `__host__ __device__` before `float decibels`. The kernel stores `decibels(power[i]) - zero`.",
    },
    explanation = [[
      One definition became two pieces of machine code. They may differ in the
      last bits, since each side has its own `log10f`. That is one reason to
      compare a GPU's results with a tolerance, and never with `==`.
    ]],
    right = {
      all_on_the_device = {
        edit { "__host__ __device__", "__device__" },
        edit { "decibels(reference)", "reference" },
        edit { "- zero", "- decibels(zero)" },
      },
    },
    wrong = {
      unmarked = { "compile-error", edit { "__host__ __device__", "" } },
      device_only = { "compile-error", edit { "__host__ __device__", "__device__" } },
    },
  },
  page [[
    A function for both sides can be tested on the CPU, with an ordinary
    debugger, before it ever meets a GPU. Keep the arithmetic in such
    functions, and the kernels stay down to an index, a guard and a call.
  ]],
  glossary = { ["device function"] = "A function marked `__device__`, which threads of a kernel can call." },
  reference = {
    { "__device__, __host__ __device__", "Marks a function for kernels to call, or for both sides." },
    { "hipcc --offload-arch=gfx90a -O2 FILE", "Builds a program for the MI210." },
  },
}
