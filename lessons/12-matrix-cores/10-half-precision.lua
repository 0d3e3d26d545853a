-- The value of a normal half, from its bits.
local function value_of(bits)
  return (bits >> 15 == 1 and -1 or 1) * (1024 + (bits & 1023)) * 2.0 ^ ((bits >> 10 & 31) - 25)
end

-- Rounds a whole number to so many significant bits, and a tie to the even neighbour.
local function rounded(value, bits)
  local gap = 1
  while value >= gap << bits do
    gap = 2 * gap
  end
  local steps, rest = value // gap, value % gap
  return gap * (steps + ((2 * rest > gap or (2 * rest == gap and steps % 2 == 1)) and 1 or 0))
end

return lesson {
  title = "Half precision",
  glossary = {
    half = "A floating-point number of 16 bits. It has about 3 decimal digits, and ends at 65,504.",
    ["mixed precision"] = "Storing numbers in a small type, while multiplying and adding them in a larger one.",
  },
  reference = {
    { "__half2float(h), __float2half(f)", "Widen a `__half` exactly, or round a float to one. In `<hip/hip_fp16.h>`." },
  },
  page [[
    Sound, pictures and the weights of a neural network seldom need the 7
    digits of a float. A **half** takes 2 bytes, so twice as many fit in memory
    and twice as many arrive each second. The matrix cores, at the end of this
    chapter, are also at their fastest with them.

    ```text
            sign  exponent  fraction                  digits   largest
    float    █    ▓▓▓▓▓▓▓▓  ░░░░░░░░░░░░░░░░░░░░░░░   about 7  3.4e38
    half     █    ▓▓▓▓▓     ░░░░░░░░░░                about 3  65,504
    ```

    The exponent chooses a power of two. The 10 bits of the fraction then cut the
    way to the next power into 1024 equal steps. From 1024 to 2048 a step is 1.
    From 2048 to 4096 it is 2, so there is no half for 2049.

    ```cpp
    #include <hip/hip_fp16.h>

    __half h = __float2half(0.1f);   // rounds, to 0.0999756
    float f = __half2float(h);       // always exact
    __half p = __hmul(h, h);         // a half again, like __hadd(h, h)
    ```

    Host code often keeps halves as plain `uint16_t` bits. `hipMemcpy` moves
    bytes, so it can copy those straight into a buffer of `__half`.
  ]],
  figure {
    caption = "Add one term again and again, rounding after each addition. Raise the count: where does the half stop?",
    knobs = { { "count", 3000, from = 500, to = 8000, step = 500 }, { "term", 1, values = { 1, 2, 3, 5 } } },
    draw = function(values, width)
      local exact, sum = values.count * values.term, 0
      for _ = 1, values.count do
        sum = rounded(sum + values.term, 11)
      end
      local room = math.max(8, math.min(50, width - 20))
      local function bar(name, value)
        return ("%-9s %5d "):format(name, value) .. ("█"):rep(room * value // (11000 * values.term))
      end
      return { bar("in float", exact), bar("in half", sum), "", ("The half is off by %+d."):format(sum - exact) }
    end,
  },
  page [[
    So a half is good for *storing* a number and bad for *working* with it.

    - A sum grows while its terms do not. Each addition loses more of the term,
      and at last all of it.
    - A product soon passes 65,504, and becomes infinity.

    The cure is **mixed precision**. Keep halves in memory, where bytes cost
    time. Widen each as it arrives in a register, and work in float.

    ```text
    memory ──► half ──► widen ──► multiply ──► add
    └── 2 bytes ──┘     └──────── float ─────────┘
    ```
  ]],
  choice {
    ask = "`h` is a half that holds 300. What is `__half2float(__hmul(h, h))`?",
    answer = "Infinity",
    wrong = {
      ["90,000"] = "The product is made as a half, before it is widened. What is the largest half?",
      ["65,504"] = "That is the largest half, but a result that is too large does not stop there.",
    },
    explanation = "Widening cannot bring back what was lost before it.",
  },
  exercise {
    id = "half_clip_energy",
    title = "Find the bug: the energy of a clip",
    task = [[
      `energy[c]` is the sum of the squares of the `length` samples of clip `c`.
      The samples are halves, between -1024 and 1024. This program is slightly
      off for quiet clips, and gives infinity for loud ones.

      Mend it, so that each energy is right to 1 part in 10,000. The samples must
      stay halves in the GPU's memory.
    ]],
    entry = "void clip_energy(const uint16_t *samples, float *energy, int clips, int length)",
    sizes = { { 3, 2900 }, { 1, 1 }, { 5, 301 }, { 61, 1999 } },
    case = function(size, random)
      local clips, length = size[1], size[2]
      local quiet = length == 2900
      local bits = random:array("uint16", clips * length, 12 << 10, ((quiet and 16 or 25) << 10) - 1)
      bits = bits:map(function(v, i) return v | (v + i) % 2 << 15 end)
      local values = bits:map(value_of, "double")
      local energy = array("double", clips, function(c)
        local clip = values:slice(c * length, length)
        return clip:dot(clip)
      end)
      return { samples = bits, clips = clips, length = length },
        { energy = expect { energy, terms = energy, relative = 1e-4 } }
    end,
    rules = {
      budget {
        "Bytes read from global memory for each sample",
        measure = function(run, input) return run:total("load_bytes") / #input.samples, run.launches[1] end,
        at_most = 3,
        advice = "Leave the samples as halves, and widen each one in the kernel that squares it.",
      },
      many_blocks(4),
      checks_calls(),
    },
    template_fails = "wrong-result",
    hints = {
      "Follow one sample from memory to `cell`. Which of the values on its way are halves?",
      "Two results are rounded to half: the square, and the running sum. Either can pass 65,504.",
      "Make `mine` a float. Widen `clip[i]` with `__half2float` first, and then square it.",
    },
    explanation = [[
      The square of a half always fits in a float exactly, and a float sum has 13
      more bits to lose. The kernel reads the same 2 bytes for each sample as before.
    ]],
    right = { "by_atomics" },
    wrong = {
      square_in_half = {
        "wrong-result", edit { "sample * sample", "__half2float(__hmul(clip[i], clip[i]))" },
        ask = "A sample is 300. In which type is its square first held?",
      },
      sum_in_half = {
        "wrong-result", edit { "mine += sample * sample", "mine = __half2float(__float2half(mine + sample * sample))" },
        ask = "How many digits does the running sum keep from one turn to the next?",
      },
      widened_by_host = { "rule", ask = "How many bytes does a sample take in the GPU's memory now?" },
    },
  },
  page [[
    Halves are also weak near zero. Below about 0.00006 they are *subnormal*: they
    lose digits, and under 0.00000003 they round to 0. The next lesson has a
    16-bit type with a far wider range.
  ]],
}
