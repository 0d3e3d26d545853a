local function settle(start, fixed, cols, tolerance)
  local v, sweeps, moved = start, 0, true
  while moved do
    local old = v
    moved, sweeps = false, sweeps + 1
    v = old:map(function(here, i)
      local mean = fixed[i] == 1 and here or (old[i - 1] + old[i + 1] + old[i - cols] + old[i + cols]) / 4
      moved = moved or math.abs(mean - here) > tolerance
      return mean
    end)
  end
  return v, sweeps
end

return lesson {
  title = "Until it settles",
  page [[
    Hold some cells at fixed voltages, and the voltage everywhere else is the mean of
    its four neighbours. **Jacobi's method** finds that state by brute force: replace
    each free cell with that mean, and sweep again until nothing moves by more than
    a tolerance.

    The new thing is that the *device* knows when to stop, and the *host* runs the
    loop. Copying the whole field back to look would cost more than the sweep. One
    integer is enough:

    ```text
      ┌─► clear the flag ─► sweep: a cell that moves ─► copy the flag ─┐
      │                     sets the flag to 1          to the host    │
      └──────────────────────────── it is 1 ◄──────────────────────────┘
    ```

    Many threads may store the same 1 with no atomic, since any order gives the same
    result. That stops being true as soon as one of them stores something else.
  ]],
  choice {
    ask = "The host forgets to clear the flag between sweeps. What happens?",
    answer = "The loop never ends",
    wrong = {
      ["It stops one sweep early"] = "Kernels only ever set the flag. What would make it 0 again?",
      ["Nothing: each launch starts with clear memory"] = "Global memory keeps its contents from launch to launch.",
    },
    explanation = "Real solvers also cap the number of sweeps, for this and for fields that never settle.",
  },
  exercise {
    id = "settle",
    title = "Find the bugs: an electric field",
    task = [[
      `settle` should sweep until one sweep moves no cell by more than `tolerance`,
      leave that last sweep's result in `v`, and return the number of sweeps. Its
      pictures look fine, and it has two mistakes.
    ]],
    entry = "int settle(double *v, const int *fixed, int rows, int cols, double tolerance)",
    sizes = { { 13, 23, 3 }, { 3, 3, 50 }, { 7, 5, 1 }, large { 37, 75, 0.6 } },
    case = function(size, random)
      local rows, cols, tolerance = size[1], size[2], size[3] * random:double(0.9, 1.1)
      local fixed, start = array("int", rows * cols, 0), random:doubles(rows * cols)
      for i = 0, rows * cols - 1 do
        local row, col = i // cols, i % cols
        if row == 0 or row == rows - 1 or col == 0 or col == cols - 1 then
          fixed[i], start[i] = 1, 0
        elseif cols > 3 and math.abs(row / rows - 0.5) < 0.25 and (col == cols // 3 or col == 2 * cols // 3) then
          fixed[i], start[i] = 1, col == cols // 3 and 100 or -100
        end
      end
      local v, sweeps = settle(start, fixed, cols, tolerance)
      return { v = matrix(start, cols), fixed = matrix(fixed, cols), rows = rows, cols = cols, tolerance = tolerance },
        { v = expect { v, columns = cols, picture = true }, returns = sweeps }
    end,
    rules = { many_blocks(2) },
    template_fails = "race",
    hints = {
      "Thread 0 clears the flag. What if its block is the last to run?",
      "Then the values are close, but not right. Which buffer did the last sweep write, and which is copied back?",
      "Clear the flag from the host, with `hipMemset` before each launch. Swap the buffers *before* the loop can end.",
    },
    explanation = [[
      A kernel cannot prepare something for its own blocks, as they run in any order.
      A late clearing wipes out the others' reports, and the solver stops too soon.

      The `break` skipped the last swap, so the result was one sweep old. That error
      is below the tolerance, and no picture would ever have shown it.
    ]],
    right = {
      copied_zero = {
        edit { "hipMemset(d_moved, 0, sizeof(int));",
          "int zero = 0;\n        hipMemcpy(d_moved, &zero, sizeof(int), hipMemcpyHostToDevice);" },
        edit { "*moved = 1;", "atomicOr(moved, 1);" },
      },
    },
    wrong = {
      barrier_after_clearing = {
        "race",
        edit { "hipMemset(d_moved, 0, sizeof(int));", "" },
        edit { "if (i >= n)", "if (i == 0) *moved = 0;\n    __syncthreads();\n    if (i >= n)" },
      },
      one_sweep_old = {
        "wrong-result", edit { "hipMemcpy(v, d_now,", "hipMemcpy(v, d_next," },
        ask = "The values are nearly right. After the last swap, which buffer holds the newest sweep?",
      },
    },
  },
  page [[
    Reading the flag makes the host wait, so the GPU idles between sweeps. Production
    solvers look only every few dozen sweeps, and accept doing a few too many.
  ]],
}
