local MOST_CHUNKS <const> = 64

local function draw_pipeline(values, width)
  local chunks, costs = values.chunks, { values["copy in"], values.kernel, values["copy out"] }
  local serial = costs[1] + costs[2] + costs[3]
  local scale, lines, ready = math.min(width - 12, 60) / serial, {}, {}
  local finish = 0
  for stage, name in ipairs { "copy in", "kernel", "copy out" } do
    local cells = {}
    finish = 0
    for chunk = 1, chunks do
      local start = math.max(finish, ready[chunk] or 0)
      finish = start + costs[stage] / chunks
      ready[chunk] = finish
      for column = #cells + 1, math.floor(finish * scale + 0.5) do
        cells[column] = column <= math.floor(start * scale + 0.5) and " " or chunk % 2 == 1 and "█" or "▒"
      end
    end
    lines[stage] = ("%-9s %s"):format(name, table.concat(cells))
  end
  lines[4] = ""
  lines[5] = ("%.1f ms, against %d ms in one piece"):format(finish, serial)
  return lines
end

-- A copy counts only as far as there is kernel work to hide it behind, so a token chunk earns nothing.
local function hidden_share(direction)
  return function(run)
    local bytes, work = run:copied(direction), run:total("store_bytes")
    local share, looked_at, exposed = 0, 0, nil
    for _, copy in ipairs(run.copies) do
      if copy.direction == direction and work > 0 and looked_at < 2 * MOST_CHUNKS then
        local cover = 0
        for i = 1, math.min(#run.launches, MOST_CHUNKS) do
          if run:can_overlap(copy, run.launches[i]) then
            cover = cover + run.launches[i].counts.store_bytes / work
          end
        end
        share, looked_at = share + math.min(copy.bytes / bytes, cover), looked_at + 1
        exposed = cover == 0 and copy or exposed
      end
    end
    return math.floor(100 * share + 0.5), exposed
  end
end

return lesson {
  title = "Overlap copies with kernels",
  page [[
    Copy in, compute, copy out: at any moment two of the three stand idle,
    although the GPU has separate engines for copying. Cut the data into
    **chunks**, and chunk 2 can travel while chunk 1 is being computed.

    ```text
    one piece   ├──── in ─────┤├─── kernel ──┤├──── out ────┤

    stream 0    ├in ┤├ker┤├out┤
    stream 1         ├in ┤├ker┤├out┤
    stream 2              ├in ┤├ker┤├out┤
    ```

    Each chunk's three steps go into one stream, which keeps them in order.
    `hipMemcpyAsync` is the copy that takes a stream and does not wait:

    ```cpp
    hipMemcpyAsync(d_x + first, x + first, count * sizeof(float),
                   hipMemcpyHostToDevice, stream);
    ```
  ]],
  figure {
    caption = "Add chunks. Which of the three costs can never be hidden?",
    knobs = {
      { "chunks", 1, values = { 1, 2, 4, 8 } },
      { "copy in", 4, from = 2, to = 12 }, { "kernel", 6, from = 2, to = 12 }, { "copy out", 4, from = 2, to = 12 },
    },
    draw = draw_pipeline,
  },
  question(function(random)
    local chunks, each = random:int(4, 9), random:int(2, 5)
    return {
      ask = ("There are %d chunks. Each takes %d ms to copy in, %d ms to compute and %d ms to copy out. "
        .. "How many ms does the pipeline take?"):format(chunks, each, each, each),
      answer = (chunks + 2) * each,
      wrong = {
        [3 * chunks * each] = "That is with no overlap at all.",
        [chunks * each] = "Nothing hides the first copy in, or the last copy out.",
        [3 * each] = "The chunks share one link to the host, so they are copied in one after another.",
      },
      explanation = "The kernels run back to back, with one copy before them and one after.",
    }
  end),
  page [[
    There is a catch. The copy engines need **pinned** host memory. Given
    ordinary memory, `hipMemcpyAsync` still copies rightly, but the host waits
    for it. A copy out then waits for its kernel, the loop cannot queue the
    next chunk, and you are back in single file with no error to tell you.

    Use `hipHostMalloc` for buffers of your own, or pin the caller's in place:

    ```cpp
    hipHostRegister(x, bytes, hipHostRegisterDefault);
    // ... queue all the chunks, then wait for all the streams ...
    hipHostUnregister(x);
    ```

    Now the host really does run ahead. Until it has waited, it must not read
    the results, change the inputs or unpin either.
  ]],
  exercise {
    id = "pipeline",
    title = "A pipeline of chunks",
    task = [[
      `soften` rounds off the peaks of a signal, in place. Make a pipeline of it:
      cut `x` into chunks whose copies can overlap other chunks' kernels. Four is
      plenty. `n` need not divide evenly, and may be less than four.

      Most of the bytes, in each direction, should be free to travel while a kernel
      runs. Chunks have a cost too, so use no more than 64.
    ]],
    entry = "void soften(float *x, int n)",
    sizes = { 1003, 1, 5, 4096, 300007 },
    case = function(n, random)
      local x = random:floats(n, -3, 3)
      return { x = x, n = n }, { x = x:map(function(v) return v / (1 + math.abs(v)) end) }
    end,
    rules = {
      budget {
        "Percent of the bytes going in that can overlap a kernel",
        measure = hidden_share("h2d"),
        at_least = 40,
        advice = "What makes this copy wait for the last chunk: its stream, the host, or unpinned memory?",
      },
      budget {
        "Percent of the bytes coming out that can overlap a kernel",
        measure = hidden_share("d2h"),
        at_least = 40,
        advice = "Is x pinned? Queue each copy out in its chunk's stream, and wait only after the loop.",
      },
      budget {
        "Launches",
        measure = function(run) return #run.launches end,
        at_most = MOST_CHUNKS,
        advice = "Every chunk costs a launch and two copies. Use fewer, larger ones.",
      },
    },
    template_fails = "rule",
    hints = {
      "Where does chunk `c` start, and how many elements has the last one? Try `n = 5` with four chunks.",
      "Pin `x`. In the loop, queue a copy in, a launch and a copy out, all with the same offset and stream.",
      "Round the chunk's size up, loop `for (first = 0; first < n; first += size)`, and shorten the last chunk.",
      [[
        ```cpp
        hipMemcpyAsync(d_x + first, x + first, part, hipMemcpyHostToDevice, s);
        squash<<<(count + 255) / 256, 256, 0, s>>>(d_x + first, count);
        hipMemcpyAsync(x + first, d_x + first, part, hipMemcpyDeviceToHost, s);
        ```

        After the loop, wait for every stream, and only then unpin.
      ]],
    },
    explanation = [[
      The kernel did not change: given `d_x + first` and `count`, it takes its
      chunk for a whole array. The chunks share no bytes, so their streams need
      no order among them. The loop only queues, and the host waits once, after it.
    ]],
    right = { "stream_for_each_stage" },
    wrong = {
      not_pinned = {
        "rule",
        edit { "hipHostRegister(x, bytes, hipHostRegisterDefault);", "" },
        edit { "hipHostUnregister(x);", "" },
      },
      one_stream = { "rule", edit { "s = streams[first / size];", "s = streams[0];" } },
      kernel_in_the_null_stream = { "rule", edit { "256, 0, s>>>", "256>>>" } },
      last_chunk_too_long = { "out-of-bounds", edit { "n - first < size ? n - first : size", "size" } },
    },
  },
  page [[
    A pipeline is as slow as its slowest stage, so the most that it can gain is
    a factor of three. If the copies dwarf the kernel, as they do here, the
    better cure is to leave the data on the device for more of the work.

    To see your own pipeline, press `T` on the exercise, or check it with
    `--timeline`. On the simulator, its times are estimates.
  ]],
  glossary = { pipeline = "Work cut into chunks, so that the stages of different chunks run at the same time." },
  reference = {
    { "hipMemcpyAsync(to, from, bytes, kind, stream)", "Queues a copy. The host runs on if its memory is pinned." },
    { "hipHostRegister(pointer, bytes, hipHostRegisterDefault)", "Pins existing memory, until `hipHostUnregister`." },
  },
}
