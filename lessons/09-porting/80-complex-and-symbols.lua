return lesson {
  title = "Complex numbers and symbols",
  page [[
    MadGraph generates code that computes how likely a collision of particles is.
    Its GPU version is mostly complex arithmetic on constants of physics, and its
    conversion to HIP turned up three families of names: random numbers, which you
    have met, **symbols** and **complex numbers**.

    A symbol is a `__constant__` or `__device__` variable, named from the host.
    hipify wraps it in a macro, since the two platforms take it differently:

    ```cpp
    hipMemcpyToSymbol(HIP_SYMBOL(table), values, bytes);
    ```

    | `<cuComplex.h>` | `<hip/hip_complex.h>` |
    | --- | --- |
    | `cuDoubleComplex`, `make_cuDoubleComplex` | `hipDoubleComplex`, `make_hipDoubleComplex` |
    | `cuCadd`, `cuCmul`, `cuConj`, `cuCreal` | `hipCadd`, `hipCmul`, `hipConj`, `hipCreal` |
  ]],
  page [[
    The names are the easy part. CUDA gives its complex type no operators, so most
    projects define their own `+` and `*`. HIP's type is its vector `double2`,
    which already has them, and yours now clash.

    It is tempting to delete yours. But a *vector's* `*` goes part by part:

    ```text
    complex   (a + bi) * (c + di)  =  (ac - bd) + (ad + bc)i
    double2   (a, b)   * (c, d)    =  (ac, bd)
    ```

    Which of the two you get depends on the version. ROCm 5.2 has a complex `*`,
    and ROCm 6's change log tells you to replace it with `hipCmul`. Two ways are
    safe everywhere: call the functions, or define a `struct` of your own, whose
    operators are nobody else's business.
  ]],
  question(function(random)
    local a, b, c, d = random:int(2, 5), random:int(2, 5), random:int(6, 9), random:int(2, 5)
    return {
      ask = ("What is the real part of `hipCmul` of %d + %di and %d + %di?"):format(a, b, c, d),
      answer = a * c - b * d,
      wrong = { [a * c] = "That is what the vector's `*` gives.", [a * c + b * d] = "i times i is -1." },
      explanation = "Test with numbers whose imaginary parts are not 0, or both products agree.",
    }
  end),
  exercise {
    id = "port_amplitude",
    title = "Port an amplitude",
    task = [[
      Port this miniature event generator. Each event's weight is `|A|^2`, where `A`
      is a polynomial in the event's complex `z`, with couplings in constant memory.

      Do not rely on HIP's own `*` between complex numbers. The check refuses it,
      even where the installed ROCm would let it pass.
    ]],
    entry = "void event_weights(const double *parts, const double *re, const double *im, double *weight, int n)",
    sizes = { 300, 1, 257, 50021 },
    case = function(n, random)
      local parts, re, im = random:doubles(8), random:doubles(n), random:doubles(n)
      return { parts = parts, re = re, im = im, n = n }, {
        weight = re:zip(im, function(x, y)
          local a, b = 0, 0
          for k = 3, 0, -1 do
            a, b = a * x - b * y + parts[2 * k], a * y + b * x + parts[2 * k + 1]
          end
          return a * a + b * b
        end),
      }
    end,
    headers = "port_amplitude/headers",
    rules = {
      rule {
        "The couplings must be read from constant memory.",
        check = function(run) return run:total("constant_loads") > 0, "No kernel read any.", run.launches[1] end,
      },
    },
    template_fails = "compile-error",
    hints = {
      "Rename first. The compiler then objects to your `*` and `+`: who else defines them?",
      "Delete the two operators, and say what you mean in the two lines that used them.",
      "`a = hipCadd(hipCmul(a, z), couplings[k]);` and `hipCreal(hipCmul(a, hipConj(a)))`.",
    },
    explanation = [[
      The functions mean the same in every version of ROCm, and on NVIDIA. With the
      operators merely deleted, an old ROCm gives the right weights, and the same
      source is refused, or is wrong, on a newer cluster.
    ]],
    right = { "own_type" },
    wrong = {
      operators_deleted = {
        "compile-error", "wrong-result", edit { "hipCmul(a, z)", "a * z" },
        ask = "For HIP's complex types, does `*` multiply as complex numbers do, or part by part?",
      },
      part_by_part = {
        "wrong-result", edit { "hipCmul(a, z)", "make_hipDoubleComplex(a.x * z.x, a.y * z.y)" },
        ask = "What is the real part of (a + bi)(c + di)? Does it hold only a and c?",
      },
      symbol_as_a_pointer = {
        "wrong-copy-direction", "host-pointer-on-device",
        edit { "hipMemcpyToSymbol(HIP_SYMBOL(couplings), parts, TERMS * sizeof(Complex))",
          "hipMemcpy(couplings, parts, TERMS * sizeof(Complex), hipMemcpyHostToDevice)" },
      },
    },
  },
  page [[
    A port has gone the same way each time. The tool does the names, the compiler
    finds what is missing, and only tests find what *means* something else now. So
    save the CUDA program's results before you touch it. When they match, go back
    to chapter 7: block sizes that were tuned for another GPU need tuning again.
  ]],
}
