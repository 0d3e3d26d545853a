local function on_device(run, device)
  local launches, bytes = {}, 0
  for _, launch in ipairs(run:without_tokens(run.launches)) do
    if launch.device == device then
      launches[#launches + 1], bytes = launch, bytes + launch.counts.load_bytes
    end
  end
  return launches, bytes
end

return lesson {
  title = "Two GPUs",
  teaches = { "wrong-device" },
  page [[
    A machine may have several GPUs, and `hipGetDeviceCount` says how many. Each
    has its own memory. One host thread can drive them all, because launches
    return at once.

    `hipSetDevice(d)` chooses the **current device**. A buffer, a stream or an
    event belongs for good to the device that was current when it was made.

    | To do this | You need |
    | --- | --- |
    | Launch a kernel | The current device's stream, and its buffers |
    | Record an event | A stream of the event's own device |
    | Make a stream wait for an event | Nothing: the event may be any device's |
    | Wait with `hipDeviceSynchronize` | A call for each device, while it is current |

    Mixing them up is reported as a **wrong device**. Keep all that belongs to one
    GPU in a struct, and start each loop over the GPUs with `hipSetDevice`.

    A **peer copy** goes from one GPU's memory to another's. Like any asynchronous
    copy, it is ordered only by the stream that you put it in:

    ```cpp
    CHECK(hipMemcpyPeerAsync(to, to_device, from, from_device, bytes, stream));
    ```
  ]],
  page [[
    The link between GPUs is far slower than their own memory. So divide the big
    data once, and exchange only what is small. To repeat `x = a x`, give each GPU
    half of the rows of `a`, and a whole `x`. Each computes half of the next `x`,
    and sends that half to the other.

    ```text
    GPU 0   ├─ first half ──┤├─ send ─┤*──┬──►├─ next step ─ ...
                                          │ each waits for the other
    GPU 1   ├─ second half ─┤├─ send ─┤*──┴──►├─ next step ─ ...
    ```

    Each GPU has a stream, an event, and two vectors: `now`, which its kernel
    reads, and `next`, which that kernel and the other GPU's copy fill between them.

    1. For each GPU: launch, send the new half, and record the event.
    2. For each GPU: make its stream wait for the *other's* event, and swap.

    These are two loops. In one, the second kernel would wait for the first GPU's
    work of the same step, or a stream for an event that is not yet recorded.
  ]],
  question(function(random)
    local n = 1000 * random:int(2, 30)
    return {
      ask = ("`a` has %d rows and as many columns. How many doubles pass between the two GPUs in one step, in both "
        .. "directions together?"):format(n),
      answer = n,
      wrong = {
        [n // 2] = "That is one direction. Each GPU needs the other's half.",
        [2 * n] = "A GPU already has the half that it computed.",
        [n * n] = "The rows of `a` stay where they are.",
      },
      explanation = "The work grows with the square of that, so a larger problem hides the exchange better.",
    }
  end),
  exercise {
    id = "two_gpu_walk",
    title = "A random walk on two GPUs",
    task = [[
      `x` holds the chances that a walker is at each of `n` places, and `a` is a
      row-major `n` by `n` matrix. One step replaces `x` by the product `a x`. Take
      `steps` steps, and leave the result in `x`. `n` is at least 2, and may be odd.

      You have devices 0 and 1. Give each half of the rows, and exchange the halves
      of `x` by asynchronous peer copies. The two kernels of a step must be free to
      overlap, and the host must not wait inside the loop.
    ]],
    entry = "void two_gpu_walk(const double *a, double *x, int n, int steps)",
    devices = 2,
    amd_only = true,
    sizes = { { 21, 3 }, { 2, 1 }, { 34, 2 }, large { 151, 16 } },
    case = function(size, random)
      local n, steps = size[1], size[2]
      -- The walker mostly stays, so that the last steps still change x. Each column adds up to 1.
      local a, x = random:doubles(n * n, 0, 0.2 / n), random:doubles(n, 0, 1)
      local leaving, total = array("double", n, 1):times(a, n), x:sum()
      for i = 0, n - 1 do
        a[i * n + i], x[i] = a[i * n + i] + 1 - leaving[i], x[i] / total
      end
      local now = x
      for _ = 1, steps do
        now = a:times(now, n)
      end
      return { a = matrix(a, n), x = x, n = n, steps = steps }, { x = now }
    end,
    rules = {
      budget {
        "Percent of the kernels' reads on the less busy GPU",
        measure = function(run)
          local _, first = on_device(run, 0)
          local _, second = on_device(run, 1)
          return 100 * math.min(first, second) // math.max(1, first + second), run.launches[1]
        end,
        at_least = 35,
        advice = "Call hipSetDevice before you make each GPU's stream and buffers, and before each launch.",
      },
      budget {
        "Bytes copied, as a multiple of the matrix",
        measure = function(run, input) return run:copied() / (8 * input.n * input.n) end,
        at_most = 1.75,
        advice = "A GPU needs only its own rows, and needs them only once.",
      },
      budget {
        "Asynchronous peer copies",
        measure = function(run)
          local count = 0
          for _, copy in ipairs(run.copies) do
            count = count + (copy.peer and copy.asynchronous and 1 or 0)
          end
          return count
        end,
        at_least = function(input) return input.steps end,
        in_words = "one for each step",
        advice = "Send each half straight to the other GPU, with hipMemcpyPeerAsync.",
      },
      budget {
        "Percent of GPU 0's launches that can overlap one of GPU 1's",
        measure = function(run)
          local first, second = on_device(run, 0), on_device(run, 1)
          return 100 * run:overlapping(first, second) // math.max(1, #first), second[1]
        end,
        at_least = 70,
        advice = "Queue both kernels of a step before either stream is told to wait.",
      },
      budget {
        "Times that the host waits for a stream, an event or a device",
        measure = function(run) return #run.waits, run.waits[1] end,
        at_most = 10,
        advice = "Let each stream wait for the other's event.",
      },
      checks_calls(),
    },
    hints = {
      "What does each GPU need? Its rows, two whole vectors (this step's and the next), a stream and an event.",
      "GPU 0 has rows 0 to `n / 2 - 1`, and GPU 1 the rest. A kernel writes at `next + first`, where `first` is its "
        .. "first row. The copy goes to the same place in the other GPU's `next`.",
      "A step is two loops over the GPUs. First: set the device, launch, copy, record. Second: wait for the other's "
        .. "event, and swap `now` and `next`. At the end wait for both streams, and copy either `now` back.",
    },
    explanation = [[
      The matrix crosses the link once, and each step moves only `n` doubles. A
      stream's wait guards two things. The other half of its vector has arrived,
      and the other GPU has finished reading the buffer that the next copy will
      overwrite. The host only queues work, so it runs ahead of both GPUs.
    ]],
    right = { "pulling" },
    wrong = {
      device_not_set = { "wrong-device", edit { "CHECK(hipSetDevice(d)); // for the launch", "" },
        ask = "Which device is current when each kernel is launched?" },
      no_waits = { "missing-sync", edit { "parts[1 - d].sent", "parts[d].sent" },
        ask = "What tells a GPU that the other's half has arrived?" },
      host_waits = {
        "rule",
        edit { "hipStreamWaitEvent(parts[d].stream, parts[1 - d].sent, 0)", "hipEventSynchronize(parts[d].sent)" },
        ask = "What do the GPUs do while the host wakes up and queues the next step?",
      },
      one_gpu = {
        "rule", edit { "CHECK(hipSetDevice(d)); // for the launch", "" }, edit { "CHECK(hipSetDevice(d));", "" },
        edit { "theirs, 1 - d, mine, d,", "theirs, 0, mine, 0," },
        ask = "There are two streams. Which device does each belong to?",
      },
    },
  },
  page [[
    A kernel can also use another GPU's memory directly. Ask
    `hipDeviceCanAccessPeer(&can, mine, other)`, and then call
    `hipDeviceEnablePeerAccess(other, 0)` while `mine` is current. That opens one
    direction. Every such access crosses the link, so copy what you read often.
    Enable it for peer copies too, where you can: without it, a runtime may take
    them through the host's memory.

    To try a program of your own, use `hiptutor run --devices 2`. Beyond one
    machine, give each GPU an MPI rank, as in chapter 10.
  ]],
  glossary = {
    ["current device"] = "The GPU that a host thread's allocations and launches go to. `hipSetDevice` chooses it.",
    ["peer copy"] = "A copy from one GPU's memory to another's.",
  },
  reference = {
    { "hipMemcpyPeerAsync(to, to_device, from, from_device, bytes, stream)", "Queues a copy between two GPUs." },
    { "hipDeviceEnablePeerAccess(other, 0)", "Lets the current device's kernels use the other's memory." },
  },
}
