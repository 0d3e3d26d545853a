local function draw_look_back(values)
  local own = { [0] = 9, 22, 21, 7, 15, 4, 18, 11 }
  local rows, through, terms, before = { "tile    ", "own     ", "through ", "read    " }, 0, {}, 0
  local done = math.min(values.through_up_to, values.tile - 1)
  for tile = 0, values.tile do
    through = through + own[tile]
    local read = tile == done and through or tile > done and tile < values.tile and own[tile]
    for row, cell in ipairs { tile, own[tile], tile <= done and through or "?", read or "" } do
      rows[row] = rows[row] .. ("%6s"):format(cell)
    end
    if read then
      table.insert(terms, 1, read)
      before = before + read
    end
  end
  rows[5] = ""
  rows[6] = ("Before tile %d: %s%s"):format(values.tile, table.concat(terms, " + "),
    #terms > 1 and " = " .. before or "")
  return rows
end

return lesson {
  title = "A scan in one pass",
  page [[
    The long scan of chapter 5 reads and writes the array twice: once to scan
    each block's **tile**, and once to add the sum of the earlier tiles. If a
    block could get that one number while it runs, half the traffic would go.

    So let each tile publish its sum **through** its own end, with a flag, and
    let the next tile wait for it:

    ```text
    tile 0          tile 1          tile 2
    own 9           own 22          own 21
    through 9 ────► through 31 ───► through 52 ────►
    ```

    ```cpp
    // One thread of the block. The host has cleared the flags.
    int before = 0;
    if (tile > 0) {
        while (atomicAdd(&ready[tile - 1], 0) == 0)
            continue;
        __threadfence();
        before = through[tile - 1];
    }
    through[tile] = before + own;
    __threadfence();
    atomicExch(&ready[tile], 1);
    ```

    Adding 0 is a way to read the flag afresh each time. With a plain read, the
    compiler could fetch it once and loop for ever. `atomicExch` stores atomically.

    Waiting is safe only for a block that has *already started*, and HIP does
    not promise to start blocks in order. So a block does not take its tile from
    `blockIdx.x`. One thread draws it, with `atomicAdd(next_tile, 1)`, and shares
    it. Whoever holds a lower ticket is then running or done.
  ]],
  choice {
    ask = "Tiles come from `blockIdx.x`, and a GPU fills all its places with the highest blocks first. What happens?",
    answer = "They wait for ever, for blocks that cannot start",
    wrong = {
      ["They are put aside, so that the lower ones can run"] = "A block keeps its place until it ends.",
      ["They read zeros, and give wrong sums"] = "They read no sum until its flag is set. Who would set it?",
    },
    explanation = "With tickets, the first blocks to start get the first tiles, whatever their numbers.",
  },
  page [[
    That **chain** is right, but it passes through the tiles one at a time.
    **Decoupled look-back**, by Merrill and Garland, shortens the wait. A tile
    publishes twice, in two separate cells, and its flag becomes a state:

    | State | What is there | A tile that looks back |
    | --- | --- | --- |
    | 0 | nothing yet | waits |
    | 1 | `own`, which needs no other tile | adds it, and goes one tile further back |
    | 2 | `through` as well | adds that, and stops |

    Each block publishes `own`, looks back, and publishes `through`. Read a state
    *once* into a variable, fence, and then read the sum that it announced.
  ]],
  figure {
    caption = "Every tile has published its own sum, but only the first few their sum through. What must a tile read?",
    knobs = { { "tile", 6, from = 1, to = 7 }, { "through_up_to", 2, from = 0, to = 6 } },
    draw = draw_look_back,
  },
  exercise {
    id = "one_pass_balance",
    title = "The balance after each payment",
    task = [[
      Set `balances[i]` to the sum of `payments[0]` up to and including
      `payments[i]`, in one launch that reads and writes each element once.
      `block_scan`, an inclusive scan within a block, is given.

      Draw the tiles by ticket. Pass the sums on by a chain or by look-back: get
      the chain right first. A missing fence on either side fails the check.
    ]],
    entry = "void one_pass_balance(const int *payments, int *balances, int n)",
    sizes = { 1100, 1, 256, 257, 100003 },
    case = function(n, random)
      local payments = random:ints(n, -99, 120)
      return { payments = payments, n = n }, { balances = payments:running_sum("int") }
    end,
    raise = { "race" },
    rules = {
      budget { "Launches", measure = function(run) return #run.launches, run.launches[2] end, at_most = 1,
        advice = "Clear the flags and the counter with hipMemset, and do the rest in one kernel." },
      budget {
        "Bytes that the kernel moves for each element",
        measure = function(run, input) return (run:traffic() - run:traffic(nil, input.n)) / input.n end,
        at_most = 11,
        advice = "8 are needed. Keep the scanned value in a register until the sum before the tile is known.",
      },
      rule {
        "Each block must draw a ticket, and must publish its sum for later tiles to read.",
        check = function(run, input)
          if run:total("tickets") < run:blocks() then
            return false, "Not every block drew a ticket. Blocks need not start in order.", run.launches[1]
          end
          local words = run:total("load_bytes", "store_bytes") / 4 - 2 * input.n
          return words + run:total("global_atomics", "constant_loads") > 2.25 * run:blocks(),
            "Next to nothing was published. Additions to one running total come in no fixed order.", run.launches[1]
        end,
      },
      many_blocks(4),
      checks_calls(),
    },
    hints = {
      "Which thread learns the tile's own sum from `block_scan`? Let that one talk to the other tiles.",
      "The kernel is: ticket, barrier, load (0 past the end), `block_scan`, one thread finds the sum before the "
        .. "tile, barrier, store. The ticket and that sum are `__shared__`.",
      "Allocate a flag and a sum for each tile, and one counter. Clear flags and counter with `hipMemset`. Thread "
        .. "`BLOCK - 1` runs the code of the first page, and leaves `before` in shared memory.",
    },
    explanation = [[
      Each value waits in a register while one thread fetches the sum before the
      tile. That makes 8 bytes for an element in place of 16. A block waits only
      for lower tickets, and ticket 0 waits for nobody, so all get their turn.

      `own` and `through` have a cell each, and neither changes once it has been
      announced. So a reader that saw state 1 is still right if it is 2 by now.
    ]],
    right = { "chain" },
    wrong = {
      writer_unfenced = { "race", edit { "__threadfence(); // the sum, before its announcement", "" },
        ask = "Can a tile's new state arrive before the sum that it announces?" },
      never_announced = {
        "hang", edit { "atomicExch(&notices[tile].state, OWN_READY);", "if (tile == 0) return 0;" },
        ask = "Tile 0 has nothing to wait for. Does it still have something to tell?",
      },
      own_for_through = { "wrong-result", edit { "before += notices[other].through;", "before += notices[other].own;" },
        ask = "The first two tiles are right. Which sum does the third need from the second?" },
      tile_by_number = { "rule", edit { "atomicAdd(next_tile, 1)", "blockIdx.x" },
        ask = "What makes sure that the block that you wait for has started?" },
      running_total = { "rule", edit { "look_back(notices, tile, sum)", "atomicAdd(&notices->through, sum)" },
        ask = "If tile 5 reaches its atomic before tile 4 does, what does each get back?" },
    },
  },
  page [[
    The simulator starts blocks in order, and lets each run far ahead. So its
    look-backs are short, and it cannot show what they gain over a chain. On a
    GPU, hundreds of tiles are under way together.

    rocPRIM's scan uses look-back. There a whole wavefront looks at many tiles
    at once. A small sum also shares one word with its state, so that a single
    atomic access moves both.
  ]],
  glossary = {
    ["decoupled look-back"] = "A one-pass scan: a tile adds earlier tiles' sums until it meets a finished total.",
  },
}
