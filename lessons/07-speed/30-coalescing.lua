local function draw_segments(values)
  local used, lines, segments = {}, {}, 0
  for lane = 0, 15 do
    used[values.offset + lane * values.stride] = true
  end
  for segment = 0, 17 do
    local cells, fetched = {}, false
    for k = 0, 7 do
      fetched = fetched or used[8 * segment + k]
    end
    for k = 0, 7 do
      cells[k + 1] = used[8 * segment + k] and "█" or fetched and "▒" or "·"
    end
    segments = segments + (fetched and 1 or 0)
    lines[segment // 6 + 1] = (lines[segment // 6 + 1] or "") .. table.concat(cells) .. " "
  end
  lines[#lines + 1] = ""
  lines[#lines + 1] = ("128 bytes wanted, %d fetched     █ wanted   ▒ fetched with it"):format(64 * segments)
  return lines
end

return lesson {
  title = "Coalescing",
  teaches = { "misaligned" },
  page [[
    Memory does not hand out single numbers. It moves aligned **segments**, of
    64 bytes in the simulator's counts. (That is one request to an MI210's L2
    cache, whose lines hold 128.) When a wavefront loads or stores, the
    addresses of its lanes are gathered, and each segment that any of them
    touches is moved whole.

    ```text
    x[i]         ████████ ████████                     16 lanes, 2 segments
    x[2 * i]     █▒█▒█▒█▒ █▒█▒█▒█▒ █▒█▒█▒█▒ █▒█▒█▒█▒   16 lanes, 4 segments
    ```

    When neighbouring lanes touch neighbouring addresses, the access is
    **coalesced** and nothing is wasted. So do not ask, as you would on a CPU,
    what one thread touches *next*. Ask what the next thread touches *now*.

    For a row-major matrix, `threadIdx.x` should pick the column. For many
    particles, an array for each field beats an array of structs, in which the
    `x` of two neighbours lie a whole struct apart.
  ]],
  figure {
    caption = "Sixteen lanes read the doubles `x[offset + lane * stride]`. Which hurts more, stride or offset?",
    knobs = { { "stride", 2, from = 1, to = 8 }, { "offset", 0, from = 0, to = 8 } },
    draw = draw_segments,
  },
  question(function(random)
    local fields = random:pick { 2, 3, 4, 6, 8 }
    return {
      ask = ("An aligned array holds structs of %d floats. Each of 64 lanes reads the first float of its own struct. "
        .. "How many 64-byte segments is that?"):format(fields),
      answer = 4 * fields,
      wrong = { [4] = "The wanted floats would fit in 4, but they do not lie side by side." },
      explanation = "With that field in an array of its own, it would be 4.",
    }
  end),
  exercise {
    id = "drift",
    title = "Find the bug: a habit from the CPU",
    task = [[
      This kernel gives the right positions, and asks for eight times the
      memory traffic that it needs. Find out why and mend it. Each thread may
      still move several particles.
    ]],
    entry = "void drift(double *position, const double *velocity, double dt, int n)",
    sizes = { 5000, 1, 257, 600011 },
    timed = true,
    case = function(n, random)
      local position, velocity, dt = random:doubles(n), random:doubles(n), random:double(0.1, 0.9)
      return { position = position, velocity = velocity, dt = dt, n = n },
        { position = position:zip(velocity, function(p, v) return p + dt * v end) }
    end,
    rules = {
      budget {
        "Bytes of segments moved for each particle",
        measure = function(run, input)
          return 64 * run:total("load_segments", "store_segments") / input.n, run.launches[1]
        end,
        at_most = 32,
        advice = "24 are needed. In one turn of the loop, how far apart are two neighbouring lanes?",
      },
      many_blocks(2),
    },
    template_fails = "rule",
    hints = {
      "Freeze the loop at `k = 0`. Which particles do threads 0, 1 and 2 touch?",
      "Deal the particles out like cards: one to each thread in turn, and then the next round.",
      "With `threads = gridDim.x * blockDim.x`, use `i = k * threads + thread`.",
    },
    explanation = [[
      A run of 16 for each thread is ideal for a CPU core and its cache. Here it
      put the lanes 128 bytes apart, so each used 8 bytes of a segment of its
      own. Dealt out in turn, 64 lanes fill 8 segments. This is why a grid-stride
      loop strides by the grid.
    ]],
    right = {
      block_by_block = edit { "k * threads + thread", "(thread - threadIdx.x) * EACH + k * blockDim.x + threadIdx.x" },
      one_each = edit { "EACH = 16", "EACH = 1" },
    },
    wrong = {
      shorter_runs = { "rule", from = "template", edit { "EACH = 16", "EACH = 4" } },
      strides_by_block = {
        "race", "wrong-result", edit { "= gridDim.x * blockDim.x", "= blockDim.x" },
        ask = "In one turn, the whole grid moves some particles. By how many must the next turn be further on?",
      },
    },
  },
  page [[
    A lane can also fetch 16 bytes at once, as a `float4`:

    ```cpp
    float4 v = *reinterpret_cast<const float4 *>(row);
    ```

    The cast promises that the address is **aligned**: a multiple of 16. A
    buffer from `hipMalloc` starts at such an address, but with rows of 6 floats
    every other row does not. An MI210 forgives that in most loads and stores,
    while an NVIDIA GPU stops the kernel. Pad the rows, or read single floats.
    Likewise a `double` belongs at a multiple of 8, and an atomic at a multiple
    of its size.
  ]],
  page [[
    On hardware the loss in time can be smaller than the count says, since a
    segment may still be in a cache on the next turn. It can also be larger:
    the L2 cache keeps lines of 128 bytes, and some strides send many lanes to
    the same part of a cache. The count is still the first thing to check in a
    slow kernel.
  ]],
  glossary = {
    coalescing = "Serving the lanes of a wavefront from few segments, because their addresses are neighbours.",
    segment = "An aligned piece of memory that is moved whole. The simulator counts 64-byte ones.",
  },
}
