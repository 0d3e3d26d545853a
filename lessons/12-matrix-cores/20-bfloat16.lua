local function widen(number)
  return (string.unpack("<f", string.pack("<I4", number << 16)))
end

local function narrow(value)
  local bits = string.unpack("<I4", string.pack("<f", value))
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16
end

return lesson {
  title = "bfloat16",
  glossary = { bfloat16 = "The upper 16 bits of a float. It has a float's range, and 2 to 3 decimal digits." },
  reference = {
    { "__float_as_uint(f), __uint_as_float(u)", "In a kernel: the same 32 bits as the other type, unconverted." },
  },
  page [[
    In training a network, some numbers are tiny and others huge, and range
    matters more than digits. **bfloat16** spends its 16 bits that way. It is
    simply the upper half of a float:

    ```text
               sign  exponent  fraction
    float       █    ▓▓▓▓▓▓▓▓  ░░░░░░░ ░░░░░░░░░░░░░░░░
    bfloat16    █    ▓▓▓▓▓▓▓▓  ░░░░░░░
                └──────── kept ──────┘ └─── dropped ──┘
    ```

    An MI210's ordinary instructions cannot add or multiply them. A kernel widens
    them, works in float, and narrows the result once, at the end.

    To widen, put 16 zero bits below the number, and take the whole as a float.
    A cast would convert the *value* of an integer. These two keep the *bits*:

    ```cpp
    float value = __uint_as_float(0x3fc00000u);   // 1.5
    uint32_t bits = __float_as_uint(value);       // 0x3fc00000 again
    ```
  ]],
  page [[
    To narrow, you could just drop the low 16 bits. But then every error is
    towards zero, and over thousands of steps the weights shrink. So round to the
    nearest. The dropped bits say how far the float is towards the next bfloat16:

    ```text
    kept  dropped
    3f80  7fff      under half way    stays      3f80
    3f80  8001      over half way     add 1      3f81
    3f80  8000      a tie, even       stays      3f80
    3f81  8000      a tie, odd        add 1      3f82
    ```

    A tie goes to the neighbour whose last bit is 0, so that ties go up as often
    as down. This is *round to nearest, ties to even*, as floats themselves do.

    It works for negative numbers too, since the sign has a bit of its own. If the
    fraction overflows, it carries into the exponent, and that is right as well.
  ]],
  question(function(random)
    local odd = 257 + 2 * random:int(0, 100)
    local even = (odd + 1) % 4 == 0 and odd + 1 or odd - 1
    return {
      ask = ("From 256 to 512, the bfloat16 numbers are 256, 258, 260 and so on. The last bit of 256 is 0, that of "
        .. "258 is 1, and so they alternate. What does %d round to?"):format(odd),
      answer = even,
      wrong = {
        [2 * odd - even] = "It is a tie, and that neighbour's last bit is 1.",
        [odd] = "No odd number in this range is a bfloat16.",
      },
      explanation = "It is a tie, and here the multiples of 4 are those whose last bit is 0.",
    }
  end),
  exercise {
    id = "bfloat_step",
    title = "A step of training",
    task = [[
      `weights` and `slopes` hold the bits of `n` bfloat16 numbers. On the GPU,
      replace each weight by `weight - rate * slope`. Work in float, and round
      once: to the nearest, with ties to even.

      Every bit is compared. There are no NaNs or infinities.
    ]],
    entry = "void bfloat_step(uint16_t *weights, const uint16_t *slopes, float rate, int n)",
    sizes = { 333, 1, 65, 50021 },
    case = function(n, random)
      -- A slope is at most 2^5 times smaller than its weight, so the float result is exact, fused or not.
      local weights = random:array("uint16", n, 90 << 7, 160 << 7)
      weights = weights:map(function(v) return v | random:int(0, 1) << 15 end)
      local slopes = weights:map(function(v) return v - random:int(128, 640) ~ random:int(0, 1) << 15 end)
      local rate = random:pick { 0.75, 0.375 }
      return { weights = weights, slopes = slopes, rate = rate, n = n },
        { weights = weights:zip(slopes, function(w, s) return narrow(widen(w) - rate * widen(s)) end) }
    end,
    rules = {
      budget {
        "Bytes read and written in global memory for each weight",
        measure = function(run, input) return run:total("load_bytes", "store_bytes") / input.n, run.launches[1] end,
        at_most = 8,
        advice = "Keep the floats in registers. One kernel can widen, compute and narrow.",
      },
      many_blocks(4),
      checks_calls(),
    },
    hints = {
      "Write two `__device__` functions, `widen` and `narrow`. Where in a float do the 16 bits belong?",
      "`widen` is `__uint_as_float((uint32_t)number << 16)`. In `narrow`, split the float's bits into `bits >> 16` "
        .. "and `bits & 0xffff`.",
      "Add 1 to the kept bits if the dropped ones are above `0x8000`, or equal to it while the kept bits are odd.",
    },
    explanation = [[
      The solution rounds without a branch. Adding `0x7fff` carries into the kept
      bits just when the dropped ones are over half way. One more, for an odd
      number, makes a tie carry too.
    ]],
    right = { "by_cases" },
    wrong = {
      cut_off = {
        "wrong-result", edit { "(bits + 0x7fff + odd)", "bits" },
        ask = "The dropped bits are `0xffff`. Which of the two neighbours is nearer?",
      },
      ties_up = {
        "wrong-result", edit { "0x7fff + odd", "0x8000" },
        ask = "The dropped bits are exactly `0x8000`. What decides the direction?",
      },
      rounded_twice = {
        "wrong-result", edit { "rate * widen(slopes[i])", "widen(narrow(rate * widen(slopes[i])))" },
        ask = "How many times is a value narrowed on its way to the result?",
      },
      one_block = {
        "rule", edit { "if (i < n)", "for (; i < n; i += 256)" }, edit { "(n + 255) / 256", "1" },
        ask = "How many compute units does your launch use?",
      },
    },
  },
  page [[
    In real code, `hip_bfloat16` from `<hip/hip_bfloat16.h>` does this rounding,
    and takes care of NaNs.

    Even good rounding loses a change of less than about 1 part in 500. So training
    usually keeps a float copy of the weights to add up its small steps, and uses
    16 bits for the matrix products.
  ]],
}
