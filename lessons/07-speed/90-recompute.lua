return lesson {
  title = "Store it, or work it out again?",
  page [[
    On a CPU it is a good habit to tabulate what is costly, and look it up. On
    the MI210, reading one `double` from memory takes as long as about 110
    flops. A table is a gain only if its entries cost more than that, or if it
    is small and shared enough to stay in a cache.

    Multipole methods meet this choice. They describe a cluster of particles by
    a short list of *moments*, and move its centre by a distance `d` with a
    matrix, the shift operator. In one dimension:

    ```text
    out[0]     │ 1                          │   in[0]
    out[1]  =  │ d       1                  │   in[1]
    out[2]     │ d^2/2   d       1          │   in[2]
    out[3]     │ d^3/6   d^2/2   d       1  │   in[3]
    ```

    The entry `k` places left of the diagonal is `d^k / k!`. Each cluster has
    its own `d` and so its own matrix, whose entries are read just once.

    Calling `pow` for every entry would cost more than the read. But walking
    left from the diagonal, each entry follows from the one before by a
    **recurrence**: multiply by `d`, and divide by the new `k`.
  ]],
  question(function(random)
    local terms = 10 * random:int(2, 6)
    return {
      ask = ("A million clusters each store a full %d by %d matrix of doubles. How many GB is that?"):format(
        terms, terms),
      answer = terms * terms * 8 / 1000,
      within = 0.5,
      wrong = { [terms * terms / 1000] = "A double has 8 bytes." },
      explanation = "The distances, which say just as much, take 0.008 GB.",
    }
  end),
  exercise {
    id = "shift_moments",
    title = "An operator with no table",
    task = [[
      The template fills a table for each expansion, and then multiplies by it.
      Get the same results with no tables, and with no costly function for each
      entry. The budgets are for 24 terms.
    ]],
    entry = "void shift_moments(const double *in, const double *distance, double *out, int count, int terms)",
    sizes = { { 3, 5 }, { 1, 1 }, { 9, 31 }, large { 1201, 24 } },
    timed = true,
    case = function(size, random)
      local count, terms = size[1], size[2]
      local moments, distance = random:doubles(count * terms), random:doubles(count, -2, 2)
      local out = moments:map(function(_, at)
        local entry, sum = 1, 0
        for k = 0, at % terms do
          sum, entry = sum + entry * moments[at - k], entry * distance[at // terms] / (k + 1)
        end
        return sum
      end)
      return { ["in"] = matrix(moments, terms), distance = distance, count = count, terms = terms },
        { out = matrix(out, terms) }
    end,
    rules = {
      budget {
        "Bytes of device memory for each moment",
        measure = function(run, input)
          local bytes = 0
          for _, allocation in ipairs(run.allocations) do
            bytes = bytes + allocation.bytes
          end
          return bytes / #input["in"]
        end,
        at_most = 20,
        advice = "Only the inputs and the output need to be in memory.",
      },
      budget {
        "Flops for each entry of an operator",
        measure = function(run, input)
          return run:total("flops64", "flops32") / (#input["in"] * (input.terms + 1) / 2), run.launches[1]
        end,
        at_most = 50,
        advice = "Get each entry from the one before it.",
      },
    },
    template_fails = "rule",
    hints = {
      "Which entry of a row do you know with no arithmetic? In which direction should the loop run?",
      "Let `k` go from 0 to `i`. It pairs the entry `d^k / k!` with moment `i - k` of the same expansion.",
      "Start with `entry = 1`. In each turn add `entry * in[thread - k]`, and then do `entry *= d / (k + 1)`.",
    },
    explanation = [[
      The operator now exists one entry at a time, in a register. A division and
      a multiplication replace a write and a read, and the memory that is needed
      grows with `terms` and no longer with its square.
    ]],
    right = { "horner" },
    wrong = {
      pow_for_each = { "rule", edit { "sum += entry *", "sum += pow(d, k) / tgamma(k + 1.0) *" } },
      row_backwards = {
        "wrong-result", edit { "in[thread - k]", "in[thread - i + k]" },
        ask = "The entry for `k = 0` is 1. Which moment should it multiply: the first, or the thread's own?",
      },
      integer_division = {
        "wrong-result", edit { "d / (k + 1)", "d * (1 / (k + 1))" },
        ask = "Is there a division in your recurrence with an integer on both sides?",
      },
    },
  },
  page [[
    Had all clusters shared one `d`, a single small table would sit in the cache
    and might well win. Counts tell you which versions are worth trying. Between
    those, let honest timing on the real GPU decide.
  ]],
  glossary = { recurrence = "A rule that gives each value of a sequence from the one before." },
}
