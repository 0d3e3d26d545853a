local GPUS = { { "MI210", 104 }, { "MI250X, one die", 110 }, { "MI300A", 228 }, { "MI300X", 304 } }

local function draw_units(values)
  local lines = {}
  for i, gpu in ipairs(GPUS) do
    local used = math.min(values.blocks, gpu[2])
    local cells = ceil_div(used, 8)
    lines[i] = ("%-16s %3d of %3d  %s%s"):format(gpu[1], used, gpu[2], ("█"):rep(cells),
      ("·"):rep(ceil_div(gpu[2], 8) - cells))
  end
  return lines
end

return lesson {
  title = "MI250, MI300 and Radeon",
  page [[
    Your next GPU may not be an MI210. The source carries over, but some numbers do
    not. These are from ROCm's table of hardware specifications:

    ```text
                        target    compute units   lanes   memory, GiB
    MI210               gfx90a        104           64        64
    MI250               gfx90a      2 × 104         64      2 × 64
    MI250X              gfx90a      2 × 110         64      2 × 64
    MI300A              gfx942        228           64       128
    MI300X              gfx942        304           64       192
    Radeon RX 7900 XTX  gfx1100        96           32        24
    ```

    The target is what `--offload-arch` takes, and `rocminfo` prints yours. Code for
    one target does not run on another, so repeat the option for each.

    An **MI250** is two dies in one package, each much like an MI210. AMD calls a die a
    **GCD**. HIP shows them as two devices, each with its own memory. An **MI300X** has
    eight smaller dies, but normally shows as one device.

    ```text
    MI250    [ die + memory ]──[ die + memory ]       two devices
    MI300X   [ 8 dies + memory ]                      one device
    MI300A   [ 6 dies + CPU cores + memory ]          one device, and the host
    ```
  ]],
  choice {
    ask = "A program for an MI210, which never calls `hipSetDevice`, moves to an MI250. What do you expect?",
    answer = "About the same speed, on half of the card",
    wrong = {
      ["Twice the speed"] = "A launch goes to one device. How many devices is this card?",
      ["It must be compiled again"] = "Both are gfx90a.",
    },
    explanation = "To use both dies, treat them as two GPUs, or start an MPI rank for each.",
  },
  page [[
    The **MI300A** has the CPU in the same package, and the two share one memory. Your
    `hipMemcpy` calls still work there, but a program written for it can do without
    them. The host must still wait for a kernel before it reads the results.

    Both MI300s have far more compute units to fill. A grid with a fixed number of
    blocks, chosen for an MI210, can leave most of them idle. Size the grid by the data, or
    by the device's `multiProcessorCount`.
  ]],
  figure {
    caption = "The compute units that a grid can reach. Which grids that fill an MI210 also fill an MI300X?",
    knobs = { { "blocks", 104, values = { 52, 104, 208, 416 } } },
    draw = draw_units,
  },
  page [[
    The MI cards are of the **CDNA** family, made for computing. Radeons are **RDNA**,
    made for graphics too, and differ more:

    - A wavefront has **32 lanes** in HIP. Use `warpSize`, as in chapter 6.
    - Arithmetic in `double` is many times slower than in `float`.
    - There are no MFMA instructions. RDNA 3 has matrix instructions of its own, and
      rocWMMA serves both kinds.
    - ROCm supports only some models. Look in its compatibility matrix first.

    hiptutor simulates only the MI210. What it finds about bounds and races matters on
    all of these GPUs, but its times, and anything that rests on 64 lanes, do not carry
    over. On a new GPU, run your tests, then measure, and tune block sizes again.
  ]],
  choice {
    ask = "A sum by shuffles starts at offset 32, and takes `threadIdx.x % 64` for the lane. It is right on an MI210. "
      .. "Where does it go wrong?",
    answer = "On a Radeon RX 7900 XTX",
    wrong = {
      ["On an MI300X"] = "That needs another target, but its wavefronts have 64 lanes too.",
      ["On an MI250"] = "Each of its dies runs the very same code as an MI210.",
    },
    explanation = "It compiles there without complaint, and a shuffle reaches only 32 lanes.",
  },
  glossary = {
    GCD = "Graphics compute die: one of the two halves of an MI250, which HIP shows as a device of its own.",
    RDNA = "The family of AMD's Radeon GPUs, whose wavefronts have 32 lanes in HIP.",
  },
}
