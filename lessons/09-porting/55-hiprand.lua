local function draw_darts(values)
  local rows, cols, cells, hits, state = 11, 22, {}, 0, values.seed
  local function uniform()
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 40) / (1 << 24)
  end
  for _ = 1, values.darts do
    local x, y = uniform(), uniform()
    local inside = x * x + y * y <= 1
    hits = hits + (inside and 1 or 0)
    cells[math.floor(y * rows) * cols + math.floor(x * cols)] = inside and "█" or "░"
  end
  local lines = {}
  for row = rows - 1, 0, -1 do
    local line = {}
    for col = 0, cols - 1 do
      line[col + 1] = cells[row * cols + col] or " "
    end
    lines[#lines + 1] = "│" .. table.concat(line) .. "│"
  end
  lines[#lines + 1] = ("4 * %d / %d = %.3f"):format(hits, values.darts, 4 * hits / values.darts)
  return lines
end

-- Random numbers differ between libraries, so a run is judged by what any good generator gives.
local function judge_run(points, hits, n)
  local surely, perhaps, repeats = 0, 0, 0
  for i = 0, n - 1 do
    local x, y = points[i], points[n + i]
    if not (x >= 0 and x <= 1 and y >= 0 and y <= 1) then
      return ("Dart %d is at (%g, %g), outside the unit square."):format(i, x, y)
    end
    surely = surely + (x * x + y * y <= 1 - 1e-6 and 1 or 0)
    perhaps = perhaps + (x * x + y * y <= 1 + 1e-6 and 1 or 0)
    repeats = repeats + ((x == y or x == points[(i + 1) % n]) and 1 or 0)
  end
  if hits < surely or hits > perhaps then
    return ("%d darts are inside the quarter circle, but the count is %d."):format(surely, hits)
  elseif repeats > 5 or math.abs(hits / n - math.pi / 4) > 7 * 0.41 / math.sqrt(n) then
    return "The darts are not spread evenly over the square."
  end
end

return lesson {
  title = "cuRAND to hipRAND",
  page [[
    A **Monte Carlo** method answers a question by sampling. Throw darts at a unit
    square, and the share that lands within 1 of a corner tends to pi / 4.

    C's `rand()` cannot serve a GPU: it has one hidden state, and each number
    depends on the last. **hipRAND** fills a device buffer in parallel:

    ```cpp
    #include <hiprand/hiprand.h>                  // link with -lhiprand

    hiprandGenerator_t generator;
    hiprandCreateGenerator(&generator, HIPRAND_RNG_PSEUDO_PHILOX4_32_10);
    hiprandSetPseudoRandomGeneratorSeed(generator, seed);
    hiprandGenerateUniform(generator, d_numbers, count);   // floats in (0, 1]
    hiprandDestroyGenerator(generator);
    ```

    `curand` becomes `hiprand`, and `CURAND` becomes `HIPRAND`. hipify may leave
    the folder out of the `#include`. The check runs the real library.
  ]],
  figure {
    caption = "Each further digit of pi costs a hundred times the darts.",
    knobs = { { "darts", 100, values = { 10, 100, 1000, 10000, 100000 } }, { "seed", 1, from = 1, to = 9 } },
    draw = draw_darts,
  },
  page [[
    To save the trip through memory, a kernel can draw its own numbers. Each thread
    keeps a state, with the same seed and a **subsequence** of its own:

    ```cpp
    #include <hiprand/hiprand_kernel.h>

    hiprandStatePhilox4_32_10_t state;
    hiprand_init(seed, i, 0, &state);       // subsequence i, from its start
    float x = hiprand_uniform(&state);
    ```
  ]],
  choice {
    ask = "All threads call `hiprand_init(seed, 0, 0, &state)` and throw a dart. What is the estimate of pi?",
    answer = "0 or 4",
    wrong = {
      ["About 3.14"] = "Same seed, same subsequence: what does each thread draw?",
      ["Different on each run"] = "The numbers only look random. A seed fixes them all.",
    },
    explanation = "They all throw the same dart.",
  },
  exercise {
    id = "port_random",
    title = "Port a Monte Carlo program",
    task = [[
      Port `darts`, and mend a fault that it had all along: it ignores its seeds.
      Runs with the same seed must throw the same darts, and other runs other darts.
    ]],
    entry = "void darts(const int *seeds, int runs, int n, float *points, int *hits)",
    needs = { { header = "hiprand/hiprand.h", library = "hiprand", install = "the package libhiprand-dev" } },
    sizes = { 500, large(3001) },
    case = function(n, random)
      local seed = random:int(1, 1000000)
      return { seeds = { seed, seed + random:int(1, 1000), seed }, runs = 3, n = n },
        { points = expect { room = 6 * n }, hits = expect { room = 3 } }
    end,
    verify = function(output, input)
      local n, same, different = input.n, 0, 0
      for run = 0, 2 do
        local problem = judge_run(output.points:slice(2 * n * run, 2 * n), output.hits[run], n)
        if problem then
          return false, ("Run %d: %s"):format(run, problem)
        end
      end
      for i = 0, 2 * n - 1 do
        different = different + (output.points[i] ~= output.points[2 * n + i] and 1 or 0)
        same = same + (output.points[i] == output.points[4 * n + i] and 1 or 0)
      end
      if different < n then
        return false, "Runs 0 and 1 have different seeds, but threw the same darts."
      end
      return same == 2 * n, "Runs 0 and 2 have the same seed, but threw different darts."
    end,
    template_fails = "compile-error",
    hints = {
      "Which call on the first page has no twin in the CUDA source?",
      "The header is `<hiprand/hiprand.h>`, and the constant in capitals changes too.",
      "Call `hiprandSetPseudoRandomGeneratorSeed(generator, seed)` after creating the generator and before using it.",
    },
    explanation = [[
      A generator that is given no seed has a fixed one, so the three runs were one
      run three times. Their agreement would have looked like great precision.
    ]],
    right = { "in_the_kernel" },
    wrong = {
      seed_ignored = {
        "wrong-result", edit { "hiprandSetPseudoRandomGeneratorSeed(generator, seed);", "" },
        ask = "The numbers look random. Would another `seed` give other ones?",
      },
      half_the_numbers = { "uninitialized", edit { "d_points, 2 * n);", "d_points, n);" } },
    },
  },
  page [[
    Do not expect a seed to give the same numbers on AMD as on NVIDIA. A ported
    Monte Carlo code is tested as this check tests yours: by its statistics, and by
    whether a run can be repeated.
  ]],
  glossary = { seed = "The number that fixes a generator's whole sequence, so that a random run can be repeated." },
  reference = { { "hiprandGenerateUniform(generator, d_x, count)", "Floats in (0, 1]. Link with `-lhiprand`." } },
}
