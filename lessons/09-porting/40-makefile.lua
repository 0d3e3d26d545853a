return lesson {
  title = "Port a Makefile",
  page [[
    Once the sources are HIP, the build still says CUDA. A Makefile is a list
    of rules, each a file to make, the files that it is made from, and a
    command that must be indented with a **tab**:

    ```make
    kernel.o: kernel.cpp kernel.h
            $(CXX) $(CXXFLAGS) -c $< -o $@
    ```

    `$@` is the file being made, `$<` the first that it is made from, and `$^`
    all of them. `make` runs a command only if one of those is newer than the
    result, so a header that is left off the list leaves stale code behind.

    ```text
    main.cpp ────► main.o ────┐
    axpy.h ─────┤             ├──► axpy
    axpy.cpp ────► axpy.o ────┘
    ```
  ]],
  page [[
    The rules survive the port. What changes is mostly in the variables:

    | With CUDA | With HIP |
    | --- | --- |
    | `nvcc` | `hipcc`, to compile and to link |
    | `-arch=sm_80` | `--offload-arch=gfx90a` |
    | `-Xcompiler -Wall`, to reach the host's compiler | just `-Wall`: one compiler does both sides |
    | `-lcudart` | nothing: `hipcc` links its runtime |
    | `.cu` files | `.cpp` or `.hip`; `hipcc` takes `.cu` too |

    Do not leave the architecture out. `hipcc` then builds for the GPU in the
    machine that it runs on, and a login node has none. You get a program that
    links, and cannot launch its kernels.
  ]],
  choice {
    ask = "A ported program builds without errors on the login node. On the MI210 it reports that it has no "
      .. "binary for the GPU. What is missing?",
    answer = "`--offload-arch=gfx90a`, where the kernels are compiled.",
    wrong = {
      ["`-lamdhip64`, where it is linked."] = "Without the runtime it would not have linked at all.",
      ["`--gres=gpu:1`, in the job."] = "Then it would find no GPU. This one found a GPU, and had no code for it.",
    },
    explanation = "A kernel is compiled to the machine code of the GPUs that you name, and of no others.",
  },
  exercise {
    id = "port_makefile",
    task = [[
      The sources are already HIP. Port the `Makefile`, so that

      - `make` builds the program `axpy` for the MI210;
      - a second `make` rebuilds nothing;
      - after `axpy.h` changes, `make` rebuilds the program (the original
        forgets this);
      - `make clean` removes what was built.

      The check runs those commands, then the program. Only the Makefile is yours.
    ]],
    project = {
      open = "Makefile", build = "make", program = "axpy", cleans = true,
      given = { "main.cpp", "axpy.cpp", "axpy.h" }, watched = { "axpy.h", "axpy.cpp", "main.cpp" },
    },
    needs = { { program = "make", install = "the package make" } },
    amd_only = true,
    entry = "void axpy(int n, float a, const float *x, float *y)",
    sizes = { large(3001) },
    case = function(n, random)
      local a, x, y = random:float(1, 3), random:floats(n), random:floats(n)
      return { n = n, a = a, x = x, y = y }, { y = x:zip(y, function(u, v) return a * u + v end) }
    end,
    template_fails = "compile-error",
    hints = {
      "Which words in the Makefile belong to NVIDIA? Look at the compiler, its flags, the libraries and the suffix.",
      "The sources now end in `.cpp`, so the pattern rule must too. What else is each object made from?",
      "Use `hipcc` and `--offload-arch=gfx90a`, drop `-Xcompiler` and `-lcudart`, and write `%.o: %.cpp axpy.h`.",
    },
    explanation = [[
      A few variables and a suffix were all of the port. The architecture is a
      variable of its own, so `make ARCH=gfx942` builds for another GPU with no
      edit. Naming the header in the pattern rule rebuilds both objects when it
      changes; in a larger project, `-MMD` has the compiler write such lists.
    ]],
    right = { "one_step" },
    wrong = {
      no_architecture = { "invalid-launch", edit { " --offload-arch=$(ARCH)", "" } },
      header_forgotten = { "rule", edit { "%.cpp axpy.h", "%.cpp" } },
      spaces_for_tab = { "compile-error", edit { "\trm -f", "    rm -f" } },
    },
  },
  page [[
    Expect this in a real port: converting the kernels is the quick part, and
    the build, with its compiler names and flags in odd corners, takes longer.
    Search it for `nvcc`, `cuda`, `sm_` and `.cu`.
  ]],
}
