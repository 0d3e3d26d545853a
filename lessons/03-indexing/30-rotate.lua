return lesson {
  title = "Two shapes in one kernel",
  page [[
    When the output has another shape than the input, a kernel has two sets of
    coordinates, and two lengths of a row. Turn an image a quarter clockwise:

    ```text
     in: 4 wide, 2 high          out: 2 wide, 4 high
       ┌───┬───┬───┬───┐              ┌───┬───┐
       │ a │ b │ c │ d │              │ e │ a │
       ├───┼───┼───┼───┤     ──►      │ f │ b │
       │ e │ f │ g │ h │              │ g │ c │
       └───┴───┴───┴───┘              │ h │ d │
                                      └───┴───┘
    ```

    Three habits keep such a kernel straight.

    1. Decide *whose* pixel a thread stands for, the input's or the output's.
       The grid and the guard both take that image's shape.
    2. Work out the other image's column and row, and give them names.
    3. Flatten each pair with the width of *its own* image.

    Then follow the corners by hand: `a`, at column 0 and row 0, must land in
    the last column of row 0.
  ]],
  question(function(random)
    local width, height, x = random:int(7, 12), random:int(3, 5), random:int(2, 6)
    return {
      ask = ("The input is %d wide and %d high. At which flat index of the output does column %d of its top row land?")
        :format(width, height, x),
      answer = x * height + height - 1,
      wrong = {
        [x * width + height - 1] = "The output's rows are as long as the input is *high*.",
        [x * height] = "The top row becomes the last column, not the first.",
      },
      explanation = ("It is in row %d and column %d, and the rows have %d pixels."):format(x, height - 1, height),
    }
  end),
  exercise {
    id = "rotate_image",
    title = "Find the bugs: only squares turn",
    task = [[
      `rotate_image` should turn an image a quarter clockwise, as in the
      diagram. `width` and `height` are those of the input. It is perfect on
      square images, and has two mistakes that show on any other.
    ]],
    entry = "void rotate_image(const int *in, int *out, int width, int height)",
    sizes = { { 12, 7 }, { 70, 21 }, { 19, 50 }, { 1, 1 }, { 701, 383 } },
    case = function(size, random)
      local width, height = size[1], size[2]
      local image = array("int", width * height, function(i)
        local x, y = i % width / width, i // width / height
        local in_letter_f = x > 0.15 and y > 0.1 and y < 0.9
          and (x < 0.35 or y < 0.28 and x < 0.85 or y > 0.45 and y < 0.6 and x < 0.65)
        return (in_letter_f and 200 or 0) + random:int(0, 55)
      end)
      local out = image:map(function(_, i) return image[(height - 1 - i % height) * width + i // height] end)
      return { ["in"] = matrix(image, width), width = width, height = height },
        { out = expect { out, columns = height, picture = true } }
    end,
    template_fails = "out-of-bounds",
    hints = {
      "How long is a row of the output?",
      "Threads stand for input pixels here. Which side of the input does the grid's `x` have to cover?",
      "Flatten with `out_y * height + out_x`, and put `width` first in the grid.",
    },
    explanation = [[
      The store used the input's width for the output's rows, and so ran off
      the end. The grid was written as (rows, columns), the order of a matrix,
      but `dim3` takes `x` first. The guard hid the surplus on one side, and
      nothing could make up for the shortage on the other.
    ]],
    right = {
      thread_for_each_output = {
        edit { "x >= width || y >= height", "x >= height || y >= width" },
        edit { "out[out_y * height + out_x] = in[y * width + x];",
          "out[y * height + x] = in[(height - 1 - x) * width + y];" },
        edit { "(width + 15) / 16, (height + 15) / 16", "(height + 15) / 16, (width + 15) / 16" },
      },
    },
    wrong = {
      grid_still_swapped = {
        "wrong-result",
        edit { "(width + 15) / 16, (height + 15) / 16", "(height + 15) / 16, (width + 15) / 16" },
        ask = "Your kernel's `x` runs along one side of the image. Is the grid's first size worked out from that "
          .. "side?",
      },
      height_everywhere = {
        "wrong-result", "out-of-bounds", edit { "in[y * width + x]", "in[y * height + x]" },
        ask = "The two images have rows of different lengths. Which length goes with which index?",
      },
    },
  },
  page [[
    On a square, `width` and `height` can stand in for each other anywhere, so
    a square test cannot tell whether you chose rightly. Test with one wide
    image and one tall one, each larger than a block.

    When an index puzzles you, press `m` on the exercise's screen. The index map
    shows which thread touched which element. From a shell, add `--map` to the
    check.
  ]],
}
