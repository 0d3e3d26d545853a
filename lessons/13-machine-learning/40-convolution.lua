local function draw_group(values)
  local filters, group = 20, values.GROUP
  local groups, cells = ceil_div(filters, group), {}
  for g = 0, groups - 1 do
    local used = math.min(group, filters - g * group)
    cells[g + 1] = ("█"):rep(used) .. ("▒"):rep(group - used)
  end
  return {
    "20 filters at one pixel     █ a sum in a register   ▒ past the last",
    "",
    table.concat(cells, " "),
    "",
    ("threads for this pixel                     %d"):format(groups),
    ("reads of the image for each multiply-add   %.2f"):format(groups / filters),
  }
end

-- A row for each weight of a filter, and a column for each pixel: the value that the weight meets there.
local function patches_of(image, channels, height, width)
  local patches = array("float", channels * 9 * height * width, 0)
  for weight = 0, channels * 9 - 1 do
    local c, down, right = weight // 9, weight % 9 // 3 - 1, weight % 3 - 1
    for y = math.max(0, -down), height - 1 - math.max(0, down) do
      local to, from = (weight * height + y) * width, (c * height + y + down) * width + right
      for x = math.max(0, -right), width - 1 - math.max(0, right) do
        patches[to + x] = image[from + x]
      end
    end
  end
  return patches
end

return lesson {
  title = "Convolution",
  page [=[
    Networks for pictures are built from **convolutions**. One is like the blur
    of chapter 3, with a weight for each of the 3 by 3 neighbours. But its image
    has several planes, called **channels**, such as red, green and blue. A
    **filter** has 3 by 3 weights for every channel, and adds all the products
    into one number. A layer has many filters, and each makes one output plane.

    ```text
    channel 0    channel 1         filter 0     filter 1     filter 2
    · · · · ·    · · · · ·         · · · · ·    · · · · ·    · · · · ·
    · █ █ █ ·    · █ █ █ ·         · · · · ·    · · · · ·    · · · · ·
    · █ █ █ ·    · █ █ █ ·   ──►   · · █ · ·    · · █ · ·    · · █ · ·
    · █ █ █ ·    · █ █ █ ·         · · · · ·    · · · · ·    · · · · ·
    ```

    For filter `f` at row `y` and column `x`, add up over every channel `c`, and
    over `i` and `j` from 0 to 2:

    ```cpp
    sum += image[(c * height + y + i - 1) * width + x + j - 1]
         * weights[((f * channels + c) * 3 + i) * 3 + j];
    ```

    A neighbour outside the image counts as 0. Test its row and its column
    separately, since one step left of a row is the end of the row above.

    Then add the filter's bias, and replace a negative result by 0. That last
    step is called a **ReLU**. Both are free while the sum is in a register:

    ```cpp
    out[(f * height + y) * width + x] = fmaxf(sum + bias[f], 0.0f);
    ```
  ]=],
  question(function(random)
    local channels, filters = random:int(3, 8), 8 * random:int(2, 6)
    return {
      ask = ("A layer has %d channels and %d filters. How many multiply-adds use one value from the middle of the "
        .. "image?"):format(channels, filters),
      answer = 9 * filters,
      wrong = {
        [9 * channels] = "That is how many values one output needs. This value lies in only one channel.",
        [filters] = "Each filter uses it for nine different pixels.",
        [9 * channels * filters] = "The value lies in only one of the channels.",
      },
      explanation = "With a thread for each output, it would be read that many times.",
    }
  end),
  page [[
    The outputs of all filters at one pixel need the *same* image values. So let
    one thread compute a group of them. It reads a value once, and adds it into
    several sums:

    ```cpp
    float sums[GROUP] = {};
    // for each channel, and each of the nine neighbours:
    float v = ...;                        // one read of the image
    #pragma unroll
    for (int g = 0; g < GROUP; g++)       // GROUP multiply-adds
        if (first + g < filters)
            sums[g] += v * ...;           // the weight of filter first + g
    ```

    `GROUP` is a constant, so the loop is unrolled and `sums` stays in registers.
    Take the pixel from the global index along x, so that lanes read neighbours,
    and let `first` be `blockIdx.y * GROUP`.

    The weights cost little. They are few, and all lanes of a wavefront want the
    same one at the same moment.
  ]],
  figure {
    caption = "A larger group reads less. What becomes of the number of threads, and of the last group?",
    knobs = { { "GROUP", 4, values = { 1, 2, 4, 8, 16, 32 } } },
    draw = draw_group,
  },
  exercise {
    id = "convolution_layer",
    title = "A layer of filters",
    task = [[
      Write the layer, with its bias and ReLU, for any number of channels and
      filters and any size of image. The template gives the arrays' layouts.

      Use each value that you read from the image several times: a group of 4
      filters is enough, and so is a shared tile. Reads of the weights and the
      bias are not counted, provided that they are not in the image's buffer.
      Check your HIP calls.
    ]],
    entry = "void convolution_layer(const float *image, const float *weights, const float *bias, float *out, "
      .. "int channels, int filters, int height, int width)",
    sizes = { { 2, 3, 4, 5 }, { 1, 1, 1, 1 }, { 3, 11, 17, 19 }, { 1, 35, 3, 2 }, { 5, 23, 61, 83 } },
    case = function(size, random)
      local channels, filters, height, width = size[1], size[2], size[3], size[4]
      local image, weights = random:floats(channels * height * width), random:floats(filters * channels * 9)
      local bias, pixels = random:floats(filters), height * width
      local out = weights:times(patches_of(image, channels, height, width), channels * 9)
        :map(function(sum, i) return math.max(0, sum + bias[i // pixels]) end)
      return {
        image = matrix(image, width), weights = weights, bias = bias,
        channels = channels, filters = filters, height = height, width = width,
      }, { out = expect { out, terms = 9 * channels + 1, columns = width } }
    end,
    rules = {
      budget {
        "Global reads of the image for each multiply-add",
        measure = function(run, input)
          local bytes = 0
          for _, launch in ipairs(run.launches) do
            for _, buffer in ipairs(launch.buffers or {}) do
              -- Padded weights may be larger than the given ones. One plane of the image is larger still.
              bytes = bytes + (buffer.bytes > 12 * #input.weights and buffer.load_bytes or 0)
            end
          end
          return bytes / (4 * 9 * #input.image * input.filters), run.launches[1]
        end,
        at_most = 0.4,
        advice = "Read a value once, and use it for several filters.",
      },
      busy_lanes(24, "Give each lane a pixel of its own."),
      many_blocks(3),
      checks_calls(),
    },
    hints = {
      "Which loop must be innermost, so that one value of the image serves several sums?",
      "Launch `dim3((height * width + 255) / 256, (filters + GROUP - 1) / GROUP)` blocks of 256. A thread has "
        .. "`y = pixel / width` and `x = pixel % width`. It loops over `c`, `i` and `j`, and inside those over `g`.",
      "With `row = y + i - 1` and `col = x + j - 1`, `v` is 0 unless both are inside the image. Test "
        .. "`first + g < filters` twice: where you read a weight, and where you store a result.",
    },
    explanation = [[
      Reading a value once for a group of 8 filters cuts the reads of the image
      nearly eightfold, with no shared memory and no barrier. The test for the
      image's edge is shared by the group as well. The price is a register for
      each sum, and fewer threads.
    ]],
    right = { "shared_tile", groups_of_4 = edit { "GROUP = 8", "GROUP = 4" } },
    wrong = {
      thread_for_each_output = {
        "rule", edit { "GROUP = 8", "GROUP = 1" },
        ask = "How many threads read the very same neighbours of a pixel?",
      },
      rows_wrap = {
        "wrong-result",
        edit { "row >= 0 && row < height && col >= 0 && col < width",
          "row * width + col >= 0 && row * width + col < height * width" },
        ask = "Which value does a pixel in column 0 take for its left neighbour?",
      },
      bias_after_relu = {
        "wrong-result", edit { "fmaxf(sums[g] + bias[f], 0.0f)", "fmaxf(sums[g], 0.0f) + bias[f]" },
        ask = "Can an output of this layer be negative? Can one of yours?",
      },
      last_group_unguarded = {
        "out-of-bounds", edit { "if (f < filters)", "" },
        ask = "With 3 filters and a group of 8, where do the other 5 sums go?",
      },
    },
  },
  page [[
    A convolution is a matrix product in disguise. One matrix has a row of
    weights for each filter. The other has a column of neighbours for each
    pixel. Storing the second is called *im2col*, and takes nine times the
    image's memory. An *implicit* product works out its elements as it needs
    them, as yours did.

    AMD's library for such layers is MIOpen. It has several algorithms for
    convolutions, to suit different sizes of filter and image.
  ]],
  glossary = {
    convolution = "A layer that computes each output as a weighted sum of a pixel's neighbours in all channels.",
    ReLU = "The function max(x, 0), which follows many of a network's layers.",
  },
}
