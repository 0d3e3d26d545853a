return lesson {
  title = "Two memories",
  teaches = { "wrong-copy-direction", "host-pointer-on-device", "device-pointer-on-host" },
  page [[
    The GPU is a separate card with separate memory. An array that you got
    from `malloc`, or declared in `main`, is on the host, and a kernel cannot
    use it. The data has to travel there and back, in five steps:

    ```text
        host memory                          device memory
       ┌───────────┐                        ┌───────────┐  1 allocate
       │  values   │ ───── 2 copy in ─────► │ d_values  │
       │           │                        │           │  3 launch
       │           │ ◄──── 4 copy out ───── │           │
       └───────────┘                        └───────────┘  5 free
    ```

    ```cpp
    size_t bytes = n * sizeof(float);
    float *d_data;
    hipMalloc(&d_data, bytes);                                // 1
    hipMemcpy(d_data, data, bytes, hipMemcpyHostToDevice);    // 2
    work<<<blocks, 256>>>(d_data, n);                         // 3
    hipMemcpy(data, d_data, bytes, hipMemcpyDeviceToHost);    // 4
    hipFree(d_data);                                          // 5
    ```
  ]],
  page [[
    Four things in those lines catch everyone once.

    - Sizes are in **bytes**, not elements.
    - `hipMalloc` takes the *address* of your pointer, in order to set it.
    - `hipMemcpy` takes the **destination first**, like an assignment. Its
      last argument names the direction, and must agree with the pointers.
    - A device pointer has the same type as any other, so the compiler cannot
      stop you from writing `d_data[0]` on the host, or from passing `data`
      to a kernel. Both crash. Starting the names of device pointers with
      `d_` is how people keep them apart.

    Step 4 needs no `hipDeviceSynchronize()` before it. The copy waits for
    the kernel launched ahead of it, and returns when the bytes have arrived.

    Plain numbers, such as `n`, need no copy: a launch hands every thread its
    own copy of the arguments.
  ]],
  question(function(random)
    local n = 100 * random:int(3, 40)
    return {
      ask = ("`x` holds %d doubles of 8 bytes. How many arrive after `hipMemcpy(d_x, x, %d, hipMemcpyHostToDevice)`?")
        :format(2 * n, 2 * n),
      answer = n // 4,
      wrong = { [2 * n] = "The third argument counts bytes.", [n // 2] = "A float has 4 bytes, but a double has 8." },
      explanation = "One eighth of them, and no error is reported. Work out `bytes` once and use it everywhere.",
    }
  end),
  exercise {
    id = "round_trip",
    title = "There and back",
    task = [[
      The kernel, which limits every value to the range from `low` to `high`,
      is written, and so is its launch. Supply the other four steps, so that
      the limited values end up back in `values`. Memory that is not freed
      fails this exercise.
    ]],
    entry = "void clamp_values(float *values, float low, float high, int n)",
    sizes = { 1000, 1, 65, 300007 },
    case = function(n, random)
      local values, low, high = random:floats(n, -9, 9), random:float(-4, -1), random:float(1, 4)
      values[n - 1] = high + 1
      return { values = values, low = low, high = high, n = n },
        { values = values:map(function(v) return math.max(low, math.min(high, v)) end) }
    end,
    raise = { "leak" },
    hints = {
      "Where is the data when the function starts, and where must it be for the kernel?",
      "Each TODO is one call: `hipMalloc`, `hipMemcpy`, `hipMemcpy`, `hipFree`. Three of them take `bytes`.",
      "Going in: `hipMemcpy(d_values, values, bytes, hipMemcpyHostToDevice);`. Coming out, swap the two pointers "
        .. "*and* the direction.",
    },
    explanation = [[
      The kernel changes the device's copy only. `values` stays as it was
      until the second `hipMemcpy` overwrites it. One buffer is enough here,
      because each thread reads and writes the same element and no other.
    ]],
    right = {
      inferred_direction = {
        edit { "hipMalloc(&d_values, bytes)", "hipMalloc((void **)&d_values, sizeof *values * n)" },
        edit { "hipMemcpyHostToDevice", "hipMemcpyDefault" },
        edit { "hipMemcpyDeviceToHost", "hipMemcpyDefault" },
      },
    },
    wrong = {
      same_direction = { "wrong-copy-direction", edit { "hipMemcpyDeviceToHost", "hipMemcpyHostToDevice" } },
      elements_for_bytes = { "out-of-bounds", edit { "hipMalloc(&d_values, bytes)", "hipMalloc(&d_values, n)" } },
      never_freed = { "leak", edit { "hipFree(d_values);", "" } },
    },
  },
  page [[
    The link between host and device carries some tens of gigabytes a second,
    against 1600 inside the card. For a kernel as light as this one the two
    copies take far longer than the work. Real programs copy in once, run
    many kernels, and copy out once.

    Each of these calls also returns an error code. The checks watch those for
    you in this chapter; in the next you learn to do it yourself.
  ]],
  glossary = {
    ["device pointer"] = "An address in the GPU's memory, from `hipMalloc`. The host may pass it on, but not read "
      .. "or write through it.",
  },
  reference = {
    { "hipMalloc(&pointer, bytes)", "Allocates device memory. It is not cleared." },
    { "hipMemcpy(to, from, bytes, direction)", "Copies, after earlier kernels have ended. The direction is "
      .. "`hipMemcpyHostToDevice` or `hipMemcpyDeviceToHost`." },
    { "hipFree(pointer)", "Gives device memory back." },
  },
}
