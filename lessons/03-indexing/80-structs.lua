return lesson {
  title = "A struct with pointers",
  page [[
    A kernel can take a struct by value, like any other argument. But a copy of
    a struct is a copy of its bytes, and a pointer inside it still points to
    where it did. `hipMemcpy` is no wiser.

    ```cpp
    struct Series { int n; float *values; };
    ```

    ```text
         host                               device
        ┌───────────┐    shallow copy      ┌───────────┐
        │ n  values │ ───────────────────► │ n  values │
        └──────┬────┘                      └──────┬────┘
               ▼                                  │
        ┌─────────────┐ ◄─────────────────────────┘
        │ the numbers │         still the host's address
        └─────────────┘
    ```

    What you need is a **deep copy**. Build a second struct, *on the host*,
    whose pointers are to device memory, and pass that by value:

    ```cpp
    Series twin = series;                    // brings n along
    hipMalloc(&twin.values, bytes);          // replaces the pointer
    hipMemcpy(twin.values, series.values, bytes, hipMemcpyHostToDevice);
    work<<<blocks, 256>>>(twin);
    ```
  ]],
  choice {
    ask = "After `Series *d_s; hipMalloc(&d_s, sizeof(Series));`, the host calls `hipMalloc(&d_s->values, bytes)`. "
      .. "What is wrong?",
    answer = "The host would have to write the new pointer into device memory",
    wrong = {
      ["Nothing"] = "`hipMalloc` runs on the host, and stores through its first argument. Where is `d_s->values`?",
      ["A struct cannot live in device memory"] = "It can. Fill in a twin on the host, then copy that over.",
    },
    explanation = "A device pointer is only a number, which the host may hold, but only in its own memory.",
  },
  page [[
    Such structs are how irregular data is indexed. A **sparse matrix** is
    mostly zeros, so it stores only the other entries, row after row, with the
    column of each. `start` says where each row begins, and has one more element
    to say where the last one ends.

    ```text
    │ 5 0 0 2 │        value    5  2  7  1        row r has the entries
    │ 0 0 0 0 │        column   0  3  1  2        from start[r] up to,
    │ 0 7 1 0 │        start    0  2  2  4        but not, start[r + 1]
    ```
  ]],
  exercise {
    id = "sparse_matrix",
    title = "Take a sparse matrix across",
    task = [[
      The kernel multiplies a sparse matrix by a vector, and is written. But it
      is being handed a struct full of host pointers. Write `to_device`, which
      makes a deep copy, and `release`, which frees one. A leak fails the check.
    ]],
    entry = "void sparse_multiply(int *start, int *column, float *value, int rows, int cols, const float *x, float *y)",
    sizes = { 300, 1, 20011 },
    case = function(rows, random)
      local cols, start = rows // 2 + 3, array("int", rows + 1)
      for row = 0, rows - 1 do
        start[row + 1] = start[row] + random:int(row == 0 and 2 or 0, 6)
      end
      local column, value, x = random:ints(start[rows], 0, cols - 1), random:floats(start[rows]), random:floats(cols)
      local y = array("float", rows, function(row)
        local sum = 0
        for k = start[row], start[row + 1] - 1 do
          sum = sum + value[k] * x[column[k]]
        end
        return sum
      end)
      return { start = start, column = column, value = value, rows = rows, cols = cols, x = x }, { y = y }
    end,
    raise = { "leak" },
    template_fails = "host-pointer-on-device",
    hints = {
      "The struct has three pointers. How many elements are behind each?",
      "`start` has `rows + 1` elements. Its last, `start[rows]`, is the length of the other two. Read it through the "
        .. "host's struct, not the twin.",
      "For each array: `hipMalloc(&twin.start, bytes);`, then `hipMemcpy(twin.start, host.start, bytes, "
        .. "hipMemcpyHostToDevice);`. `release` is three `hipFree`s.",
    },
    explanation = [[
      The twin lives on the host and points to the device. The launch copies its
      few bytes, so the struct itself needs no `hipMalloc`. Since the host still
      holds the three pointers, freeing them is easy too.
    ]],
    right = {
      copied_by_default = {
        edit { "Sparse twin = host;", "Sparse twin = {host.rows, nullptr, nullptr, nullptr};" },
        edit { "value_bytes, hipMemcpyHostToDevice", "value_bytes, hipMemcpyDefault" },
      },
    },
    wrong = {
      start_too_short = { "out-of-bounds", edit { "(host.rows + 1)", "host.rows" } },
      length_through_twin = { "device-pointer-on-host", edit { "host.start[host.rows]", "twin.start[host.rows]" } },
    },
  },
  page [[
    Three big arrays took three copies. A struct for each row, each with
    pointers of its own, would take thousands. So GPU programs keep data in a
    few flat arrays, and use indices where a CPU program would use pointers.
    An index means the same on both sides.
  ]],
  glossary = {
    ["deep copy"] = "A copy of a struct and of all that it points to, with the pointers changed to match.",
    ["sparse matrix"] = "A matrix of which only the entries that are not zero are stored.",
  },
}
