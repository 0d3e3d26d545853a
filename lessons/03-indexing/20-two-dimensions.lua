local function draw_tiles(values)
  local width, height, across, down = values.width, values.height, values["block x"], values["block y"]
  local columns, rows, lines = ceil_div(width, across), ceil_div(height, down), {}
  for y = 0, rows * down - 1 do
    local cells = {}
    for x = 0, columns * across - 1 do
      local inside = x < width and y < height
      cells[x + 1] = not inside and "··" or (x // across + y // down) % 2 == 0 and "██" or "▒▒"
    end
    lines[y + 1] = table.concat(cells)
  end
  lines[#lines + 1] = ("dim3 grid(%d, %d)   █ ▒ blocks   · %d spare threads")
    :format(columns, rows, columns * across * rows * down - width * height)
  return lines
end

return lesson {
  title = "A grid in two dimensions",
  page [[
    An image has columns and rows, and a launch can have them too. The two
    sizes between `<<<` and `>>>` are really of type `dim3`, with an `x`, a `y`
    and a `z`. Those that you leave out are 1.

    ```cpp
    dim3 block(16, 16);                          // 256 threads
    dim3 grid((width + 15) / 16, (height + 15) / 16);
    paint<<<grid, block>>>(d_image, width, height);
    ```

    Each block covers a tile. In the kernel, all that you did for `x` you now
    do twice:

    ```cpp
    int x = blockIdx.x * blockDim.x + threadIdx.x;    // the column
    int y = blockIdx.y * blockDim.y + threadIdx.y;    // the row
    if (x < width && y < height)
        image[y * width + x] = ...;
    ```

    ```text
           x ──►
        y ┌────────┬────────┬─────┬──┐
        │ │ (0, 0) │ (1, 0) │ (2, 0) │     blocks, as (x, y)
        ▼ ├────────┼────────┼─────┼──┤
          │ (0, 1) │ (1, 1) │ (2, 1) │
          ├────────┼────────┼─────┘··│     · spare threads, along
          └────────┴────────┴────────┘       two edges
    ```

    Memory is still one row-major line. Let `x` run along the rows, because
    threads that are neighbours in `x` share a wavefront. And the limit of 1024
    is on the *product* of a block's sides: 32 by 32 is the largest square.
  ]],
  figure {
    caption = "Where are the spare threads? Which half of the guard stops each group?",
    knobs = {
      { "width", 21, from = 1, to = 32 }, { "height", 7, from = 1, to = 12 },
      { "block x", 8, values = { 2, 4, 8 } }, { "block y", 4, values = { 1, 2, 4 } },
    },
    draw = draw_tiles,
  },
  choice {
    ask = "An image is 20 wide, under a grid 32 threads wide. The only guard is `y * width + x < width * height`. "
      .. "What does the thread with `x` = 25, `y` = 0 do?",
    answer = "It writes to column 5 of row 1",
    wrong = {
      ["Nothing, because of the guard"] = "Its index is 25, which is well inside the array.",
      ["It writes past the end of the array"] = "Its index is only 25.",
    },
    explanation = "That pixel belongs to another thread. Guard each coordinate, not the flat index.",
  },
  exercise {
    id = "ripples",
    title = "Ripples on a pond",
    task = [[
      A stone falls at column `cx` and row `cy`. Set each pixel to
      `cosf(r / 3)`, where `r` is its distance from there:
      `sqrtf(dx * dx + dy * dy)`. The image is row-major.
    ]],
    entry = "void ripples(float *image, int width, int height, float cx, float cy)",
    sizes = { { 70, 37 }, { 1, 1 }, { 5, 50 }, large { 211, 131 } },
    case = function(size, random)
      local width, height = size[1], size[2]
      local cx, cy = width * random:int(2, 3) / 8, height * random:int(4, 6) / 8
      local image = array("float", width * height, function(i)
        return math.cos(math.sqrt((i % width - cx) ^ 2 + (i // width - cy) ^ 2) / 3)
      end)
      return { width = width, height = height, cx = cx, cy = cy },
        { image = expect { image, columns = width, picture = true, absolute = 1e-4 } }
    end,
    rules = {
      rule {
        "The launch must have more than one thread in y.",
        check = function(run)
          for _, launch in ipairs(run.launches) do
            if launch.grid[2] * launch.block[2] > 1 then
              return true
            end
          end
          return false, "It had one dimension.", run.launches[1]
        end,
      },
      many_blocks(2),
    },
    hints = {
      "Which of `width` and `height` goes with `x`? It does so in the grid, in the guard and in the flat index.",
      "Round up in each direction separately. `dx` is `x - cx`, and `dy` is `y - cy`.",
      "The grid is `dim3 grid((width + 15) / 16, (height + 15) / 16)`. Under `if (x < width && y < height)`, store "
        .. "to `image[y * width + x]`.",
    },
    explanation = [[
      The two loops over rows and columns have both become the grid. A flat
      launch could do the same, with `x = i % width` and `y = i / width`, but a
      block would then cover a thin strip. Tiles keep neighbouring pixels in
      one block, which will matter once threads share what they read.
    ]],
    right = {
      wide_blocks = {
        edit { "block(16, 16)", "block(64, 2)" },
        edit { "(width + 15) / 16, (height + 15) / 16", "width / 64 + 1, height / 2 + 1" },
      },
    },
    wrong = {
      flat_guard = {
        "race", "wrong-result", edit { "x < width && y < height", "y * width + x < width * height" },
        ask = "A thread just right of the picture has a flat index that is in range. Whose pixel does it write?",
      },
      brackets_for_dim3 = {
        "wrong-result", edit { "dim3 block(16, 16)", "dim3 block = (16, 16)" },
        ask = "In C++, what is the value of `(16, 16)` when no type stands before it?",
      },
    },
  },
  page [[
    One trap is C's own. `dim3 block = (16, 16);` compiles, but those brackets
    hold the comma operator, whose value is the last 16. The block is then 16
    by 1. Write `dim3 block(16, 16);`.
  ]],
  reference = { { "dim3 block(x, y, z)", "The size of a block or a grid. Sides that are left out are 1." } },
}
