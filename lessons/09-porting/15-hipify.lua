return lesson {
  title = "hipify, and its warnings",
  page [[
    Renaming is work for a machine. ROCm's **hipify-perl** is a script that
    replaces every CUDA name in its tables. It needs neither CUDA nor a GPU.

    ```sh
    hipify-perl -examine add.cu        # count and warn; change nothing
    hipify-perl add.cu > add.cpp       # convert
    hipify-perl -inplace add.cu        # convert, keeping add.cu.prehip
    hipexamine-perl.sh src             # the first, for a whole folder
    hipconvertinplace-perl.sh src      # the third, for a whole folder
    ```

    It matches text, and understands none of it. Its sibling **hipify-clang**
    parses the program, which needs CUDA's headers. Either way, each piece of
    your source meets one of four fates:

    ```text
    converted, silently     cudaMalloc            nothing to do
    left, with a warning    a name of your own    nothing to do
    left, with a warning    a name that HIP lacks you decide
    left, silently          assembly; 32 lanes    you must find it
    ```
  ]],
  page [[
    Here are two of its warnings on this lesson's exercise, shortened:

    ```text
    warning: ... require(hipError_t status, const char *cudaStepName) {
    warning: unsupported ROCm HIP identifier: cudaErrorStubLibrary
    ```

    The first is harmless. The programmer named a parameter `cudaStepName`, and
    the script points at whatever still begins with `cuda`.

    The second needs thought. When GROMACS, the molecular dynamics package, was
    put through the script in 2021, nearly 900,000 lines gave 45 warnings. Some
    were its own variables, and some an error code that HIP did not have. For
    those, look up what the *HIP* call can return, and handle that. A file that
    had relied on nvcc's unasked header also needed an `#include`.

    No warning is given for `asm("...")`. That is PTX, NVIDIA's assembly language,
    and must be rewritten, best of all in plain HIP.
  ]],
  choice {
    ask = "hipify-perl converts a file with no warning at all. What do you know?",
    answer = "It noticed no CUDA name that it could not replace",
    wrong = {
      ["The file compiles with hipcc"] = "It never compiles anything. Inline PTX, for one, passes unremarked.",
      ["The program gives the same results on AMD"] = "It cannot see that a `32` means the width of a warp.",
    },
    explanation = "The rest is up to the compiler, and then to your tests.",
  },
  exercise {
    id = "port_hipify",
    title = "Convert, then mend",
    task = [[
      Port this vector addition. If you have hipify-perl, start with
      `hipify-perl -inplace port_hipify.cpp`. Debian 13 packages it, but Debian 12
      does not. Without it, use your editor's replace and the last lesson's table.

      Two things are then left that no renaming can mend. Where hipify-perl is
      installed, each check shows what it has to say about your file.
    ]],
    entry = "void add_vectors(const float *a, const float *b, float *sum, int n)",
    needs = { { program = "hipify-perl", examines = "-examine" } },
    sizes = { 1000, 1, 65, 1025, 300007 },
    case = function(n, random)
      local a, b = random:floats(n), random:floats(n)
      return { a = a, b = b, n = n }, { sum = a:zip(b, function(v, w) return v + w end) }
    end,
    template_fails = "compile-error",
    hints = {
      "Which test in `require` makes sense only with NVIDIA's driver? What does `lane_number` return?",
      "The special message can go: the line above it already prints any error.",
      "Blocks are cut into wavefronts in the order of `threadIdx.x`, so the lane is `threadIdx.x % warpSize`.",
    },
    explanation = [[
      One leftover had a warning, and could simply go. The other had none, and
      needed you to know what it was *for*. Written with `warpSize`, it is right
      on both makers' GPUs, which AMD's own assembly would not be.
    ]],
    right = {
      kernel_rewritten = {
        edit { "(4 * warp + k) * warpSize + lane_number()", "blockIdx.x * 1024 + k * 256 + threadIdx.x" },
      },
    },
    wrong = {
      lanes_of_32 = {
        "wrong-result", "race", edit { "threadIdx.x % warpSize", "threadIdx.x % 32" },
        ask = "The program builds. Is there a 32 in it that really means the number of lanes?",
      },
      assembly_kept = {
        "compile-error",
        edit { "return threadIdx.x % warpSize;", [[unsigned lane;
          asm("mov.u32 %0, %%laneid;" : "=r"(lane));
          return lane;]] },
      },
    },
  },
  page [[
    Commit before you convert, and read the difference afterwards. Then keep
    only the HIP version: it serves both makers, and two copies drift apart.
  ]],
  glossary = {
    hipify = "ROCm's tools that turn CUDA source into HIP: hipify-perl by text, hipify-clang by parsing.",
    PTX = "NVIDIA's assembly language for GPUs. It cannot be compiled for AMD's.",
  },
  reference = { { "hipify-perl -inplace file.cu", "Converts a CUDA file to HIP, keeping the old one as `.prehip`." } },
}
