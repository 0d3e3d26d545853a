return lesson {
  title = "Warps of 32, and _sync",
  page [[
    NVIDIA's wavefront is the **warp**. It has always had 32 lanes, so CUDA code
    is full of that number in disguise. Its shuffles and votes also end in
    `_sync`, and first take a mask of the lanes that join in, a bit for each.

    | CUDA | Portable HIP |
    | --- | --- |
    | `__shfl_down_sync(0xffffffff, v, d)` | `__shfl_down(v, d)` |
    | `__ballot_sync(0xffffffff, p)` | `__ballot(p)` |
    | `unsigned m`, to hold a ballot | `unsigned long long m` |
    | `__popc(m)`, `__ffs(m)` | `__popcll(m)`, `__ffsll(m)` |
    | `32`, `16` | `warpSize`, `warpSize / 2` |
    | `& 31`, `>> 5` | `% warpSize`, `/ warpSize` |

    ROCm 7 has the `_sync` forms, and so have 6.2 to 6.4 if you define
    `HIP_ENABLE_WARP_SYNC_BUILTINS`. Their masks have 64 bits, so `0xffffffff` is
    still not right. The plain forms work in every version.

    Dropping `_sync` makes the code compile. It does not make it right. What the
    author took for two warps is now one wavefront:

    ```text
    lane      0 ............ 31 32 ........... 63
    meant     ├─── warp 0 ────┤ ├─── warp 1 ────┤
              ▲                 ▲  each reads its own first lane
    got       ├────────── one wavefront ────────┤
              ▲  __shfl(v, 0) gives this lane's value to all 64
    ```
  ]],
  question(function(random)
    local low, high = random:int(3, 12), random:int(14, 30)
    return {
      ask = ("On an MI210, `p` holds in %d of the lanes 0 to 31 and in %d of the lanes 32 to 63. After "
        .. "`unsigned m = __ballot(p)`, what is `__popc(m)` in lane 40?"):format(low, high),
      answer = low,
      wrong = {
        [high] = "That is what the CUDA author meant. But all 64 lanes get the same ballot.",
        [low + high] = "The ballot has that many bits set, but how many bits does an `unsigned` keep?",
      },
      explanation = "The upper half is cut off, so lane 40 counts the votes of the other \"warp\".",
    }
  end),
  page [[
    There are two honest ways out. Make everything follow `warpSize`, the host's
    arithmetic too. The host cannot use that variable, and asks
    `hipGetDeviceProperties` for the device's.

    Or keep groups of 32, and say so: `__shfl(v, 0, 32)` shuffles within each
    group of that **width**. A ballot has no width, so it must then be shifted
    and masked, or replaced.
  ]],
  exercise {
    id = "port_shuffle",
    title = "Port a warp's teamwork",
    task = [[
      A warp finds the top score of a row, and counts the players who share it.
      hipify warns of the two shuffles, and of nothing else. Port it so that it is
      right with 64 lanes, and still shares each row through shuffles or ballots.
    ]],
    entry = "void top_scores(const int *scores, int *best, int *ties, int rows, int cols)",
    sizes = { { 9, 100 }, { 1, 1 }, { 5, 33 }, { 17, 64 }, { 1031, 131 } },
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local scores, best, ties = random:ints(rows * cols, -20, -1), array("int", rows), array("int", rows, 0)
      for row = 0, rows - 1 do
        local first, lift = row * cols, random:int(-500, 500)
        if row % 2 == 1 then
          scores[first + random:int(cols // 3, cols - 1)] = 0
        end
        for k = first, first + cols - 1 do
          scores[k] = scores[k] + lift
        end
        best[row] = scores:slice(first, cols):max()
        for k = first, first + cols - 1 do
          ties[row] = ties[row] + (scores[k] == best[row] and 1 or 0)
        end
      end
      return { scores = matrix(scores, cols), rows = rows, cols = cols }, { best = best, ties = ties }
    end,
    rules = {
      budget {
        "Shuffles and ballots",
        measure = function(run) return run:total("shuffles", "ballots"), run.launches[1] end,
        at_least = function(input) return input.rows end,
        in_words = "one for each row",
        advice = "Keep the lanes working together on each row.",
      },
      few_reads("scores", 4, "Each lane should look only at its own share of the row."),
      busy_lanes(16, "One lane should not go through the whole row while the others wait."),
    },
    template_fails = "compile-error",
    hints = {
      "Mark every place that assumes 32 lanes. Not all of them say `32`, and one is on the host.",
      "Look at the `16`, at the type of `votes` and at `__popc`.",
      "Use `warpSize` for each 32 in the kernel, `warpSize / 2` for the 16, `unsigned long long` with `__popcll`, "
        .. "and the device's `warpSize` in `rows_in_block`.",
    },
    explanation = [[
      The compiler objected to three calls, and there were eight other places. The
      host's matters too: with half as many rows to a block, the old grid would
      cover only half of the rows.
    ]],
    right = { "groups_of_32" },
    wrong = {
      narrow_ballot = {
        "wrong-result", edit { "unsigned long long votes", "unsigned votes" },
        ask = "Where do the votes of lanes 32 to 63 go when a ballot is stored in an `unsigned`?",
      },
      still_from_16 = {
        "wrong-result", edit { "offset = warpSize / 2", "offset = 16" },
        ask = "On this GPU, how far apart are the two lanes that the first shuffle should join?",
      },
      host_assumes_32 = {
        "wrong-result", edit { "device.warpSize", "32" },
        ask = "The kernel is right for 64 lanes. Does the host still work something out from 32?",
      },
      token_ballots = {
        "rule",
        edit { "col = lane; col < cols; col += warpSize", "col = 0; col < cols; col++" },
        edit { "offset = warpSize / 2", "offset = 0" },
      },
    },
  },
  page [[
    This is the commonest way for a port to compile and be wrong, and GROMACS
    met these very shuffles. Search any port for `32`, `31`, `16`, `>> 5` and
    `0xffffffff`, and ask of each whether it means "a warp".
  ]],
}
