return lesson {
  title = "Matrix times vector",
  page [[
    With two loops, you must decide which one to turn into threads.

    ```cpp
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int col = 0; col < cols; col++)
            sum += a[row * cols + col] * x[col];
        y[row] = sum;
    }
    ```

    The turns of the inner loop all add to one `sum`, so they are not
    independent. The turns of the outer loop are: each writes its own `y[row]`.
    So the outer loop becomes the grid, and the inner one stays a loop,
    inside the kernel. **One thread for each output** is the rule of thumb.

    ```text
                      a (3 x 4)        x       y
                 ┌───┬───┬───┬───┐   ┌───┐   ┌───┐
    thread 0 ──► │ 0 │ 1 │ 2 │ 3 │   │ 0 │   │ 0 │
    thread 1 ──► │ 4 │ 5 │ 6 │ 7 │ * │ 1 │ = │ 1 │
    thread 2 ──► │ 8 │ 9 │10 │11 │   │ 2 │   │ 2 │
                 └───┴───┴───┴───┘   │ 3 │   └───┘
                                     └───┘
    ```

    The numbers are indices. The matrix is one flat array, stored row after
    row (**row-major**), so reaching a row means skipping `cols` elements for
    each row above it. Note the three lengths: `rows * cols`, `cols`, `rows`.
  ]],
  question(function(random)
    local rows, cols = random:int(5, 9), random:int(11, 20)
    local row, col = random:int(2, 4), random:int(5, 10)
    return {
      ask = ("A row-major matrix has %d rows and %d columns. Counting from 0, at which index is row %d, column %d?")
        :format(rows, cols, row, col),
      answer = row * cols + col,
      wrong = {
        [row * rows + col] = "The length of a row is the number of *columns*.",
        [col * rows + row] = "That is column-major order, which Fortran uses.",
      },
      explanation = ("%d rows of %d come first, then %d more."):format(row, cols, col),
    }
  end),
  exercise {
    id = "matvec",
    task = [[
      Compute `y = a * x` on the GPU, where `a` has `rows` rows and `cols`
      columns and is row-major. The kernel and all five steps are yours.

      The matrices are not square: some are tall and thin, some short and wide.
      Sums may be added up in any order, and must be right to about 1e-12.
    ]],
    entry = "void matvec(const double *a, const double *x, double *y, int rows, int cols)",
    sizes = {
      { 3, 5 }, { 5, 3 }, { 1, 1 }, { 33, 33 }, { 1031, 3 }, { 3, 1031 },
      { 67, 4099 }, hidden { 270001, 2 }, { 1301, 233 },
    },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local a, x = random:doubles(rows * cols), random:doubles(cols)
      return { a = matrix(a, cols), x = x, rows = rows, cols = cols },
        { y = expect { a:times(x, cols), terms = a:abs():times(x:abs(), cols) } }
    end,
    hints = {
      "How many outputs are there? That number sizes the grid, and goes in the guard.",
      "The three arrays have three different sizes in bytes. Which depend on `rows`, and which on `cols`?",
      "In the kernel, `row` is the global index. After the guard comes the body of the outer loop, unchanged.",
      [[
        ```cpp
        double sum = 0;
        for (int col = 0; col < cols; col++)
            sum += a[row * cols + col] * x[col];
        y[row] = sum;
        ```

        Launch `(rows + 255) / 256` blocks of 256 threads.
      ]],
    },
    explanation = [[
      Every thread reads all of `x`, which is safe, and writes only its own
      `y[row]`. `sum` is a local variable, so each thread has its own, held in
      a register. Adding into `y[row]` directly would be slower, and wrong
      unless it were first set to 0: device memory does not start out clear.
    ]],
    right = { "flat_loop" },
    wrong = {
      rows_as_stride = {
        "wrong-result", "out-of-bounds", edit { "row * cols + col", "row * rows + col" },
        ask = "To get from one row of the matrix to the next, how many elements do you step over?",
      },
      grid_from_columns = {
        "wrong-result", edit { "(rows + threads - 1)", "(cols + threads - 1)" },
        ask = "Each thread makes one element of the result. How many elements does the result have?",
      },
      adds_into_fresh_memory = { "uninitialized", edit { "y[row] = sum;", "y[row] += sum;" } },
      one_block = { "invalid-launch", edit { "<<<blocks, threads>>>", "<<<1, rows>>>" } },
    },
  },
  page [[
    This is right, but it is not the fastest way. A matrix of three rows keeps
    three lanes of 6656 busy. Chapter 5 shows how many threads can share one
    sum, and chapter 7 why it matters which of them reads what.
  ]],
  glossary = { ["row-major"] = "A matrix stored row after row, so that an element is at `row * cols + col`." },
}
