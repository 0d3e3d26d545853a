return lesson {
  title = "What hipfort adds",
  page [[
    You wrote one interface by hand. **hipfort** is hundreds of them: Fortran modules
    for the HIP runtime and for libraries such as hipBLAS, hipFFT and hipRAND. Where
    it is not installed, as on Debian 12 and 13, hiptutor uses a small stand-in with
    the calls of this lesson. The result of each check says which it was.

    ```text
    your Fortran ──┬── use hipfort ─────────► hipMalloc, hipMemcpy, ...
                   ├── use hipfort_hipblas ─► hipblasDgemm, ...
                   └── your own interface ──► your launcher and kernel, in C++
    ```

    With it, Fortran owns the device memory, and data can stay there between calls:

    ```fortran
    use iso_c_binding
    use hipfort
    use hipfort_check
    real(c_double), target :: u(100, 50)
    type(c_ptr) :: d_u
    integer(c_size_t) :: bytes

    bytes = 8_c_size_t * size(u)
    call hipCheck(hipMalloc(d_u, bytes))
    call hipCheck(hipMemcpy(d_u, c_loc(u), bytes, hipMemcpyHostToDevice))
    call launch_step(d_u, 100, 50)
    ```

    These are the **Fortran 2003** interfaces: C's functions as they are, with
    `type(c_ptr)` for pointers and sizes in bytes. `hipCheck` stops on an error.
  ]],
  choice {
    ask = "A CUDA Fortran program has an `attributes(global) subroutine`. What becomes of it in a port with hipfort?",
    answer = "It is rewritten as a C++ kernel, with a launcher that Fortran calls",
    wrong = {
      ["hipfort compiles it as it is"] = "hipfort is interfaces only. An ordinary Fortran compiler builds your code.",
      ["hipify-perl converts it"] = "That renames things in C and C++. It does not translate Fortran.",
    },
    explanation = "Mind the indices as you go: `blockIdx%x` and `threadIdx%x` count from 1 in CUDA Fortran.",
  },
  choice {
    ask = "The launcher is `extern \"C\" void launch_step(double *d_u, int rows, int cols)`. How does its Fortran "
      .. "interface declare `d_u`?",
    answer = "`type(c_ptr), value`",
    wrong = {
      ["`type(c_ptr)`"] = "That passes the *address of* the pointer, which suits a `double **`.",
      ["`real(c_double), value`"] = "That passes one number, not an address.",
    },
  },
  exercise {
    id = "hipfort_steps",
    title = "Keep the data on the device",
    task = [[
      `kernel.cpp` has a launcher, `launch_step(d_from, d_to, n)`, that smooths a
      row of `n` numbers once. In `smoothing.f90`, write `smooth`, which does that
      `steps` times to `u`. Use hipfort, and keep the row on the device between steps.
    ]],
    project = { open = "smoothing.f90", program = "smooth", given = { "main.f90", "kernel.cpp" } },
    needs = {
      { program = "gfortran", install = "the package gfortran" },
      { header = "hipfort.mod", library = "hipfort-amdgcn", install = "hipfort" },
    },
    entry = "void smooth(int n, int steps, double *u)",
    sizes = { { 300, 3 }, { 7, 4 }, { 1, 1 }, { 5003, 9 } },
    case = function(size, random)
      local n, steps = size[1], size[2]
      local u = random:doubles(n)
      local row = u
      for _ = 1, steps do
        local old = row
        row = old:map(function(v, i) return (old[(i - 1) % n] + 2 * v + old[(i + 1) % n]) / 4 end)
      end
      return { n = n, steps = steps, u = u }, { u = row }
    end,
    raise = { "leak" },
    rules = {
      budget {
        "Times that the row crosses between host and device",
        measure = function(run, input)
          return (run:copied("h2d") + run:copied("d2h")) / (8 * input.n), run.copies[3]
        end,
        at_most = 3,
        advice = "Copy it in before the first step, and out after the last.",
      },
    },
    hints = {
      "A step reads one buffer and writes another. What must happen to the two pointers before the next step?",
      "With `type(c_ptr)`, sizes are in bytes: `8_c_size_t * n`. The host's array goes in as `c_loc(u)`.",
      "In the loop: `call launch_step(d_u, d_next, n)`, and then swap the two through a third `type(c_ptr)`.",
    },
    explanation = [[
      A `type(c_ptr)` is only an address, so swapping two of them moves no data.
      After the last swap the newest row is always behind `d_u`, whether the number
      of steps is odd or even. `hipMemcpy` waits for the launches before it.
    ]],
    right = {
      copy_on_the_device = edit {
        "spare = d_u; d_u = d_next; d_next = spare",
        "call hipCheck(hipMemcpy(d_u, d_next, bytes, hipMemcpyDeviceToDevice))",
      },
    },
    wrong = {
      elements_for_bytes = { "out-of-bounds", edit { "8_c_size_t * n", "n" } },
      no_swap = { "wrong-result", edit { "spare = d_u; d_u = d_next; d_next = spare", "" } },
      through_the_host = {
        "rule",
        edit { "spare = d_u; d_u = d_next; d_next = spare",
          "call hipCheck(hipMemcpy(c_loc(u), d_next, bytes, hipMemcpyDeviceToHost))\n"
            .. "call hipCheck(hipMemcpy(d_u, c_loc(u), bytes, hipMemcpyHostToDevice))" },
      },
    },
  },
  page [[
    With a **Fortran 2008** compiler there is a second set, which takes arrays of any
    rank as they are, with no flattening, and counts **elements**:

    ```fortran
    real(c_double), pointer :: d_u(:, :)

    call hipCheck(hipMalloc(d_u, mold=u))       ! the shape of u
    call hipCheck(hipMemcpy(d_u, u, size(u), hipMemcpyHostToDevice))
    ```

    `hipMalloc(d_u, source=u)` does both at once. `d_u` looks like any other array,
    but it is device memory, and Fortran code must not read its elements.

    To build, give the C++ files to hipcc and the rest to the Fortran compiler, and
    link with hipfort: in CMake, the target `hipfort::hip`. Older guides use a
    wrapper, `hipfc`, which ROCm 6.4 deprecated and 7.14 removed.
  ]],
  question(function(random)
    local rows, cols, newer = 10 * random:int(2, 9), random:int(3, 9), random:int(0, 1) == 1
    return {
      ask = ("`u` is `real(c_double) :: u(%d, %d)`. What is `count` in `%s`, to copy all of it?"):format(rows, cols,
        newer and "hipMemcpy(d_u, u, count, kind)" or "hipMemcpy(d_u, c_loc(u), count, kind)"),
      answer = rows * cols * (newer and 1 or 8),
      wrong = {
        [rows * cols * (newer and 8 or 1)] = newer and "Given arrays, it knows their type and counts elements."
          or "A `type(c_ptr)` has no element type, so this form counts bytes.",
      },
      explanation = "The same name takes bytes or elements, depending on the arguments before.",
    }
  end),
  glossary = { hipfort = "Fortran interfaces to the HIP runtime and libraries. Kernels are still written in C++." },
}
