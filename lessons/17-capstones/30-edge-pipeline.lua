-- A bright disc on a dim slope, with noise. A flat picture has no edges at all.
local function photograph(rows, cols, flat, random)
  local radius = math.min(rows, cols) / 3
  local noise = random:array("uint32", rows * cols, 0, 0xffffff)
  return noise:map(function(v, i)
    local y, x = i // cols - rows / 2, i % cols - cols / 2
    return flat and 0x406080 or (v & 0x1f1f1f) + (x * x + y * y < radius * radius and 0x60d0b0 or 0x501020)
  end)
end

local function find_edges(pixels, rows, cols)
  local grey, wide, abs = pixels:list(), cols + 4, math.abs
  for i = 1, #grey do
    local v = grey[i]
    grey[i] = ((v & 255) + 2 * (v >> 8 & 255) + (v >> 16)) // 4
  end
  -- The blur, in place: across, and then down. The rows keep their length, and their ends are not used.
  for _, step in ipairs { 1, wide } do
    for i = 1, #grey - 2 * step do
      grey[i] = grey[i] + 2 * grey[i + step] + grey[i + 2 * step]
    end
  end
  local strengths = array("int", rows * cols, function(i)
    local a = i // cols * wide + i % cols + 1
    local b, c = a + wide, a + 2 * wide
    local falling, rising = grey[c + 2] - grey[a], grey[a + 2] - grey[c]
    return abs(falling + rising + 2 * (grey[b + 2] - grey[b]))
      + abs(falling - rising + 2 * (grey[c + 1] - grey[a + 1]))
  end)
  local most = math.max(1, (strengths:max()))
  return strengths:map(function(v) return 255 * v // most end, "uint8")
end

return lesson {
  title = "An image pipeline",
  page [[
    A **pipeline** passes a picture through several stages. This one draws the outlines
    of things. All of it is in integers, and divisions round down.

    1. **Grey.** A pixel holds red in its lowest byte, then green, then blue. Its grey
       is `(red + 2 * green + blue) / 4`.
    2. **Blur**, so that noise is not taken for an edge. Multiply each 3 by 3 window of
       greys by the weights below, and add. Do not divide.
    3. **Slopes.** Weigh each window of the blurred picture in two ways, known as the
       Sobel filter. The *strength* is `abs(across) + abs(down)`.
    4. **Stretch.** The result is `255 * strength / strongest`, where `strongest` is the
       largest strength in the picture. If that is 0, every result is 0.

    ```text
      blur        across         down
     1  2  1     -1  0  1     -1 -2 -1
     2  4  2     -2  0  2      0  0  0
     1  2  1     -1  0  1      1  2  1
    ```

    Only whole windows count. So stages 2 and 3 each lose two rows and two columns, and
    there is no border to treat. Result `(y, x)` comes from the 5 by 5 pixels whose top
    left is `(y, x)`.

    ```text
    pixels, greys            blurred               strengths, edges
    rows + 4 by cols + 4 ──► rows + 2 by cols + 2 ──► rows by cols
    ```
  ]],
  page [[
    A launch for each stage sends every picture out to memory and back. But stages 1 to
    3 are *local*. A block can load a tile of greys, 4 rows and 4 columns larger than
    its results, into shared memory, and do all three there. Stage 4 needs the largest strength of *all* blocks, so it
    takes a second launch. Find that largest value in each block first: atomics on one
    cell queue up.

    After that, instructions are the limit. These filters are **separable**: each is a
    row of weights, followed by a column of weights. Nothing is rounded between stages
    2 and 3, so the two even merge:

    ```text
    smooth =  1  4  6  4  1    across = slope along a row, smooth down
    slope  = -1 -2  0  2  1    down   = smooth along a row, slope down
    ```

    Let a thread make a strip of results, one below the other. It works out `smooth` and
    `slope` once for each row of greys, keeps them in registers, and uses each for up to
    five results. A strength fits in 16 bits, so the stretch can take four in one load.

    When you load the tile, clamp rows and columns to the picture with
    `min`, and unroll the loop. With no guard round them, a thread's loads
    are all under way together.
  ]],
  figure {
    caption = "A thread's strip. The 4 extra rows are paid for once, however long it is.",
    knobs = { { "strip", 1, from = 1, to = 12 } },
    draw = function(values)
      local lines = { "greys read    results" }
      for row = 1, values.strip + 4 do
        lines[row + 1] = row <= values.strip and "█████    ──►  █" or "▒▒▒▒▒"
      end
      lines[#lines + 1] = ("%.1f reads for each result"):format(5 * (values.strip + 4) / values.strip)
      return lines
    end,
  },
  question(function(random)
    local tall, wide = random:pick { 4, 8, 16, 32 }, random:pick { 32, 64 }
    return {
      ask = ("A block makes %d rows of %d strengths. How many pixels must it load?"):format(tall, wide),
      answer = (tall + 4) * (wide + 4),
      wrong = {
        [(tall + 2) * (wide + 2)] = "That is enough for one filter. The halos of two filters add up.",
        [tall * wide] = "The windows reach beyond the tile.",
      },
      explanation = "Each fused filter widens the halo, so fusing pays best with large tiles.",
    }
  end),
  exercise {
    id = "edge_pipeline",
    title = "Find the edges",
    task = [[
      Fill `edges`, which has `rows` rows of `cols` bytes, from `pixels`, which has
      `rows + 4` rows of `cols + 4`. Every byte must be exact.

      All four stages belong on the device, so copy back little more than the result.
      Check your HIP calls.

      The speed levels are for 601 rows of 1,003:

      | Level | Within | One way there |
      | --- | --- | --- |
      | 1 | 50 µs | Few atomics |
      | 2 | 22 µs | Two launches, and a tile in shared memory |
      | 3 | 11 µs | A strip for each thread, and wide loads in the stretch |
    ]],
    entry = "void edge_pipeline(const uint32_t *pixels, uint8_t *edges, int rows, int cols)",
    sizes = { { 11, 19 }, { 1, 1 }, { 3, 5, flat = true }, { 35, 67 }, { 601, 1003 } },
    timed = true,
    speed_levels = { 50, 22, 11 },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local pixels = photograph(rows + 4, cols + 4, size.flat, random)
      return { pixels = matrix(pixels, cols + 4), rows = rows, cols = cols },
        { edges = expect { find_edges(pixels, rows, cols), columns = cols, picture = true } }
    end,
    rules = {
      many_blocks(2),
      budget {
        "Bytes for each result that are copied to the host",
        measure = function(run, input) return run:copied("d2h") / (input.rows * input.cols) end,
        at_most = 1.5,
        advice = "Only the finished picture comes back, with one byte for each result.",
      },
      checks_calls(),
    },
    hints = {
      "Start with a kernel and a buffer of `int` for each stage. How long is a row of each buffer?",
      "Find the largest strength with `atomicMax` on a cell that starts at 0, and stretch in a later launch. For "
        .. "speed, reduce within the block first, and then move stages 1 to 3 into one kernel.",
      "Let 64 by 4 threads load 36 rows of 68 greys. A thread takes `smooth` and `slope` along 12 rows, and combines "
        .. "them downwards into 8 strengths. Only strengths inside the picture may count for the largest.",
    },
    explanation = [[
      The pipeline is cut in one place only: where a stage needs the whole picture. The
      greys never leave the block, and the blurred picture is never made at all.

      Each cure uncovers the next limit. First it is the queue of atomics, then the
      pictures that go through memory, and then the instructions for each pixel.
    ]],
    right = { "plain", "level_1", "level_2" },
    wrong = {
      one_block = { "rule", ask = "How much of the GPU does a single block keep busy?" },
      flat_picture = {
        "bad-arithmetic", "wrong-result", edit { "max(*strongest, 1)", "*strongest" },
        ask = "What is the strongest edge of a picture that has one colour?",
      },
      red_for_green = {
        "wrong-result",
        edit { "(pixel & 255) + 2 * (pixel >> 8 & 255)", "2 * (pixel & 255) + (pixel >> 8 & 255)" },
        ask = "The outline is there, but its values are a little off. Which byte of a pixel counts twice?",
      },
    },
  },
  page [[
    For a film, the copies would now take far longer than the kernels: 2.4 MB need about
    100 µs over the link, even from pinned memory. The next step is then chapter 8's.
    Use streams, and copy one frame while another is worked on.
  ]],
  glossary = {
    ["separable filter"] = "A 2D filter that equals one pass along the rows and one down the columns.",
  },
}
