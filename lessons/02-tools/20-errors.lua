local INVALID_DEVICE, OUT_OF_MEMORY = 101, 2
local COPY_IN = "hipMemcpy(d_in, values, bytes, hipMemcpyHostToDevice)"
local COPY_BACK = "hipMemcpy(values, d_work, bytes, hipMemcpyDeviceToHost)"

return lesson {
  title = "Check every call",
  teaches = { "unchecked-error" },
  page [[
    When a HIP call fails, it prints nothing and stops nothing. It returns a
    code of type `hipError_t`, and your program goes on with a pointer that
    points nowhere. The crash comes later, at an innocent line.

    ```text
    hipMalloc(&d_x, too_much)   ──► hipErrorOutOfMemory    ignored
    hipMemcpy(d_x, ...)         ──► hipErrorInvalidValue   ignored
    work<<<...>>>(d_x)          ──► "Memory access fault"  seen at last
    ```

    Only `hipSuccess` means that it worked. Testing for that at every call
    would bury the program, so everyone wraps the test in a macro:

    ```cpp
    #define CHECK(call)                                            \
        do {                                                       \
            hipError_t status_ = (call);                           \
            if (status_ != hipSuccess) {                           \
                fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, \
                        hipGetErrorString(status_));               \
                exit(1);                                           \
            }                                                      \
        } while (0)

    CHECK(hipMalloc(&d_x, bytes));
    ```

    The backslashes continue the line, and `do ... while (0)` makes the whole
    one statement. The result goes into a variable because a macro pastes
    text: naming `call` twice would make the call twice.
  ]],
  page [[
    A launch returns nothing, and it can fail at two different times.

    ```cpp
    work<<<blocks, threads>>>(d_x, n);
    CHECK(hipGetLastError());        // was the launch accepted?
    CHECK(hipDeviceSynchronize());   // did the kernel run to its end?
    ```

    A refusal, such as for 2000 threads in a block, is known at once. Ask for
    it straight away: before ROCm 7, the next call overwrites it.

    A fault inside the kernel happens after the launch has returned. It shows
    at the next call that *waits*, be that a synchronisation or a `hipMemcpy`.
    That holds from ROCm 7 on. Before it, a stray access usually aborts the
    whole program instead.
  ]],
  choice {
    ask = "A `hipMemcpy` after a launch reports an illegal address. Its own arguments are right. Where is the bug?",
    answer = "In the kernel launched before it",
    wrong = {
      ["In the launch's block size"] = "Then the kernel would not have run, and no address would have been used.",
      ["In the kernel launched after it"] = "That one has not been launched yet.",
    },
    explanation = "The copy was the first call to wait for the kernel, so it is the one that brings the news.",
  },
  exercise {
    id = "checked_calls",
    title = "Report the first failure",
    task = [[
      A function that others call should not `exit`. It should hand the error
      back. Finish the macro `TRY`, which is like `CHECK` but **returns** the
      code, and use it so that `steps` stops at the first failure.

      Some cases choose a GPU that does not exist (`hipSetDevice` picks one by
      number), or ask for more workspace than any GPU has. The function must
      then return that call's code, and leave `values` alone.
    ]],
    entry = "int differences(float *values, int n, int device, size_t workspace_bytes)",
    sizes = { { 100, fault = "device" }, { 100, fault = "memory" }, { 1000 }, { 1 },
      large { 100, fault = "device" }, { 300007 } },
    case = function(size, random)
      local n = size[1]
      local values = random:floats(n)
      local input = { values = values, n = n, device = 0, workspace_bytes = 4 * n }
      if size.fault == "device" then
        input.device = random:int(100, 999)
        return input, { values = values, returns = INVALID_DEVICE }
      elseif size.fault == "memory" then
        input.workspace_bytes = 1 << 42
        return input, { values = values, returns = OUT_OF_MEMORY }
      end
      return input, { values = values:map(function(v, i) return i > 0 and v - values[i - 1] or v end), returns = 0 }
    end,
    raise = { "unchecked-error" },
    rules = {
      rule {
        "The program must ask whether the launch was accepted.",
        check = function(run, input)
          local asked = run.calls.hipGetLastError + run.calls.hipPeekAtLastError
          return input.device ~= 0 or asked > 0, "It never called hipGetLastError."
        end,
      },
      checks_calls(),
      -- From ROCm 7, hipGetLastError would bring this error too, but only after the launch.
      rule {
        "The choice of device must have its result looked at.",
        check = function(run)
          for _, dropped in ipairs(run.ignored) do
            if dropped.call == "hipSetDevice" then
              return false, "If this hipSetDevice failed, the work would go on, on another GPU.", dropped
            end
          end
          return true
        end,
      },
      rule {
        "TRY must make its call only once.",
        check = function(run)
          local count = run.calls.hipSetDevice
          return count <= 1, ("hipSetDevice was called %d times. Keep the result in a variable."):format(count)
        end,
      },
    },
    hints = {
      "In `CHECK`, which lines deal with a failure? What should `TRY` do there instead?",
      "Five calls in `steps` need wrapping. The launch cannot be wrapped, so it needs a line of its own after it.",
      "The macro's body is `hipError_t status_ = (call); if (status_ != hipSuccess) return status_;`, and the line "
        .. "after the launch is `TRY(hipGetLastError());`.",
    },
    explanation = [[
      The first error is the cause, and any later ones are its effects, so
      `steps` stops there. The frees are in the outer function, which is
      reached however `steps` ends; freeing a null pointer is allowed, and does
      nothing. The copy back waits for the kernel, so its check covers that too.
    ]],
    right = {
      peek_and_wait = edit { "TRY(hipGetLastError());", "TRY(hipPeekAtLastError());\nTRY(hipDeviceSynchronize());" },
      last_copy_returned = edit { "TRY(" .. COPY_BACK .. ");", "return " .. COPY_BACK .. ";" },
      asks_afterwards = edit { "TRY(hipMalloc(&d_in, bytes));", "hipMalloc(&d_in, bytes);\nTRY(hipGetLastError());" },
    },
    wrong = {
      launch_unchecked = { "rule", edit { "TRY(hipGetLastError());", "" } },
      device_unchecked = { "unchecked-error", "rule",
        edit { "TRY(hipSetDevice(device));", "hipSetDevice(device);" } },
      allocation_unchecked = { "rule", edit { "TRY(hipMalloc(&d_in, bytes));", "hipMalloc(&d_in, bytes);" } },
      copy_in_unchecked = { "rule", edit { "TRY(" .. COPY_IN .. ");", COPY_IN .. ";" } },
      copy_back_unchecked = { "rule", edit { "TRY(" .. COPY_BACK .. ");", COPY_BACK .. ";" } },
      calls_twice = { "rule", edit { "return status_;", "return (call);" } },
      own_code = {
        "wrong-result", edit { "return status_;", "return hipErrorUnknown;" },
        ask = "The caller wants to know what went wrong. Is the code that you return the one that HIP gave you?",
      },
    },
  },
  page [[
    The later exercises leave these checks out, so that each shows one idea,
    and the simulator warns of an **unchecked error** whenever a failure is
    ignored. Hardware does not. In your own programs, wrap every call.
  ]],
  reference = {
    { "hipGetLastError()", "Returns and clears the last error. Call it straight after a launch." },
    { "hipGetErrorString(status)", "The text for a `hipError_t`." },
    { "hipSetDevice(number)", "Chooses the GPU for the calls that follow. The first is 0, which is the default." },
  },
}
