local INPUTS, HIDDEN, CLASSES = 64, 128, 10

local function forward(x, w1, b1, w2, b2)
  local bias = b1:list()
  local hidden = x:times(w1, INPUTS):map(function(v, i)
    v = v + bias[i % HIDDEN + 1]
    return v > 0 and v or 0
  end)
  -- A double holds the exponential of any score here.
  local powers = hidden:times(w2, HIDDEN):map(function(v, i) return math.exp(v + b2[i % CLASSES]) end)
  local sums = powers:times(array("double", CLASSES, 1), CLASSES)
  return powers:map(function(v, i) return v / sums[i // CLASSES] end)
end

return lesson {
  title = "A small network",
  page [[
    A network that reads digits takes a picture of 8 by 8 pixels, and gives the chance
    of each digit from 0 to 9. Running it is called the **forward pass**. It takes a
    *batch* of samples at once, one in each row:

    ```text
         x               hidden              scores           chances
    batch by 64 ─────► batch by 128 ─────► batch by 10 ─────► batch by 10
           times w1, + b1,       times w2, + b2        softmax
           ReLU                                        of each row
    ```

    For one sample, that is:

    ```text
    hidden[j]  = max(0, b1[j] + sum over k of x[k] * w1[k * 128 + j])
    scores[c]  = b2[c] + sum over j of hidden[j] * w2[j * 10 + c]
    e[c]       = exp(scores[c] - the largest of the 10 scores)
    chances[c] = e[c] / the sum of the 10 e
    ```

    `max(0, ...)` is the ReLU. Taking off the largest score changes no chance, but keeps
    `expf` from overflowing. One kernel for a layer, launched twice, and one for the
    softmax make a right answer.
  ]],
  question(function(random)
    local batch = 100 * random:int(2, 9)
    return {
      ask = ("How many multiply-adds does the first layer take for a batch of %d?"):format(batch),
      answer = batch * INPUTS * HIDDEN,
      wrong = {
        [batch * HIDDEN] = "That many hidden values are made. Each is a sum over 64 inputs.",
        [INPUTS * HIDDEN] = "That is for one sample.",
      },
      explanation = ("The second takes only %d. Tune the first layer first."):format(batch * HIDDEN * CLASSES),
    }
  end),
  page [[
    A thread for each hidden value loads two floats for each multiply-add, and waits
    for them. The shapes are fixed, so make them constants: the compiler can then unroll
    the loops, and have many loads under way.

    Next, load less. Bring a block's inputs into shared memory once. A thread that keeps
    4 samples times 4 hidden values in registers then reads 4 inputs and 4 weights for
    16 multiply-adds. The weights are one `float4`.

    Last, notice that no sample needs any other. Unlike the last two programs, this one
    has no point at which all blocks must meet. A block can take its own samples all the
    way, and their hidden values need never reach global memory:

    ```text
    32 rows of x ──► shared ──► layer 1 ──► shared ──► layer 2, softmax
      8 KiB          barrier    4 by 4 in   16 KiB,    8 lanes share a
                                a thread    barrier    sample; shuffles
    ```

    Copy `w2` into shared memory too. Pad each row of hidden values by 8
    floats, so that the lanes of different samples read different banks.

    The matrix cores of chapter 12 are another way to do the layers.
  ]],
  exercise {
    id = "digit_network",
    title = "Run the network",
    task = [[
      Fill `chances` for `batch` samples. All matrices are row-major, with the shapes of
      the lesson. A chance may be off by 0.001. Scores can be above 100.

      The hidden values must stay on the device. Check your HIP calls.

      The speed levels are for a batch of 6,521:

      | Level | Within | One way there |
      | --- | --- | --- |
      | 1 | 77 µs | Constant shapes, and unrolled loops |
      | 2 | 35 µs | Inputs in shared memory, and several results for each thread |
      | 3 | 14 µs | One launch, with the hidden values in shared memory |
    ]],
    entry = "void digit_network(const float *x, const float *w1, const float *b1, const float *w2, const float *b2, "
      .. "float *chances, int batch)",
    sizes = { { 3 }, { 1 }, { 37, lift = 100 }, large { 6521 } },
    timed = true,
    speed_levels = { 77, 35, 14 },
    case = function(size, random)
      local batch, lift = size[1], size.lift or 0
      local x = random:floats(batch * INPUTS, 0, 1)
      local w1, b1 = random:floats(INPUTS * HIDDEN, -0.3, 0.3), random:floats(HIDDEN, -0.5, 0.5)
      local w2, b2 = random:floats(HIDDEN * CLASSES, -0.3, 0.3), random:floats(CLASSES, lift - 1, lift + 1)
      return {
        x = matrix(x, INPUTS), w1 = matrix(w1, HIDDEN), b1 = b1, w2 = matrix(w2, CLASSES), b2 = b2, batch = batch,
      }, { chances = expect { forward(x, w1, b1, w2, b2), columns = CLASSES, absolute = 1e-3, relative = 0 } }
    end,
    rules = {
      many_blocks(2),
      budget {
        "Bytes for each sample that cross between host and device",
        measure = function(run, input) return (run:copied("h2d") + run:copied("d2h")) / input.batch end,
        at_most = 420,
        advice = "A sample's inputs go in (256 bytes), and its chances come out (40). Do both layers in kernels.",
      },
      checks_calls(),
    },
    hints = {
      "Each layer is a matrix product with a little extra at the end. What differs between the two?",
      "Start with a thread for each result of a layer, and a thread for each row of the softmax. The profile then "
        .. "shows which launch to work on, and that its loads are the limit.",
      "Give 256 threads 32 samples. Thread `t` sums hidden values `4 * (t % 32)` onwards for samples `4 * (t / 32)` "
        .. "onwards, into shared memory. After a barrier, 8 lanes share a sample: each takes 16 hidden values for all "
        .. "10 scores, and three rounds of shuffles add them up.",
    },
    explanation = [[
      The threads change roles at the barrier. Before it, they are laid out to reuse
      loads in a wide product. After it, they are laid out to share a narrow one. Shared
      memory hands the values from one layout to the other, as a launch would, but
      without the trip through global memory.
    ]],
    right = { "plain", "level_1", "level_2" },
    wrong = {
      one_block = { "rule", ask = "The samples do not depend on each other. Why should one block take them all?" },
      overflow = {
        "wrong-result", edit { "scores[c] - most", "scores[c]" },
        ask = "What is `expf(100)` in a float?",
      },
      no_relu = {
        "wrong-result", edit { "fmaxf(units[k], 0)", "units[k]" },
        ask = "Your chances add up to 1, but are not the right ones. What becomes of a negative hidden value?",
      },
    },
  },
  page [[
    This works because a sample's hidden values fit in shared memory. In a large network
    they do not, and each layer is a call to a library. Even there, the bias and the
    ReLU are fused into the end of the product, while the sums are still in registers.
  ]],
  glossary = { ["forward pass"] = "Running a network from its inputs to its outputs, without training it." },
}
