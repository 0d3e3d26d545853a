return lesson {
  title = "The other way to launch",
  page [[
    HIP's first compilers did not understand `<<< >>>`, so launches were written
    with a macro, and older versions of hipify produced it. You need never write
    it, but you will meet it in most ports of that age.

    ```text
    kernel<<<grid, block, shared_bytes, stream>>>(a, b);
       │      │      │         │          │       │
       ▼      ▼      ▼         ▼          ▼       ▼
    hipLaunchKernelGGL(
     kernel, grid, block, shared_bytes, stream,   a, b);
    ```

    The order is the same, but nothing may be left out. A plain launch therefore
    has `0, 0` in the middle: no dynamic shared memory, and the null stream.

    A macro splits its arguments at commas, even those between `<` and `>`. Wrap
    a kernel that has several template arguments: `HIP_KERNEL_NAME(sum<int, 8>)`.
  ]],
  question(function(random)
    local blocks, threads = random:int(3, 9), random:pick { 64, 128 }
    local shared = 4 * threads
    return {
      ask = ("How many threads does `hipLaunchKernelGGL(k, dim3(%d), dim3(%d), %d, 0, d_x, 1000)` start?")
        :format(blocks, threads, shared),
      answer = blocks * threads,
      wrong = {
        [1000] = "That is an argument for the kernel. The launch is set by the four values after its name.",
        [threads * shared] = "The third value is bytes of shared memory. The grid and the block come first.",
      },
    }
  end),
  exercise {
    id = "port_launch",
    title = "Find the bugs: a launch",
    task = [[
      `flip_frames` worked in CUDA, with a block for each frame. Whoever ported it
      rewrote the launch from memory, and made three mistakes in that one line.
    ]],
    entry = "void flip_frames(float *samples, int n)",
    sizes = { 1000, 1, 256, 257, 300007 },
    case = function(n, random)
      local samples = random:floats(n)
      return { samples = samples, n = n }, {
        samples = samples:map(function(_, i)
          local first = i // 256 * 256
          return samples[math.min(first + 256, n) - 1 - (i - first)]
        end),
      }
    end,
    template_fails = "out-of-bounds",
    hints = {
      "Write down the launch that this kernel needs, with `<<< >>>`. What are its four values?",
      "`frame` is `extern`, so who gives it its size? And in which stream is the copy that takes the result back?",
      "The four are `frames`, `FRAME`, `FRAME * sizeof(float)` and `stream`, in that order.",
    },
    explanation = [[
      `0, 0` is so common in this macro that it gets typed without thought. Here
      the first 0 left `frame` with no room. The second put the kernel in the null
      stream, for which a non-blocking stream does not wait.
    ]],
    right = {
      chevrons = edit {
        "hipLaunchKernelGGL(flip<float>, dim3(frames), dim3(FRAME), shared, stream, d_samples, n);",
        "flip<<<frames, FRAME, shared, stream>>>(d_samples, n);",
      },
    },
    wrong = {
      null_stream = { "missing-sync", edit { "shared, stream, d_samples", "shared, 0, d_samples" } },
      shared_in_elements = { "out-of-bounds", edit { "FRAME * sizeof(float)", "FRAME" } },
    },
  },
  page [[
    The compiler accepted all three, since grids, blocks, sizes and the null
    stream can each be written as a plain number. That is a reason to leave
    `<<< >>>` alone when you port, as today's hipify does.
  ]],
  reference = {
    { "hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)", "A launch, written as a macro." },
  },
}
