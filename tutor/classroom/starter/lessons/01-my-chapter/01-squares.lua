-- A lesson is a list of steps. docs/writing-lessons.md in hiptutor's source describes them all.
return lesson {
  title = "Square every element",
  page [[
    Each turn of this loop writes one element and reads no other turn's, so
    each can be a thread of its own:

    ```cpp
    for (int i = 0; i < n; i++)
        squares[i] = values[i] * values[i];
    ```
  ]],
  question(function(random)
    local n = 128 * random:int(2, 9) + random:int(1, 127)
    return {
      ask = ("Blocks of 128 threads cover %d elements. How many threads have no element?"):format(n),
      answer = -n % 128,
      explanation = "The last block is only partly used, so the kernel has to test its index.",
    }
  end),
  -- Its template is templates/my_squares.cpp, and its solution kernels/my_squares.cpp.
  exercise {
    id = "my_squares",
    task = "Write the kernel, so that `squares[i]` becomes the square of `values[i]`.",
    entry = "void my_squares(const float *values, float *squares, int n)",
    -- `hiptutor course export` leaves the hidden size out of the students' copy.
    sizes = { 1000, 1, 129, hidden(4099), 300007 },
    case = function(n, random)
      local values = random:floats(n)
      return { values = values, n = n }, { squares = values:map(function(v) return v * v end) }
    end,
    hints = { "Which element belongs to this thread?", "What should a thread past the end do?" },
    -- `hiptutor course check` proves that this edit of the solution fails, and for this reason.
    wrong = { no_guard = { "out-of-bounds", edit { "if (i < n)", "" } } },
  },
}
