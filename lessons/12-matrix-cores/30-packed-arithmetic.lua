-- The bits of the half that x = x * x + c reaches. A double holds x * x + c exactly, so each step rounds once.
local function orbit(bits, steps)
  local c, x, gap = -(1 + (bits & 1023) / 1024), 0, 1
  for _ = 1, steps do
    x, gap = x * x + c, 2 ^ -10
    while gap > 2 ^ -24 and math.abs(x) < 1024 * gap do
      gap = gap / 2
    end
    local huge = 1.5 * 2 ^ 52 * gap -- a double whose last bit is worth `gap`
    x = x + huge - huge
  end
  local exponent = math.floor(math.log(gap, 2) + 24.5)
  return (x < 0 and 0x8000 or 0) + (exponent << 10) + math.floor(math.abs(x) / gap)
end

return lesson {
  title = "Two halves at once",
  glossary = { ["packed arithmetic"] = "Instructions that work on two values in each lane at once." },
  reference = {
    { "__hfma2(a, b, c)", "`a * b + c` on both halves of a `__half2`, in one instruction." },
    { "__halves2half2(low, high)", "Packs two halves. `__low2half` and `__high2half` take them out again." },
  },
  page [[
    Halves save bytes, but arithmetic on a single half is no faster than on a float.
    A register has 32 bits, and the upper 16 just stand idle. A `__half2` fills
    them with a second value, and a **packed** instruction works on both:

    ```text
               __hfma                    __hfma2
          ┌──────┬──────┐            ┌──────┬──────┐
       a  │      │  a0  │            │  a1  │  a0  │
     x b  │      │  b0  │            │  b1  │  b0  │
     + c  │      │  c0  │            │  c1  │  c0  │
          └──────┴──────┘            └──────┴──────┘
      64 results a wavefront     128 results a wavefront
    ```

    `__hfma(a, b, c)` is a *fused* multiply-add: `a * b + c`, rounded only once.

    | Call | Gives |
    | --- | --- |
    | `__hfma2(a, b, c)` | `a * b + c` on both halves |
    | `__hadd2(a, b)`, `__hmul2(a, b)` | The sum or product on both halves |
    | `__halves2half2(low, high)` | A pair of two halves |
    | `__half2half2(h)`, `__float2half2_rn(f)` | A pair that holds one value twice |
    | `__low2half(pair)`, `__high2half(pair)` | One of its halves |
  ]],
  page [[
    Two neighbours in an array are a pair already, if the first has an even
    index. This reads elements `2 * i` and `2 * i + 1`:

    ```cpp
    __half2 pair = reinterpret_cast<const __half2 *>(values)[i];
    ```

    ```text
    element    0   1   2   3   4   5   6
             ┌───────┬───────┬───────┬───┐
    thread   │   0   │   1   │   2   │ 3 │ ◄─ no partner
             └───────┴───────┴───────┴───┘
    ```

    Half as many threads are needed. If `n` is odd, the last pair would reach past
    the end. Either read and write that element alone, or make the buffers one
    element longer and fill the spare one with zero.
  ]],
  question(function(random)
    local pairs_needed = random:int(300, 900)
    return {
      ask = ("Each thread takes one pair. How many threads do %d halves need?"):format(2 * pairs_needed - 1),
      answer = pairs_needed,
      wrong = { [pairs_needed - 1] = "Then no thread takes the last half." },
      explanation = "That is `(n + 1) / 2`.",
    }
  end),
  exercise {
    id = "packed_orbits",
    title = "Pack the orbits",
    task = [[
      For each of `n` values of `c`, this kernel repeats `x = x * x + c`. It reads
      little and computes a lot. Make it do that with about half as many
      instructions, for any `n`.

      The results must stay the same to the last bit, so keep the multiply-add
      fused and in half precision.
    ]],
    entry = "void packed_orbits(const uint16_t *c, uint16_t *x, int n, int steps)",
    sizes = { 7, 1, 64, 513, 24001 },
    case = function(n, random)
      local steps, known = n > 1000 and 200 or random:int(5, 12), {}
      local c = random:array("uint16", n, 0xbc00 + 600, 0xbc00 + 950) -- from -1.59 to -1.93
      return { c = c, n = n, steps = steps }, {
        x = c:map(function(bits)
          known[bits] = known[bits] or orbit(bits, steps)
          return known[bits]
        end),
      }
    end,
    rules = {
      budget {
        "Vector instructions for one step of 64 values",
        measure = function(run, input)
          return 64 * run:total("vector_instructions") / (input.n * input.steps), run.launches[1]
        end,
        at_most = 0.8,
        advice = "Give each thread two different values in a `__half2`, and keep them packed through the loop.",
      },
      many_blocks(2),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "Which two elements does thread `i` take? How many threads does that need?",
      "Make `add` and `value` pairs, and call `__hfma2`. Thread `i` has work if `2 * i < n`.",
      "If `2 * i + 1 == n`, build the pair with `__half2half2(c[2 * i])`, and store only `__low2half(value)`.",
    },
    explanation = [[
      Each half of a pair is rounded just as it would be alone, so no bit changes.
      The thread without a partner runs the same loop as the others. A loop of its
      own would make its wavefront run both.
    ]],
    right = { "padded" },
    wrong = {
      same_value_twice = {
        "rule", from = "template",
        edit { "value = __hfma(value, value, add);",
          "value = __low2half(__hfma2(__half2half2(value), __half2half2(value), __half2half2(add)));" },
        ask = "How many different elements does one of your packed instructions advance?",
      },
      last_left_out = {
        "wrong-result", edit { "if (2 * i >= n)", "if (i >= n / 2)" },
        ask = "With 7 elements, which thread takes element 6?",
      },
      always_whole = {
        "out-of-bounds", edit { "whole = 2 * i + 1 < n", "whole = true" },
        ask = "With 7 elements, where is the upper half of the last pair?",
      },
    },
  },
  page [[
    These orbits are chaotic: in float, the same steps end somewhere quite different.
    Packed halves suit work in which 3 digits are enough at every step, such as
    adjusting the pixels of a picture. Long sums still belong in float.

    The MI210 can also pack two *floats*, in a pair of registers. The compiler does
    that by itself where it finds two like operations side by side. The next
    lesson gives it plenty of those.
  ]],
}
