return lesson {
  title = "Float against double",
  page [[
    A `float` has 4 bytes and about 7 digits, and a `double` 8 bytes and about
    16. What do the extra digits cost?

    ```text
                                       float      double
    elements a second, at 1.6 TB/s     400 G      200 G
    registers for a value              1          2
    multiply-adds a second, MI210      11.3 T     11.3 T
    exp, sqrt, division                short      much longer
    ```

    The MI210 is built for science, and multiplies doubles as fast as floats,
    unless the floats can be packed in pairs. Many desktop GPUs are 16 to 64
    times slower on doubles. And everywhere, floats halve the bytes.

    Declaring `float` is not enough. In C, `0.5` and `M_PI` are doubles, and one
    double turns the operation, and those that use its result, into doubles:

    ```cpp
    y = exp(0.1 * x);      // x is widened, and the double exp is called
    y = expf(0.1f * x);    // float throughout
    ```

    Give literals an `f`, cast named constants with `(float)`, and call `sqrtf`,
    `expf` and their kin. Whole numbers, such as the 2 in `2 * x`, are harmless.
  ]],
  choice {
    ask = "`x` is a `float`. Which of these is worked out without doubles?",
    answer = "`x / 3`",
    wrong = {
      ["`x / 3.0`"] = "`3.0` is a double, so `x` is widened to match.",
      ["`(float)(x * 0.3)`"] = "The cast comes too late: the product was a double.",
    },
    explanation = "An `int` beside a `float` is converted to `float`.",
  },
  exercise {
    id = "bell_curve",
    title = "Find the bugs: stray doubles",
    task = [[
      The word `double` is nowhere in this kernel, yet most of its arithmetic is
      in doubles. Make it all single precision, with the same results.
    ]],
    entry = "void bell_curve(const float *x, float *y, int n, float mean, float sigma)",
    sizes = { 1000, 1, 1000003 },
    timed = true,
    case = function(n, random)
      local x, mean, sigma = random:floats(n, -2, 2), random:float(), random:float(0.4, 0.8)
      local y = x:map(function(v) return math.exp(-((v - mean) / sigma) ^ 2 / 2) / (sigma * math.sqrt(2 * math.pi)) end)
      return { x = x, n = n, mean = mean, sigma = sigma }, { y = y }
    end,
    rules = {
      budget {
        "Double-precision operations",
        measure = "flops64",
        at_most = 0,
        advice = "Look at the type of every constant. The profile shows which lines have them.",
      },
    },
    template_fails = "rule",
    hints = {
      "Go through the last two lines of `density` from the inside out. What is the type of each part?",
      "Three constants are doubles, and one of them has a name.",
      "Write `1.0f`, `-0.5f` and `(float)M_PI`, and call `sqrtf` and `expf`.",
    },
    explanation = [[
      The result was rounded to a float anyway, so the doubles bought next to
      nothing. `exp` and `sqrt` are overloaded and follow their argument: it was
      the constants that chose the slow versions.
    ]],
    right = {
      folded_constant = {
        edit { "sqrtf(2 * (float)M_PI)", "2.50662827f" },
        edit { "expf(-0.5f * z * z)", "exp(-z * z / 2)" },
      },
    },
    wrong = {
      pi_is_a_double = { "rule", edit { "sqrtf(2 * (float)M_PI)", "sqrt(2.0f * M_PI)" } },
      integer_half = {
        "wrong-result", edit { "-0.5f", "-1 / 2" },
        ask = "What is `1 / 2` when both are integers?",
      },
    },
  },
  page [[
    Choose precision by what the answer needs. A `float` that has reached
    16,777,216 no longer changes when you add 1, so long sums suffer first. A
    good compromise is to store floats, and add them up in a `double`.
  ]],
  glossary = { ["single precision"] = "The `float` type: 4 bytes, and about 7 decimal digits." },
}
