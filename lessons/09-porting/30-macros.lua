return lesson {
  title = "Which compiler, which side?",
  page [[
    A GPU source is compiled twice, once for the host and once for the device.
    Code that is shared with a CPU-only build asks the preprocessor where it is:

    ```text
                            g++     hipcc, host pass    hipcc, device pass
    __HIPCC__               no      yes                 yes
    __HIP_DEVICE_COMPILE__  no      no                  yes
    ```

    | The question | CUDA | HIP |
    | --- | --- | --- |
    | Is this a GPU compiler? | `__CUDACC__` | `__HIPCC__` |
    | Is this the device pass? | `__CUDA_ARCH__` | `__HIP_DEVICE_COMPILE__` |
    | Whose platform is it? | | `__HIP_PLATFORM_AMD__`, `__HIP_PLATFORM_NVIDIA__` |

    Include `<hip/hip_runtime.h>` before any such test: on NVIDIA, it is that
    header which defines HIP's macros.

    The danger is that a macro which nobody defined is **no error**. `#ifdef` is
    false, `#if` takes it for 0, and the `#else` branch is compiled without a word.
    hipify renames `__CUDACC__`, and leaves `__CUDA_ARCH__` as it is.
  ]],
  choice {
    ask = [[
      What does hipcc make of this in the device pass, for an MI210?

      ```cpp
      #if __CUDA_ARCH__ >= 600
          fast_way();
      #else
          old_way();
      #endif
      ```
    ]],
    answer = "It compiles `old_way`",
    wrong = {
      ["It compiles `fast_way`"] = "The number is an NVIDIA generation. For AMD's GPUs the macro is not defined.",
      ["It reports an unknown macro"] = "If only it did. In `#if`, an unknown name counts as 0.",
    },
    explanation = "Ask what the test was *for*: the device side, or one feature of newer GPUs?",
  },
  exercise {
    id = "port_macros",
    title = "Port the #ifs",
    task = [[
      Port this charge spreading, a miniature of what a molecular dynamics code
      does in every step. Try it with the names changed and nothing more, and read
      the finding. `spread_on_cpu` must still compile.
    ]],
    entry = "void spread(int *grid, int cells, const int *place, const int *charge, int n)",
    sizes = { 1000, 1, 257, 100003 },
    case = function(n, random)
      local cells = n // 20 + 3
      local place, charge, grid = random:ints(n, 0, cells - 1), random:ints(n, 1, 99), array("int", cells, 0)
      for i = 0, n - 1 do
        local here, beyond = place[i], (place[i] + 1) % cells
        grid[here] = grid[here] + charge[i] // 2
        grid[beyond] = grid[beyond] + charge[i] - charge[i] // 2
      end
      return { cells = cells, place = place, charge = charge, n = n }, { grid = grid }
    end,
    template_fails = "compile-error",
    hints = {
      "There are two `#ifdef`s. Which branch of each does hipcc take in the device pass?",
      "The first asks for a GPU compiler. The second asks for the device pass. They need different macros.",
      "Use `__HIPCC__` in the first and `__HIP_DEVICE_COMPILE__` in the second.",
    },
    explanation = [[
      With the first macro unported, the kernel calls a host function, and the
      compiler says so. With the second, the GPU quietly gets the CPU's `+=`, and
      loses charge whenever two threads meet at a cell.
    ]],
    right = {
      hip_macro_alone = edit {
        "#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)", "#if __HIP_DEVICE_COMPILE__",
      },
    },
    wrong = {
      as_hipify_leaves_it = { "race", edit { "defined(__HIP_DEVICE_COMPILE__) || ", "" } },
      compiler_taken_for_side = { "compile-error", edit { "defined(__HIP_DEVICE_COMPILE__)", "defined(__HIPCC__)" } },
      first_macro_kept = { "compile-error", edit { "__HIPCC__", "__CUDACC__" } },
    },
  },
  page [[
    After any conversion, run `grep -rn __CUDA` over the sources. `-Wundef` helps
    too: it makes the compiler warn of unknown names in an `#if`, though not in an
    `#ifdef`.
  ]],
  reference = {
    { "__HIPCC__", "Defined when a HIP compiler is at work, in both passes." },
    { "__HIP_DEVICE_COMPILE__", "Defined in the device pass only." },
  },
}
