local function simulate(stars, velocities, n, dt, steps)
  local s, v, sqrt = stars:list(), velocities:list(), math.sqrt
  for _ = 1, steps do
    local x, y, z, m, ax, ay, az = {}, {}, {}, {}, {}, {}, {}
    for i = 1, n do
      x[i], y[i], z[i], m[i], ax[i], ay[i], az[i] = s[4 * i - 3], s[4 * i - 2], s[4 * i - 1], s[4 * i], 0.0, 0.0, 0.0
    end
    for i = 1, n do
      local xi, yi, zi, mi, sx, sy, sz = x[i], y[i], z[i], m[i], ax[i], ay[i], az[i]
      for j = i + 1, n do -- Each pair once, for both of its stars.
        local dx, dy, dz = x[j] - xi, y[j] - yi, z[j] - zi
        local square = dx * dx + dy * dy + dz * dz + 0.01
        local cube = square * sqrt(square)
        local pull, back = m[j] / cube, mi / cube
        sx, sy, sz = sx + pull * dx, sy + pull * dy, sz + pull * dz
        ax[j], ay[j], az[j] = ax[j] - back * dx, ay[j] - back * dy, az[j] - back * dz
      end
      for c, a in ipairs { sx, sy, sz } do
        v[3 * i - 3 + c] = v[3 * i - 3 + c] + dt * a
        s[4 * i - 4 + c] = s[4 * i - 4 + c] + dt * v[3 * i - 3 + c]
      end
    end
  end
  return array("double", s), array("double", v)
end

return lesson {
  title = "A cluster of stars",
  page [[
    In this chapter you get a problem and an empty function. The kernels, the buffers
    and the launches are yours to choose. Any right answer that shares its work among
    the GPU's blocks passes.

    Beyond the pass lie three **speed levels**. Each is a limit on the estimated time
    of all your launches on the largest case. Copies are not counted. A check tells you
    which level you reached, and your record keeps it. Work in this order:

    ```text
    the plainest     check       what limits the     change that
    version     ───► passes ───► longest launch? ──► one thing
                       ▲           (--profile)           │
                       └─────────────────────────────────┘
    ```

    The levels come from the simulator's time model. They are not measurements.
  ]],
  page [[
    In an **n-body** problem, every star pulls on every other. One step of length `dt`
    does this for each star `i`:

    ```text
    a = 0
    for every star j:
        d = position[j] - position[i]          three numbers
        s = d.x² + d.y² + d.z² + 0.01
        a += mass[j] * d / (s * sqrt(s))
    velocity[i] += dt * a
    position[i] += dt * velocity[i]            the new velocity
    ```

    The 0.01 keeps the pull finite when two stars meet. It also lets `j` be `i`: then
    `d` is 0 and adds nothing, so the loop needs no test.

    All pulls of a step use the positions from *before* that step. So move the stars in
    a second launch, or write them to a second buffer and swap the two.
  ]],
  page [[
    Two thousand stars are only 32 KB, but four million pairs. Memory bandwidth will
    not be the limit. Three other things will.

    **Slow instructions.** An exact division or square root takes many instructions.
    With `r = rsqrtf(s)`, the factor is `mass * r * r * r`, and needs neither.

    **Idle compute units.** A thread for each star makes 32 wavefronts, and the MI210
    has 416 SIMDs. But a sum can be shared. Give a star to a whole wavefront: lane `l`
    takes `j = l, l + warpSize, ...`, and shuffles add up the lanes' parts.

    **A load for each pair.** A star is one `float4`. A lane that keeps the sums of two
    stars uses each load twice. Unroll the loop, so that several loads are
    under way at once.
  ]],
  figure {
    caption = "The 104 compute units, with blocks of 256 threads. Share each star's sum among more lanes.",
    knobs = {
      { "lanes", 1, values = { 1, 2, 4, 8, 16, 32, 64 } }, { "stars", 2000, from = 500, to = 8000, step = 500 },
    },
    draw = function(values)
      local blocks, lines = ceil_div(values.stars * values.lanes, 256), {}
      for row = 0, 3 do
        local busy = math.max(0, math.min(26, blocks - 26 * row))
        lines[row + 1] = ("█ "):rep(busy) .. ("· "):rep(26 - busy)
      end
      lines[5] = ("%d blocks. A lane works through %d pairs."):format(blocks, ceil_div(values.stars, values.lanes))
      return lines
    end,
  },
  question(function(random)
    local blocks = random:int(3, 12)
    return {
      ask = ("There are %d stars, a thread for each, and blocks of 256. At least how many of the 104 compute units "
        .. "have nothing to do?"):format(256 * blocks),
      answer = 104 - blocks,
      wrong = {
        [blocks] = "That many are busy.",
        [104 - 4 * blocks] = "All wavefronts of a block run on one compute unit.",
      },
      explanation = "No tuning of the loop can win back the units that never run it.",
    }
  end),
  exercise {
    id = "star_cluster",
    title = "Move the stars",
    task = [[
      Do the step `steps` times, and update both arrays. Star `i` has its x, y, z
      and mass from `stars[4 * i]` on, and its velocity from `velocities[3 * i]` on.
      Masses do not change. A value may be off by about 0.0001.

      Keep the stars on the device between steps, and check your HIP calls.

      The speed levels are for 2,003 stars and 2 steps:

      | Level | Within | One way there |
      | --- | --- | --- |
      | 1 | 880 µs | No division and no exact square root |
      | 2 | 55 µs | Work for all compute units |
      | 3 | 25 µs | Both, one launch a step, and each load used more than once |
    ]],
    entry = "void star_cluster(float *stars, float *velocities, int n, float dt, int steps)",
    sizes = { { 5, steps = 1 }, { 1, steps = 2 }, { 67, steps = 3 }, { 261, steps = 1 }, large { 2003, steps = 2 } },
    tolerance = 1e-4,
    timed = true,
    speed_levels = { 880, 55, 25 },
    case = function(size, random)
      local n, dt = size[1], random:float(0.06, 0.1)
      local stars = random:floats(4 * n):map(function(v, i) return i % 4 == 3 and (1 + v / 2) / math.max(n, 2) or v end)
      local velocities = random:floats(3 * n, -0.2, 0.2)
      local moved, sped = simulate(stars, velocities, n, dt, size.steps)
      return { stars = matrix(stars, 4), velocities = matrix(velocities, 3), n = n, dt = dt, steps = size.steps },
        { stars = matrix(moved, 4), velocities = matrix(sped, 3) }
    end,
    rules = {
      many_blocks(1.5),
      budget {
        "Bytes for each star that cross between host and device",
        measure = function(run, input) return (run:copied("h2d") + run:copied("d2h")) / input.n end,
        at_most = 84,
        advice = "A star is 28 bytes. It goes in once, and comes out once.",
      },
      checks_calls(),
    },
    hints = {
      "Start with a thread for each star. What must be finished for all stars before any of them moves?",
      "One kernel sums the pulls and changes the velocities, and a second moves the stars. Once that passes, use "
        .. "`rsqrtf`, and then look at how many compute units the profile shows at work.",
      "Give each wavefront two stars. Lane `l` loads the `float4` of stars `l, l + warpSize, ...` and adds to six "
        .. "sums. Add those up with `__shfl_xor`, and let lane 0 write the new stars to a second buffer.",
    },
    explanation = [[
      The largest gain comes from no trick in the loop, but from having enough threads.
      The natural unit of work, a star, was too coarse, so the solution splits each
      star's sum. Only then do the loop's instructions and loads decide the time.

      With a million stars, a thread for each would fill the GPU, and the split would
      gain nothing. The best shape of a kernel depends on the size of the problem.
    ]],
    right = {
      "plain", "level_1",
      level_2 = {
        edit { "OWN = 2;", "OWN = 1;" },
        edit { "float inverse = rsqrtf(square);", "" },
        edit { "other.w * inverse * inverse * inverse", "other.w / (square * sqrtf(square))" },
      },
    },
    wrong = {
      one_block = { "rule", ask = "How many compute units can one block use?" },
      moved_in_place = {
        "race", "wrong-result",
        edit { "const float4 *__restrict__ now, float4 *__restrict__ next", "const float4 *now, float4 *next" },
        edit { "(d_now, d_next, d_velocities,", "(d_now, d_now, d_velocities," },
        edit { "std::swap(d_now, d_next);", "" },
        ask = "When one star moves, have all the others finished reading where it was?",
      },
      old_velocity = {
        "wrong-result",
        edit { "v[0] = vx, v[1] = vy, v[2] = vz;",
          "v[0] = vx, v[1] = vy, v[2] = vz;\n            vx -= dt * x, vy -= dt * y, vz -= dt * z;" },
        ask = "The velocities are right after one step. Which velocity moves the star: the old one, or the new?",
      },
    },
  },
  page [[
    All pairs cost `n²`, however well they are tuned. For millions of stars, tree codes
    such as Barnes-Hut treat a far group as one star, and need about `n log n`. Look
    for a better method before you look for a better kernel.
  ]],
  glossary = {
    ["n-body"] = "A simulation in which every body acts on every other, as stars do by gravity.",
    ["speed level"] = "A limit on an answer's estimated time. Reaching it is recorded, but is not needed to pass.",
  },
}
