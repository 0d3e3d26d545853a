return lesson {
  title = "Rows with a pitch",
  page [[
    Until now a row's length and the distance to the next row were one number.
    They need not be. That distance, in **bytes**, is the **pitch**.

    Memory is fetched in aligned pieces, so a row is read best when it starts
    on a boundary. `hipMallocPitch` pads each row to make it so, and tells you
    the pitch that it chose:

    ```text
    ├─────────────── pitch: 512 bytes ───────────────┤
    ├──── width: 100 floats, 400 bytes ────┤
    ████████████████████████████████████████░░░░░░░░░░  row 0
    ████████████████████████████████████████░░░░░░░░░░  row 1   ░ padding
    ```

    ```cpp
    float *d_image;
    size_t pitch;
    hipMallocPitch((void **)&d_image, &pitch,
                   width * sizeof(float), height);
    ```

    To find a row, step in bytes, which in C means through a `char` pointer:

    ```cpp
    float *row = (float *)((char *)image + y * pitch);
    row[x] = ...;
    ```
  ]],
  question(function(random)
    local y, x = random:int(2, 9), random:int(3, 99)
    return {
      ask = ("An image of floats has a pitch of 512. How many bytes from its start is column %d of row %d?")
        :format(x, y),
      answer = 512 * y + 4 * x,
      wrong = {
        [512 * y + x] = "The column counts floats, of 4 bytes each.",
        [4 * (512 * y + x)] = "The pitch is in bytes already. This is where `image[y * pitch + x]` would go.",
      },
      explanation = "The width does not come into it.",
    }
  end),
  page [[
    `hipMemcpy2D` copies row by row, and each side has a pitch of its own:

    ```cpp
    hipMemcpy2D(to, to_pitch, from, from_pitch,
                row_bytes, rows, direction);
    ```

    An ordinary host image has a pitch as well: `width * sizeof(float)`. And a
    rectangle inside it is just an image with shorter rows and the *same* pitch,
    which starts at the rectangle's corner. So one call can cut it out.

    ```text
    ├────── the host's pitch ──────┤
    ································
    ········██████████··············  ──►  ██████████░░░
    ········██████████··············       ██████████░░░
            ▲ from                         ├ to_pitch ─┤
    ```
  ]],
  exercise {
    id = "pitched_window",
    title = "Work on a window",
    task = [[
      Turn one rectangle of an image into its negative, `1 - value`, in place.
      The rectangle is `w` wide and `h` high, and its corner is at column `left`
      of row `top`. The image's rows have `width` floats.

      Only the rectangle may travel, once each way, and into pitched memory.
    ]],
    entry = "void negate_window(float *image, int width, int height, int left, int top, int w, int h)",
    sizes = { { 70, 37 }, { 1, 1 }, { 9, 60 }, { 401, 203 } },
    case = function(size, random)
      local width, height = size[1], size[2]
      local w, h = ceil_div(2 * width, 3), ceil_div(3 * height, 4)
      local left, top = random:int(math.min(1, width - w), width - w), (height - h) // 2
      local image = array("float", width * height, function(i) return i % width / width / 4 + random:float(0, 0.2) end)
      local result = image:map(function(v, i)
        local x, y = i % width - left, i // width - top
        return x >= 0 and x < w and y >= 0 and y < h and 1 - v or v
      end)
      return { image = matrix(image, width), width = width, height = height, left = left, top = top, w = w, h = h },
        { image = expect { result, columns = width, picture = true } }
    end,
    rules = {
      rule {
        "The device memory must come from hipMallocPitch.",
        check = function(run)
          local others = run.calls.hipMalloc + run.calls.hipMallocManaged
          if run.calls.hipMallocPitch == 0 then
            return false, "It was never called."
          end
          return others == 0 and run:traffic("device") > 0, "Some came from another call."
        end,
      },
      budget { "Bytes copied, both ways together", measure = function(run) return (run:copied()) end,
        at_most = function(input) return 8 * input.w * input.h end,
        in_words = "8 for each pixel of the rectangle",
        advice = "Copy the rectangle alone, with hipMemcpy2D." },
    },
    hints = {
      "There are three lengths in bytes: a row of the rectangle, the host's pitch and the device's. Which is which?",
      "The rectangle starts at `image + top * width + left`. On the device it starts at row 0 and column 0, so the "
        .. "kernel needs neither `left` nor `top`.",
      "In: `hipMemcpy2D(d_window, pitch, corner, width * sizeof(float), w * sizeof(float), h, hipMemcpyHostToDevice)`."
        .. " Out: swap the pointers, the pitches and the direction.",
    },
    explanation = [[
      Each pitch stays with its pointer, in both directions. The copy skips the
      rest of the host's row on one side and the padding on the other. The guard
      still tests `w`: the padding is allocated, but holds nothing.
    ]],
    right = {
      pitch_in_floats = edit { "(float *)((char *)window + y * pitch)", "window + y * (pitch / sizeof(float))" },
    },
    wrong = {
      pitch_as_elements = { "out-of-bounds", "uninitialized",
        edit { "(float *)((char *)window + y * pitch)", "window + y * pitch" } },
      host_pitch_of_window = {
        "wrong-result", edit { "host_pitch = width *", "host_pitch = w *" },
        ask = "On the host, how far is one row of the window from the next: the window's width, or the image's?",
      },
      token_pitch = { "rule", edit { "hipMemcpy2D(d_window,", [[hipFree(d_window);
        hipMalloc(&d_window, h * (pitch = row_bytes));
        hipMemcpy2D(d_window,]] } },
    },
  },
  page [[
    The gain from alignment is modest on a modern GPU. The idea matters more:
    libraries call it the *leading dimension* or *stride*, usually in elements,
    and it lets any function work on part of a matrix without copying it.
  ]],
  glossary = { pitch = "The distance in bytes from the start of one row to the start of the next." },
  reference = {
    { "hipMallocPitch((void **)&pointer, &pitch, row_bytes, rows)", "Allocates rows that are padded for alignment." },
    { "hipMemcpy2D(to, to_pitch, from, from_pitch, row_bytes, rows, direction)", "Copies a rectangle." },
  },
}
