local function draw_gap(values)
  local angle = 10 ^ values["power of ten"]
  local gap = 2 ^ (math.floor(math.log(angle, 2)) - 23)
  local digits = math.max(0, math.floor(-math.log(gap, 10)))
  return {
    ("an angle near %.0f radians"):format(angle),
    ("the next float is %.1e further on"):format(gap),
    "",
    ("decimals of its sine   0.%s%s     █ to be trusted"):format(("█"):rep(digits), ("·"):rep(7 - digits)),
  }
end

return lesson {
  title = "Fast maths",
  page [[
    When the profile names arithmetic as the limit, look at the maths functions.
    `sinf` is nearly exact for any float, however large. That takes dozens of
    instructions. The GPU also has single instructions that *approximate* a few
    functions, and **intrinsics** reach those with little or nothing around them:

    ```text
    careful           fast            the instruction behind it
    expf(x)           __expf(x)       2 to the power of x
    logf(x)           __logf(x)       the logarithm to base 2
    sinf(x)           __sinf(x)       the sine of an angle in turns
    cosf(x)           __cosf(x)       the cosine of an angle in turns
    1 / sqrtf(x)      rsqrtf(x)       one over the square root
    ```

    A turn is 2π radians. But call these as you would the careful ones: `__sinf`
    takes radians, and scales them for you. They are for floats, and those with
    `__` only for device code.

    The price is accuracy. `__sinf` first multiplies its angle by 1/2π, and rounds
    that to a float. The larger the angle, the more that rounding loses. `__expf`
    likewise gets worse as its argument grows. So ask two things: how large are
    my arguments, and how many digits do I need?
  ]],
  figure {
    caption = "What one rounding of the angle can cost. This is the spacing of floats, not a GPU's measured error.",
    knobs = { { "power of ten", 1, from = 0, to = 7 } },
    draw = draw_gap,
  },
  choice {
    ask = "Where is `__sinf` a good choice?",
    answer = "In a kernel limited by arithmetic, with angles below 10, for a picture",
    wrong = {
      ["In a kernel limited by memory bandwidth, with one sine for each element"] =
        "You would give up accuracy, and the kernel would still wait for memory.",
      ["In a kernel limited by arithmetic, with angles near a million, to six digits"] =
        "One rounding of such an angle already spoils the second decimal.",
    },
  },
  exercise {
    id = "ring_bell",
    title = "Ring a bell",
    task = [[
      A bell's sound is a sum of fading tones. For each of the `n` times `t[i]`,
      set `sound[i]` to the sum, over the `tones` values of `k`, of

      ```text
      exp(-decay[k] * t[i]) * sin(pitch[k] * t[i])
      ```

      The angles are from 0 to 10, and the exponents from -3 to 0. A result may
      be off by 0.0001 for each tone. The budget counts each vector instruction
      once for each active lane.
    ]],
    entry = "void ring_bell(const float *t, const float *decay, const float *pitch, float *sound, int n, int tones)",
    sizes = { { 300, 5 }, { 1, 1 }, { 3, 70 }, { 13309, 47 } },
    timed = true,
    case = function(size, random)
      local n, tones = size[1], size[2]
      local t, decay, pitch = random:floats(n, 0, 1), random:floats(tones, 0.5, 3), random:floats(tones, 1, 10)
      local decays, pitches, exp, sin = decay:list(), pitch:list(), math.exp, math.sin
      local sound = t:map(function(now)
        local sum = 0
        for k = 1, tones do
          sum = sum + exp(-decays[k] * now) * sin(pitches[k] * now)
        end
        return sum
      end)
      return { t = t, decay = decay, pitch = pitch, n = n, tones = tones },
        { sound = expect { sound, absolute = 1e-4 * tones } }
    end,
    rules = {
      budget {
        "Vector instructions for each term",
        measure = function(run, input) return run:total("active_lanes") / (input.n * input.tones), run.launches[1] end,
        at_most = 14,
        advice = "Both functions have a fast form. Keep the time and the sum in local floats.",
      },
      many_blocks(4),
      checks_calls(),
    },
    hints = {
      "The arguments are small, and four decimals are enough. Which forms of the two functions does that allow?",
      "Give each time a thread. It reads `t[i]` once, loops over the tones, and stores its sum once.",
      "In the loop: `sum += __expf(-decay[k] * now) * __sinf(pitch[k] * now);`. Three arrays go to the device, and "
        .. "two of them have `tones` elements.",
    },
    explanation = [[
      A term is now a few multiplications and two special instructions. The
      careful functions spent most of their work on last digits, and on huge or
      tiny values that this task never has.
    ]],
    right = {
      scaled_once = {
        edit { "sum = 0;", "sum = 0, back = -now;" },
        edit { "sum += __expf(-decay[k] * now) * __sinf(pitch[k] * now);",
          "sum = fmaf(__expf(decay[k] * back), __cosf(pitch[k] * now - 1.5707963f), sum);" },
      },
    },
    wrong = {
      careful = { "rule", edit { "__expf", "expf" }, edit { "__sinf", "sinf" },
        ask = "How many digits do your functions work out, and how many does the task need?" },
      careful_sine = { "rule", edit { "__sinf", "sinf" },
        ask = "One of the two functions is fast now. What does the other cost?" },
      in_turns = { "wrong-result", edit { "__sinf(pitch[k] * now)", "__sinf(pitch[k] * now * 0.15915494f)" },
        ask = "The instruction counts in turns. In what unit does the intrinsic take its angle?" },
    },
  },
  page [[
    The flag `-ffast-math` makes such trades for a whole file. It also lets the
    compiler reorder sums, and assume that no value is infinite or NaN. A test
    such as `isnan(x)` may then vanish. Intrinsics keep the choice with you, one
    call at a time.

    The simulator works these instructions out more exactly than the hardware
    does. So test your accuracy on a real GPU. AMD's *HIP math API* page lists
    the error of each function.
  ]],
  glossary = { intrinsic = "A function that the compiler turns directly into one or a few particular instructions." },
  reference = { { "__expf(x), __logf(x), __sinf(x), __cosf(x)", "Fast, less accurate forms of the float functions." } },
}
