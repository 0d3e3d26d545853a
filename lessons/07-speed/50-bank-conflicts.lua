local function draw_banks(values)
  local depth, deepest, lines = {}, 0, {}
  for lane = 0, 31 do
    local bank = lane * values.stride % 32
    depth[bank] = (depth[bank] or 0) + 1
    deepest = math.max(deepest, depth[bank])
  end
  for level = 8, 1, -1 do
    local cells = {}
    for bank = 0, 31 do
      local lanes = depth[bank] or 0
      cells[bank + 1] = level == 8 and lanes > 8 and "▲" or lanes >= level and "█" or level == 1 and "·" or " "
    end
    lines[#lines + 1] = table.concat(cells, " ")
  end
  lines[#lines + 1] = "bank 0" .. (" "):rep(55) .. "31"
  lines[#lines + 1] = ("turns needed: %d"):format(deepest)
  return lines
end

return lesson {
  title = "Bank conflicts",
  page [[
    Shared memory is built from 32 **banks**. Its 4-byte words are dealt to
    them in turn, so word `w` lies in bank `w % 32`. Lanes are served 32 at a
    time, and each bank gives one word in a turn.

    Lanes that want the *same* word all get it at once. Lanes that want
    *different* words of one bank must take turns: a **bank conflict**. The
    worst case is a common one, going down a column of a tile 32 floats wide.

    ```text
                float tile[][32]            float tile[][33]
    row 0       bank  0  1  2  3 ...        bank  0  1  2  3 ...
    row 1             0  1  2  3                  1  2  3  4
    row 2             0  1  2  3                  2  3  4  5
                      ▲ all in one bank           ▲ all different
    ```

    One unused cell at the end of each row, called **padding**, moves every row
    on by a bank. Rows and columns are then both free of conflicts.
  ]],
  figure {
    caption = "32 lanes read the floats `s[lane * stride]`. What have the good strides in common?",
    knobs = { { "stride", 2, from = 1, to = 40 } },
    draw = draw_banks,
  },
  question(function(random)
    local turns = 1 << random:int(1, 3)
    local width = 32 + turns
    return {
      ask = ("32 lanes read down a column of `float tile[32][%d]`. How many turns does that take?"):format(width),
      answer = turns,
      wrong = { [1] = "Padding helps fully only if the width is odd. After how many rows does bank 0 come again?" },
      explanation = "It is the greatest common divisor of the width and 32.",
    }
  end),
  exercise {
    id = "smooth_signals",
    title = "Spread over the banks",
    task = [[
      Each thread smooths one signal of 32 samples, in order. The block copies
      its signals through a tile, which keeps global memory coalesced. Remove
      the bank conflicts, and do not lose the coalescing. The budget forgives
      one lost turn for every four signals.
    ]],
    entry = "void smooth_signals(float *data, int count)",
    sizes = { 70, 1, 64, large(26003) },
    timed = true,
    case = function(count, random)
      local data, level = random:floats(32 * count), 0
      local smooth = data:map(function(v, i)
        level = 0.5 * (v + (i % 32 == 0 and 0 or level))
        return level
      end)
      return { data = matrix(data, 32), count = count }, { data = matrix(smooth, 32) }
    end,
    rules = {
      budget {
        "Turns lost to bank conflicts",
        measure = "bank_conflicts",
        at_most = function(input) return input.count // 4 end,
        in_words = "one for every 4 signals",
        advice = "In each loop, which banks do 32 neighbouring threads use at the same moment?",
      },
      budget {
        "Bytes of global segments moved for each sample",
        measure = function(run, input)
          return 64 * run:total("load_segments", "store_segments") / #input.data, run.launches[1]
        end,
        at_most = 12,
        advice = "8 are needed. Keep copying through the tile.",
      },
    },
    template_fails = "rule",
    hints = {
      "In the middle loop at `sample = 0`, which words do threads 0, 1 and 2 read? In which banks are they?",
      "Exchanging rows and columns only moves the conflict to the two copying loops. Change the width of a row.",
      "Let `cell` return `signal * (LENGTH + 1) + sample`, and make `CELLS` large enough for that.",
    },
    explanation = [[
      With rows of 33, sample `s` of signal `t` is in bank `(t + s) % 32`. The
      copying loops vary `s` across the lanes and the smoothing loop varies `t`,
      and either way 32 lanes meet 32 banks. The price is 256 bytes.
    ]],
    right = {
      rotated_rows = {
        edit { "signal * (LENGTH + 1) + sample", "signal * LENGTH + (sample + signal) % LENGTH" },
        edit { "SIGNALS * (LENGTH + 1)", "SIGNALS * LENGTH" },
      },
    },
    wrong = {
      conflict_moved = { "rule", edit { "signal * (LENGTH + 1) + sample", "sample * SIGNALS + signal" } },
      tile_not_grown = { "out-of-bounds", edit { "SIGNALS * (LENGTH + 1)", "SIGNALS * LENGTH" } },
      padded_at_the_end = { "rule", from = "template", edit { "tile[CELLS]", "tile[CELLS + SIGNALS]" } },
    },
  },
  page [[
    The same trick serves a transpose with 32 × 32 tiles: declare the tile one
    column wider. Banks also explain why the reduction folded halves together.
    Its working threads used neighbouring cells, and so different banks.
  ]],
  glossary = {
    ["bank conflict"] = "Lanes taking turns because they want different words of one bank of shared memory.",
  },
}
