return lesson {
  title = "Port a CMake project",
  page [[
    Larger projects describe their build to **CMake**, which writes the
    Makefile. You declare *targets* and what each uses, and a library's target
    brings its own include folders and flags along.

    ```text
    CMakeLists.txt ── cmake -B build ──► build/Makefile
                                            │ cmake --build build
                                            ▼
                                         build/program
    ```

    HIP installs a CMake package with two such targets:

    | Target | For sources that |
    | --- | --- |
    | `hip::host` | only call the runtime: `hipMalloc`, `hipMemcpy` |
    | `hip::device` | hold kernels or launches |

    ```cmake
    project(demo LANGUAGES CXX)
    set(GPU_TARGETS gfx90a CACHE STRING "GPUs to compile for")
    find_package(hip REQUIRED)
    add_executable(demo demo.cpp)
    target_link_libraries(demo PRIVATE hip::device)
    ```

    `find_package` reads `GPU_TARGETS`, so set it first. The C++ compiler must
    understand kernels, and you choose it when you configure:

    ```sh
    cmake -B build -DCMAKE_CXX_COMPILER=hipcc
    ```
  ]],
  page [[
    Since version 3.21 CMake also knows HIP as a language, just as it knows
    CUDA. With AMD's own ROCm packages that is the neater way:

    ```cmake
    project(demo LANGUAGES CXX HIP)
    add_executable(demo demo.hip)
    set_target_properties(demo PROPERTIES HIP_ARCHITECTURES gfx90a)
    ```

    It expects ROCm's layout of folders, and does not work with Debian 12's
    packages. The package and its targets work with both, so use those here.
  ]],
  choice {
    ask = "Why is `GPU_TARGETS` set with `CACHE STRING`, and not as a plain variable?",
    answer = "So that `cmake -DGPU_TARGETS=gfx942` can replace it.",
    wrong = {
      ["So that compiled kernels are kept between builds."] = "CMake's cache holds settings, not object files.",
      ["So that it may be set after `find_package`."] = "By then the package has read it, cached or not.",
    },
    explanation = "A cached `set` gives a default, and leaves a value from the command line alone.",
  },
  exercise {
    id = "port_cmake",
    task = [[
      The sources are already HIP. Port `CMakeLists.txt`, so that these commands
      build `build/smooth` for the MI210, with the kernel in a library:

      ```sh
      cmake -B build -DCMAKE_CXX_COMPILER=hipcc
      cmake --build build
      ```

      The check runs them, then the program. Configuring takes some seconds.
    ]],
    project = {
      open = "CMakeLists.txt", build = "cmake", program = "smooth",
      given = { "main.cpp", "filter/filter.cpp", "filter/filter.h" },
    },
    needs = {
      { program = "cmake", install = "the package cmake" },
      { program = "make", install = "the package make" },
    },
    amd_only = true,
    entry = "void smooth(int n, const double *x, double *y)",
    sizes = { large(3001) },
    case = function(n, random)
      local x = random:doubles(n)
      return { n = n, x = x },
        { y = x:map(function(v, i) return (x[math.max(i - 1, 0)] + v + x[math.min(i + 1, n - 1)]) / 3 end) }
    end,
    template_fails = "compile-error",
    hints = {
      "Four things in the file name CUDA: a language, a package, a source and a library. What stands in for each?",
      "`CUDA_ARCHITECTURES` goes. Its place is taken by a variable that must be set before `find_package`.",
      "Use `LANGUAGES CXX`, set `GPU_TARGETS`, call `find_package(hip REQUIRED)`, and link `filter`, now made from "
        .. "`filter/filter.cpp`, to `hip::device`.",
    },
    explanation = [[
      Linking `filter` to `hip::device` gave its source the flags for gfx90a and
      the program the HIP runtime. `smooth` itself did not change: it knows only
      that it uses `filter`. Keeping GPU code behind a plain header like this
      keeps a port small.
    ]],
    right = { "own_flags" },
    wrong = {
      no_architecture = { "invalid-launch", edit { 'set(GPU_TARGETS gfx90a CACHE STRING "GPUs to compile for")', "" } },
      old_suffix = { "compile-error", edit { "filter/filter.cpp", "filter/filter.cu" } },
    },
  },
  page [[
    CMake remembers the compiler and `GPU_TARGETS` in `build/CMakeCache.txt`.
    If a change to either seems to have no effect, delete `build` and configure
    again.
  ]],
}
