-- Bessel's integral. Its integrand is periodic, so with enough points the midpoint rule is exact to rounding.
local function bessel(order, x)
  local points, sum = math.ceil(0.7 * x) + 20, 0
  for i = 0.5, points do
    local angle = math.pi * i / points
    sum = sum + math.cos(order * angle - x * math.sin(angle))
  end
  return sum / points
end

local function zeros_of_j0(count)
  return array("double", count, function(i)
    local x = (i + 0.75) * math.pi
    for _ = 1, 5 do
      x = x + bessel(0, x) / bessel(1, x)
    end
    return x
  end)
end

local function draw_j0(values)
  local rows, cols, lines = 11, 60, {}
  local zero, heights = zeros_of_j0(values.m + 1)[values.m], {}
  for col = 1, cols do
    heights[col] = math.floor(7 * (1 - bessel(0, zero * (col - 1) / (cols - 1))) + 0.5)
  end
  for row = 0, rows - 1 do
    local cells = {}
    for col = 1, cols do
      cells[col] = heights[col] == row and "█" or row == 7 and "─" or " "
    end
    lines[row + 1] = "│" .. table.concat(cells)
  end
  lines[rows + 1] = ("centre%53s"):format(("z[%d] = %.3f, rim"):format(values.m, zero))
  return lines
end

return lesson {
  title = "A discrete Hankel transform",
  page [[
    Light that passes through a round hole spreads into rings. A Fourier transform
    predicts them, but for anything round, one line from the centre to the rim tells
    the whole story. The transform of that **profile** is the **Hankel transform**.

    Where Fourier has sines, Hankel has the Bessel function J0, the shape of a ringing
    drum skin. It crosses 0 at `z[0]` = 2.405, `z[1]` = 5.520, and so on. You need
    not know more of it: `j0(x)` and its relative `j1(x)` work in a kernel as `sin` does.
  ]],
  figure {
    caption = "Output `m` measures how much of this shape a profile holds.",
    knobs = { { "m", 2, from = 0, to = 6 } },
    draw = draw_j0,
  },
  page [[
    With `n` samples of a profile `f`, and `S = z[n]`, the transform is

    ```text
       F[m] = sum of f[k] * T(k, m), for k from 0 to n - 1

              2 * j0(z[k] * z[m] / S)
    T(k, m) = ───────────────────────
                 (S * j1(z[k]))^2
    ```

    Here is the trap. Written as it stands, a kernel calls two Bessel functions for
    every term, each worth dozens of multiplications. But `T` does not depend on `f`.
    With many profiles, compute it **once**, and the rest is a matrix product:

    ```text
      profiles x n        n x n       profiles x n
    ┌─────────────┐   ┌─────────┐   ┌─────────────┐
    │      f      │ * │    T    │ = │      F      │
    └─────────────┘   └─────────┘   └─────────────┘
    ```

    Chapter 7 recomputed a cheap operator to save reading it. This one is dear and
    used again and again, so the balance tips the other way.
  ]],
  question(function(random)
    local n, profiles = 10 * random:int(3, 9), 100 * random:int(2, 9)
    return {
      ask = ("You transform %d profiles of %d samples. How many calls of `j0` does it take if `T` is stored?")
        :format(profiles, n),
      answer = n * n,
      wrong = { [n * n * profiles] = "That is without storing it.", [n * profiles] = "One for each element of `T`." },
      explanation = ("Without the table it would be %d times as many."):format(profiles),
    }
  end),
  exercise {
    id = "hankel",
    title = "Rings of light",
    task = [[
      Transform each row of `f` into the same row of `out`. Both are row-major, with
      `profiles` rows of `n`. `z` holds the first `n + 1` zeros of J0. Compute `T`
      only once, however many profiles there are.

      In the check, each row is a circular slit, larger than the one above. Watch the
      rings draw closer together as it grows.
    ]],
    entry = "void hankel(const double *f, const double *z, double *out, int profiles, int n)",
    sizes = { { 3, 7 }, { 1, 1 }, { 9, 4 }, { 2, 19 }, large { 53, 77 } },
    case = function(size, random)
      local profiles, n = size[1], size[2]
      local z = zeros_of_j0(n + 1)
      local weights = z:map(function(zero) return 2 / (z[n] * bessel(1, zero)) ^ 2 end)
      local t = array("double", n * n, function(i) return weights[i // n] * bessel(0, z[i // n] * z[i % n] / z[n]) end)
      local f = array("double", profiles * n, function(i)
        local radius = 0.04 + 0.11 * (i // n) / profiles
        return random:double(0, 0.02) + math.exp(-((z[i % n] / z[n] - radius) / 0.01) ^ 2) / radius
      end)
      return { f = matrix(f, n), z = z, profiles = profiles, n = n },
        { out = expect { f:times(t, n), absolute = 1e-9, columns = n, picture = true } }
    end,
    rules = {
      budget {
        "Floating-point operations for each term of the sums",
        measure = function(run, input)
          return run:total("flops64") / (input.profiles * input.n * input.n), select(2, run:most("flops64"))
        end,
        at_most = 16,
        advice = "A term needs one multiplication and one addition. What is being computed again for each profile?",
      },
    },
    hints = {
      "What is the same for every profile? Where can it wait between two launches?",
      "One kernel fills `T`, with a thread for each `(k, m)`. Another has a thread for each element of `out`.",
      "Store `T(k, m)` at `t[k * n + m]`. Then `out[p * n + m]` is the sum over `k` of `f[p * n + k] * t[k * n + m]`. "
        .. "Remember that `z` has `n + 1` elements.",
    },
    explanation = [[
      The costly functions ran `n * n` times, however many profiles there are. With `m`
      as the fast index of `T`, neighbouring threads read neighbouring elements in every
      turn of the sum. In production, the second kernel would be one call of gemm.
    ]],
    right = {
      weights_applied_late = {
        edit { "2 * j0(z[k] * z[m] / s) / (scale * scale)", "j0(z[m] / s * z[k]) / (scale * scale)" },
        edit { "t[k * n + m] =", "t[m * n + k] =" },
        edit { "f[p * n + k] * t[k * n + m]", "2 * t[m * n + k] * f[p * n + k]" },
      },
    },
    wrong = {
      last_zero_not_copied = { "uninitialized", edit { "z, z_bytes, hipMemcpy", "z, n * sizeof(double), hipMemcpy" } },
      weight_of_the_output = {
        "wrong-result", edit { "j1(z[k])", "j1(z[m])" },
        ask = "The weight belongs to a term of the sum. Should its index be the loop's, or the thread's?",
      },
      recomputed = {
        "rule",
        edit { "* t[k * n + m];", "* 2 * j0(t[k] * t[m] / t[n]) / (t[n] * t[n] * j1(t[k]) * j1(t[k]));" },
        edit { "(d_f, d_t, d_out", "(d_f, d_z, d_out" },
      },
    },
  },
  page [[
    That is the course. Each program of this chapter came from the same few questions.
    What is independent, and so becomes the grid? What must be finished first, and so
    becomes another launch? What can stay on the device? And what is being done twice?

    Take them to a program of your own. `hiptutor run` puts any HIP source under the
    checks that you have had here.
  ]],
  glossary = { ["Hankel transform"] = "The Fourier transform of something round, computed from its radial profile." },
}
