local ENTRY <const> = "void matvec(const double *a, const double *x, double *y, int rows, int cols)"
local SIZES <const> = { { 4, 4 }, { 3, 5 }, { 5, 3 }, { 1, 1 }, { 1031, 3 }, { 3, 1031 }, { 1301, 233 } }

local function product(size, random)
  local rows, cols = size[1], size[2]
  local a, x = random:doubles(rows * cols), random:doubles(cols)
  return { a = matrix(a, cols), x = x, rows = rows, cols = cols },
    { y = expect { a:times(x, cols), terms = a:abs():times(x:abs(), cols) } }
end

return lesson {
  title = "Review an AI's conversion",
  page [[
    An AI assistant will turn the last lesson's loop into HIP in seconds. The
    result will compile, carry confident comments, and often be right. Your
    job is to tell when it is not. Put five questions to any kernel, whoever
    wrote it:

    ```text
    1 Index   What does one thread stand for? Is the index that of the loop?
    2 Cover   Is the grid rounded up, from the right count? Is there a guard?
    3 Start   Was everything that is read first written, or copied in?
    4 Share   Can two threads write to the same place?
    5 Test    Would its own test notice if any of these were wrong?
    ```

    The two conversions that follow were written for this lesson, to show
    mistakes that are typical of such code. The comments in them are part of
    what you are reviewing.
  ]],
  choice {
    ask = "A test multiplies a 512 x 512 matrix of ones by a vector of ones. Which mistake would it catch?",
    answer = "The inner loop stops one column early.",
    wrong = {
      ["Rows and columns are swapped in the index."] = "The matrix is its own transpose, so each sum is still 512.",
      ["The guard is missing."] = "512 is a multiple of the block size, so there are no spare threads.",
      ["The kernel reads `x[row]` in place of `x[col]`."] = "Every element of `x` is 1, so it cannot matter which.",
    },
    explanation = "Square, round and uniform data hides three of these four. Test with odd shapes and varied values.",
  },
  exercise {
    id = "review_passing",
    title = "Review: it says PASSED",
    task = [[
      This conversion comes with a test, and the test passes. Go through the
      five questions, find its two mistakes, and mend them. Try to name them
      before you run the check.
    ]],
    entry = ENTRY,
    sizes = SIZES,
    case = product,
    template_fails = "wrong-result",
    hints = {
      "Take a matrix of 2 rows and 3 columns. Which indices of `a` does thread 0 read, and which make up row 0?",
      "One thread makes one element of `y`. How many elements has `y`, and what is the grid worked out from?",
      "The element is `a[i * cols + j]`, and the number of blocks must come from `rows`.",
    },
    explanation = [[
      The index was column-major, and the grid was sized by the columns. In the
      test that came with it, `rows` equalled `cols` and every element was 1, so
      neither mistake could change a single number.
    ]],
    right = { row_pointer = edit { "sum += a[i * cols + j] * x[j];", "sum = fma((a + i * cols)[j], x[j], sum);" } },
    wrong = {
      only_index_mended = {
        "wrong-result", edit { "(rows + threads - 1)", "(cols + threads - 1)" },
        ask = "The first rows are right. For a tall matrix, does the launch have a thread for every row?",
      },
      only_grid_mended = {
        "wrong-result", edit { "a[i * cols + j]", "a[j * rows + i]" },
        ask = "The matrix is stored a row at a time. Where in memory is row `i`, column `j`?",
      },
    },
  },
  page [[
    Question 4 needs a closer look. `y[row] += v` is three steps: read, add,
    write. If two threads do it to the same element at once, both read the old
    value, and one addition is lost.

    ```text
                 y[0] is 10
    thread A     read 10 ── add 1 ── write 11
    thread B        read 10 ── add 2 ── write 12      it should be 13
    ```

    This is a **race**. Chapter 5 has tools for threads that must share a
    result. For now the cure is not to share: one thread for each output.
  ]],
  exercise {
    id = "review_parallel",
    title = "Review: more parallel",
    task = [[
      Asked to make it faster, the assistant gave every *element of the matrix*
      a thread. Decide what is wrong with that, and make it right. You may
      change as much as you like.
    ]],
    entry = ENTRY,
    sizes = SIZES,
    case = product,
    template_fails = { "race", "uninitialized" },
    hints = {
      "How many threads add to `y[0]`? And what does `y[0]` hold before the first of them does?",
      "Clearing `d_y` answers the second question but not the first. Which loop has turns that are not independent?",
      "Go back to a thread for each row, with a local `sum` and a loop over the columns. Size the grid by `rows`.",
    },
    explanation = [[
      The serial loop set each sum to 0 and then added its terms one at a time.
      The conversion lost both: `d_y` was never cleared, and all the threads of
      a row updated one element together. More threads help only when their work
      is independent.
    ]],
    right = { "atomic_sum" },
    wrong = {
      only_cleared = {
        "race",
        "wrong-result",
        from = "template",
        edit { "int threads = 256;", "hipMemset(d_y, 0, y_bytes);\n    int threads = 256;" },
        ask = "Two threads read the same sum, add to it and write it back. What happens to the first one's share?",
      },
      never_cleared = { "uninitialized", edit { "double sum = 0;", "double sum = y[row];" } },
    },
  },
  page [[
    Now try a real one. Give an assistant the loop from the last lesson, and
    ask for a HIP version with this signature:

    ```cpp
    void matvec(const double *a, const double *x, double *y,
                int rows, int cols);
    ```

    Review its answer with the five questions. Then save it, and see whether
    the checks agree with you. This records nothing:

    ```sh
    hiptutor check matvec --file answer.cpp
    ```

    That ends the first hour. You can take a loop of independent turns, give
    each a thread, move its data, and show that the result is right.
  ]],
}
