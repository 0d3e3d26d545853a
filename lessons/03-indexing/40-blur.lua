local function blurred(image, width, height, radius)
  return image:map(function(_, i)
    local x, y, sum, count = i % width, i // width, 0, 0
    for row = math.max(y - radius, 0), math.min(y + radius, height - 1) do
      for column = math.max(x - radius, 0), math.min(x + radius, width - 1) do
        sum, count = sum + image[row * width + column], count + 1
      end
    end
    return sum / count
  end)
end

local function draw_window(values)
  local width, height, lines, count = 14, 7, {}, 0
  for y = -2, height + 1 do
    local cells = {}
    for x = -2, width + 1 do
      local inside = x >= 0 and x < width and y >= 0 and y < height
      local near = math.abs(x - values.x) <= values.radius and math.abs(y - values.y) <= values.radius
      count = count + (inside and near and 1 or 0)
      cells[#cells + 1] = near and (inside and "█ " or "x ") or inside and "· " or "  "
    end
    lines[#lines + 1] = table.concat(cells)
  end
  lines[#lines + 1] = ("█ %d pixels to average   x outside the image"):format(count)
  return lines
end

return lesson {
  title = "Neighbours and edges",
  page [[
    A blur replaces each pixel by the mean of those around it. Such a fixed
    pattern of neighbours is a **stencil**, and half of scientific computing is
    made of them. A thread still writes one pixel, but reads a window:

    ```text
    radius 1                        in a row-major array
    ┌────┬────┬────┐
    │    │ up │    │                up     i - width
    ├────┼────┼────┤                left   i - 1
    │left│ i  │    │
    ├────┼────┼────┤                at x = 0, i - 1 is not to the left:
    │    │    │    │                it is the far end of the row above
    └────┴────┴────┘
    ```

    The guard protects the thread's own pixel, and not its neighbours. Test
    each neighbour's column and row *before* you flatten them.

    What to do about those outside is a choice: count them as 0, repeat the
    edge, wrap round, or leave them out. Here they are left out, so a window at
    the edge has fewer pixels to divide by.

    The result must go to a **second array**. Threads run in no fixed order,
    so in place, one would read a neighbour that another had already blurred.
  ]],
  figure {
    caption = "Walk the window into a corner.",
    knobs = { { "x", 1, from = 0, to = 13 }, { "y", 3, from = 0, to = 6 }, { "radius", 2, from = 0, to = 2 } },
    draw = draw_window,
  },
  question(function(random)
    local radius = random:int(3, 6)
    return {
      ask = ("In a large image, how many pixels does a window of radius %d average at a corner?"):format(radius),
      answer = (radius + 1) * (radius + 1),
      wrong = {
        [radius * radius] = "The pixel's own row and column count too.",
        [(2 * radius + 1) * (2 * radius + 1)] = "That is the whole window, most of which is outside.",
      },
      explanation = "Divide by the whole window instead, and the picture gets a dark frame.",
    }
  end),
  exercise {
    id = "box_blur",
    title = "Blur an image",
    task = [[
      Set each pixel of `out` to the mean of the pixels of `image` that are at
      most `radius` columns and at most `radius` rows away from it, itself
      included. Leave out those beyond the edge. The host's side is written.
    ]],
    entry = "void box_blur(const float *image, float *out, int width, int height, int radius)",
    sizes = { { 61, 35, 2 }, { 1, 1, 1 }, { 3, 19, 4 }, { 17, 5, 0 }, { 211, 131, 1 } },
    case = function(size, random)
      local width, height, radius = size[1], size[2], size[3]
      local image = array("float", width * height, function(i)
        return (i % width // 12 + i // width // 12) % 2 * 0.7 + random:float(0, 0.3)
      end)
      return { image = matrix(image, width), width = width, height = height, radius = radius },
        { out = expect { blurred(image, width, height, radius), columns = width, picture = true } }
    end,
    rules = { many_blocks(2) },
    hints = {
      "How would you blur one pixel on a CPU? That pair of loops goes inside the kernel, after the guard.",
      "Let `row` run from `y - radius` to `y + radius`, both included, and `column` likewise. Keep a sum and a count.",
      [[
        ```cpp
        if (row >= 0 && row < height && column >= 0 && column < width) {
            sum += image[row * width + column];
            count++;
        }
        ```

        Keep the coordinates in `int`s: `threadIdx.x` is unsigned, and never below 0.
      ]],
    },
    explanation = [[
      Each thread *gathers*: it reads many pixels and writes one. Any number of
      threads may read a pixel, and each output has a single writer, so no order
      is needed. Spreading each input over its neighbours would be the same sum,
      but with many threads adding to one place.
    ]],
    right = {
      clipped_loops = {
        edit { "row = y - radius; row <= y + radius", "row = max(y - radius, 0); row < min(y + radius + 1, height)" },
        edit { "row >= 0 && row < height && column >= 0 && column < width", "(unsigned)column < (unsigned)width" },
      },
    },
    wrong = {
      flat_test = {
        "wrong-result", edit { "row >= 0 && row < height && column >= 0 && column < width",
        "row * width + column >= 0 && row * width + column < width * height" },
        ask = "For a pixel at the left edge, where does column -1 lie in the flat array? Is that a neighbour?",
      },
      dark_frame = {
        "wrong-result", edit { "sum / count", "sum / ((2 * radius + 1) * (2 * radius + 1))" },
        ask = "Only the edges are wrong, and too dark. How many pixels did a corner add up, and by what do you "
          .. "divide?",
      },
    },
  },
  page [[
    With a radius of 2, every pixel is fetched 25 times, by 25 threads. Caches
    soften that. In chapter 4 a block learns to fetch each value once.
  ]],
  glossary = { stencil = "A fixed pattern of neighbours from which each element of a result is computed." },
}
