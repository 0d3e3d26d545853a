return lesson {
  title = "Call HIP from Fortran",
  page [[
    NVIDIA's compiler lets you write kernels in Fortran. HIP has nothing of the
    kind, so a port splits in two: the kernel and a small function that
    launches it move to C++, and Fortran calls that function as it calls C.

    ```text
     main.f90 ── gfortran ──► main.o ────┐
        │ call scale_rows(...)           ├── hipcc, -lgfortran ──► program
        ▼                                │
     kernel.cpp ─── hipcc ──► kernel.o ──┘
    ```

    The two languages must agree on the function's **name**. C++ works the
    parameter types into the name that the linker sees, and gfortran adds an
    underscore. `extern "C"` turns off the one, and `bind(C)` the other.

    They must also agree on the **arguments**. Fortran passes everything by
    address, unless it is marked `value`, and the module `iso_c_binding` has
    the kinds that match C's types.
  ]],
  page [[
    ```cpp
    extern "C" void shift(float *x, float by, int n);
    ```

    ```fortran
    interface
      subroutine shift(x, by, n) bind(C, name="shift")
        use iso_c_binding
        real(c_float) :: x(*)          ! an address
        real(c_float), value :: by     ! the number itself
        integer(c_int), value :: n
      end subroutine
    end interface
    ```

    Nothing checks one against the other. Forget `value`, and C gets an address
    where it expects a count. A `double` is `real(c_double)`.

    Last, **layout**. Fortran counts from 1 and stores a matrix column after
    column, so its `a(i, j)` is C's `a[(j - 1) * rows + (i - 1)]`.

    ```text
    a(1,1) a(2,1) a(3,1) │ a(1,2) a(2,2) a(3,2)     a matrix of 3 rows
     a[0]   a[1]   a[2]  │  a[3]   a[4]   a[5]      and 2 columns
    ```
  ]],
  question(function(random)
    local rows, cols, i, j = random:int(5, 9), random:int(11, 15), random:int(2, 4), random:int(5, 10)
    return {
      ask = ("Fortran passes its array `a(%d, %d)` to C. At which index does C find the element `a(%d, %d)`?")
        :format(rows, cols, i, j),
      answer = (j - 1) * rows + i - 1,
      wrong = {
        [(i - 1) * cols + j - 1] = "That is row-major. In Fortran the *first* index moves fastest.",
        [j * rows + i] = "Fortran counts both indices from 1.",
      },
      explanation = ("%d whole columns of %d come first, then %d more."):format(j - 1, rows, i - 1),
    }
  end),
  exercise {
    id = "fortran_caller",
    task = [[
      `main.f90` reads a matrix and needs `a(i, j) = a(i, j) * weight(i)`, done
      on the GPU. Two files are yours:

      - in `binding.f90`, declare the arguments of the interface;
      - in `kernel.cpp`, give the launcher its C name and write the kernel.

      The check compiles the Fortran with gfortran, links all three and runs it.
    ]],
    project = { open = "binding.f90", program = "weigh", given = { "main.f90" } },
    needs = { { program = "gfortran", install = "the package gfortran" } },
    entry = "void weigh(int rows, int cols, const double *weight, double *a)",
    sizes = { { 3, 5 }, { 5, 3 }, { 1, 1 }, { 1031, 3 }, { 3, 1031 }, { 301, 101 } },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local weight, a = random:doubles(rows, 1, 2), random:doubles(rows * cols)
      return { rows = rows, cols = cols, weight = weight, a = matrix(a, rows) },
        { a = a:map(function(v, k) return v * weight[k % rows] end) }
    end,
    template_fails = "compile-error",
    hints = {
      "Read the C++ signature. Which of its four parameters are addresses, and which are the numbers themselves?",
      "If the linker cannot find `scale_rows`, it is looking for the plain C name. What gives a C++ function that?",
      "In flat element `k`, the row changes fastest. It is `k % rows`, already counted from 0.",
      [[
        ```fortran
        real(c_double) :: a(*), weight(*)
        integer(c_int), value :: rows, cols
        ```

        and in the kernel, under the guard, `a[k] *= weight[k % rows];`.
      ]],
    },
    explanation = [[
      `bind(C)` and `extern "C"` make the names meet, and `value` makes the
      counts arrive as numbers. The matrix is not copied or reordered on the way:
      C++ gets Fortran's own memory, and indexes it in Fortran's order, so that
      neighbouring threads still touch neighbouring elements.
    ]],
    right = { "by_address" },
    wrong = {
      row_major = { "wrong-result", edit { "k % rows", "k / cols", file = "kernel.cpp" } },
      mangled_name = { "compile-error", edit { 'extern "C" ', "", file = "kernel.cpp" } },
      counts_from_one = { "out-of-bounds", edit { "k % rows", "k % rows + 1", file = "kernel.cpp" } },
    },
  },
  page [[
    The launcher copies the matrix in and out on every call. A real code keeps
    its arrays on the device between calls, so Fortran has to hold device
    pointers, as `type(c_ptr)`, and to call `hipMalloc` and `hipMemcpy` itself.
    The hipfort library is those interfaces, already written. The kernels stay
    in C++ either way.
  ]],
  glossary = { ["column-major"] = "A matrix stored column after column, as in Fortran and BLAS." },
}
