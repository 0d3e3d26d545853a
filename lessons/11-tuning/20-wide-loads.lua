local function draw_groups(values)
  local n, cells, owners = values.n, {}, {}
  for group = 0, n // 4 - 1 do
    cells[#cells + 1], owners[#owners + 1] = "████", ("%-4d"):format(group)
  end
  cells[#cells + 1] = ("▒"):rep(n % 4) .. ("·"):rep(-n % 4)
  return {
    "floats   " .. table.concat(cells, " "),
    "group    " .. table.concat(owners, " "),
    "",
    ("█ whole groups: %d    ▒ floats in the tail: %d    · past the end"):format(n // 4, n % 4),
  }
end

return lesson {
  title = "Four floats at a time",
  page [[
    To load one float, a thread works out an index, tests it, and turns it into
    a 64-bit address. In a simple kernel, that is most of the instructions.

    One instruction can load or store up to 16 bytes for each lane. A `float4`
    is a struct of that size, with the members `x`, `y`, `z` and `w`. With it,
    one index, one test and one address serve four floats:

    ```text
             lane 0    lane 1    lane 2          a wavefront's one load
    float    █         █         █         ...    256 bytes
    float4   ████      ████      ████      ...   1024 bytes
    ```

    View the array as groups of four, and give each thread a group:

    ```cpp
    int group = blockIdx.x * blockDim.x + threadIdx.x;
    if (group < n / 4) {
        float4 v = reinterpret_cast<const float4 *>(in)[group];
        reinterpret_cast<float4 *>(out)[group] =
            make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
    }
    ```

    Neighbouring lanes have neighbouring groups, so this is still coalesced.
    Two things need care:

    - **Alignment.** A `float4` must lie at a multiple of 16 bytes. The start of
      a buffer from `hipMalloc` does.
    - **The tail.** The last `n % 4` floats make no whole group. Some thread must
      do them singly, even when `n` is below 4 and there is no group at all.
  ]],
  figure {
    caption = "Change `n`. What would a `float4` at the tail read?",
    knobs = { { "n", 22, from = 1, to = 40 } },
    draw = draw_groups,
  },
  question(function(random)
    local n = 4 * random:int(200, 900) + random:int(2, 3)
    return {
      ask = ("An array has %d floats. What is the index of the first float of its tail?"):format(n),
      answer = n // 4 * 4,
      wrong = {
        [n // 4] = "That is the number of whole groups. Each has four floats.",
        [n % 4] = "That is the length of the tail. Where does it start?",
      },
      explanation = "In C that is `n / 4 * 4`, since the division rounds down.",
    }
  end),
  exercise {
    id = "wide_crossfade",
    title = "Fade with wide loads",
    task = [[
      Set `out[i]` to `(1 - t) * a[i] + t * b[i]`, for any `n` of 1 or more. The
      budget counts each vector instruction once for each active lane: loads,
      stores and arithmetic alike. One float at a time needs too many.
    ]],
    entry = "void wide_crossfade(const float *a, const float *b, float *out, float t, int n)",
    sizes = { 1027, 1, 3, 4, 1025, 66, 600011 },
    timed = true,
    raise = { "misaligned" },
    case = function(n, random)
      local a, b, t = random:floats(n), random:floats(n), random:float(0.1, 0.4)
      return { a = a, b = b, t = t, n = n }, { out = a:zip(b, function(p, q) return (1 - t) * p + t * q end) }
    end,
    rules = {
      budget {
        "Vector instructions for each element",
        measure = function(run, input) return run:total("active_lanes") / input.n, run.launches[1] end,
        at_most = 9,
        advice = "Load `a` and `b`, and store `out`, as `float4`. Only the tail should go one float at a time.",
      },
      many_blocks(16),
      checks_calls(),
    },
    hints = {
      "How many whole groups are there, and how many floats are left over?",
      "Launch `(n + 3) / 4` threads, rounded up to whole blocks. Those with `group < n / 4` blend a `float4` each.",
      "For the tail, add a second test: a thread with `group < n % 4` also blends the float at `n / 4 * 4 + group`.",
    },
    explanation = [[
      The same bytes move, with a quarter of the loads, stores and addresses.
      Yet the estimated time hardly falls. With this many wavefronts, the kernel
      was already limited by memory bandwidth, and wide loads cannot lift that
      limit. They pay when a kernel has other work for the instructions that they
      save, or too few wavefronts to keep the memory busy.
    ]],
    right = { "last_thread_loops" },
    wrong = {
      single_floats = { "rule", ask = "How many addresses does your kernel work out for four elements?" },
      four_turns = { "rule", ask = "Each thread has four elements. How many bytes does one of its loads fetch?" },
      no_tail = { "wrong-result", "uninitialized", edit { "group < n % 4", "false" },
        ask = "With 1027 floats, which thread writes the last three?" },
      tail_as_a_group = { "out-of-bounds", edit { "group < n / 4", "4 * group < n" },
        ask = "If only three floats are left, what is the fourth member of the `float4`?" },
    },
  },
  page [[
    There are also `float2`, `double2`, `int4` and more. The smaller the
    element, the more there is to win: one `uint4` carries 16 one-byte pixels.
  ]],
  reference = { { "make_float4(x, y, z, w)", "Builds a `float4`, which is loaded or stored by one instruction." } },
}
