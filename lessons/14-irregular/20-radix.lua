local function draw_passes(values)
  local keys, lines = { "312", "130", "021", "203", "331", "010", "122", "301" }, {}
  lines[1] = "start      " .. table.concat(keys, "   ")
  for pass = 1, values.passes do
    local at, moved, marks = values.lowest_first == 1 and 4 - pass or pass, {}, {}
    for digit = 0, 3 do
      for _, key in ipairs(keys) do
        if key:sub(at, at) == tostring(digit) then
          moved[#moved + 1], marks[#marks + 1] = key, (" "):rep(at - 1) .. "▼" .. (" "):rep(3 - at)
        end
      end
    end
    keys = moved
    lines[#lines + 1] = "           " .. table.concat(marks, "   ")
    lines[#lines + 1] = ("pass %d     %s"):format(pass, table.concat(keys, "   "))
  end
  return lines
end

return lesson {
  title = "Radix sort",
  page [[
    **Radix sort** compares no keys. It cuts them into *digits* of a few bits,
    and groups them by one digit in each pass, starting with the lowest. With
    4 bits, the digit is `(key >> shift) & 15`.

    Each pass must be **stable**: keys with the same digit keep their order.
    That order is the work of the earlier passes.
  ]],
  figure {
    caption = "Keys of three digits. Add passes, and then see what happens if the highest digit goes first.",
    knobs = { { "passes", 1, from = 0, to = 3 }, { "lowest_first", 1, from = 0, to = 1 } },
    draw = draw_passes,
  },
  page [[
    A pass is a compaction for all digits at once. Cut the keys into tiles.

    1. **Count** each digit in each tile, into `table[digit * tiles + tile]`.
    2. **Scan** the whole table, exclusively. A cell now counts all keys with a
       smaller digit, and those with the same digit in earlier tiles.
    3. **Scatter** each key to its cell's value plus its *rank*: the number of
       keys before it in its tile that have the same digit.

    ```text
    digits      2  0  2  1 │ 0  2  0  1      two tiles, called A and B

    cell       0A 0B 1A 1B 2A 2B
    count       1  2  1  1  2  1
    scan        0  1  3  4  5  7

    rank        0  0  1  0 │ 0  0  1  0
    place       5  0  6  3 │ 1  7  2  4
    ```

    Scatter into a second array, and swap the two pointers for the next pass.
    Whatever belongs to a key, such as its first index, moves along with it.
  ]],
  question(function(random)
    local a0, b0, a1, rank = random:int(3, 9), random:int(3, 9), random:int(3, 9), random:int(1, 4)
    return {
      ask = ("The digits of tile A are %d zeros and %d ones. Those of tile B, the last, are %d zeros and 6 ones. "
        .. "A key of B has the digit 1 and the rank %d. What is its place?"):format(a0, a1, b0, rank),
      answer = a0 + b0 + a1 + rank,
      wrong = { [a0 + b0 + rank] = "The ones of tile A come before those of tile B." },
      explanation = "Before it are all the zeros, the ones of tile A, and the earlier ones of its own tile.",
    }
  end),
  page [[
    A ticket from `atomicAdd` will not do for a rank, as tickets come in no
    fixed order. Ballots will. Let a tile be one wavefront's keys, so that key
    `i` is in tile `i / warpSize`. A lane finds its *peers*, the lanes with the
    same digit, by ruling out those that differ in some bit:

    ```cpp
    unsigned long long peers = __ballot(i < n);
    for (int bit = 0; bit < 4; bit++) {
        bool set = (digit >> bit) & 1;
        unsigned long long votes = __ballot(set);
        peers &= set ? votes : ~votes;
    }
    int lane = threadIdx.x % warpSize;
    int rank = __popcll(peers & ((1ull << lane) - 1));
    ```

    Both kernels need this, and spare lanes must join in. To count, the peer with
    rank 0 stores `__popcll(peers)`. Nobody stores for a digit that the tile
    lacks, so clear the table before each pass.

    To work out `tiles`, the host asks how wide a wavefront is:
    `hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0)`.
  ]],
  exercise {
    id = "radix_order",
    title = "The order of the keys",
    task = [[
      The keys have 16 bits. Put into `order[k]` the index of the key that is
      `k`-th in rising order. Among equal keys, the lower index comes first. For
      the keys 7, 2, 7, 1 that is 3, 1, 0, 2.

      `exclusive_scan` is given. Use no atomics. The budget of bytes allows four
      passes with ease, but not sixteen.
    ]],
    entry = "void radix_order(const int *keys, int *order, int n)",
    sizes = { 12, 1, 64, 331, 20011 },
    case = function(n, random)
      local pool = random:ints(ceil_div(n, 2), 0, 65535)
      local keys = array("int", n, function() return pool[random:int(0, #pool - 1)] end)
      local tagged = keys:map(function(key, i) return key * n + i end, "int64"):sorted()
      return { keys = keys, n = n }, { order = tagged:map(function(v) return v % n end, "int") }
    end,
    rules = {
      budget {
        "Bytes of global memory read and written for each key",
        measure = function(run, input) return run:total("load_bytes", "store_bytes") / input.n end,
        at_most = 270,
        advice = "Every pass moves every key. Take several bits in each, and find ranks without more reads.",
      },
      budget {
        "Atomic operations",
        measure = function(run) return run:total("global_atomics", "shared_atomics") end,
        at_most = 0,
        advice = "Tickets come in no fixed order, even if they happen to here. Ballots give both counts and ranks.",
      },
      many_blocks(3),
      checks_calls(),
    },
    hints = {
      "Which buffers do you need, if both the keys and their indices move in each pass? How big is the table?",
      "For `shift` = 0, 4, 8 and 12: clear the `16 * tiles` cells, count, scan, scatter, and swap both pairs of "
        .. "pointers. A spare lane takes the digit 0, joins in the ballots, and stores nothing.",
      "The place is `table[digit * tiles + i / warpSize] + rank`. Store the key there, and in the other array "
        .. "`shift == 0 ? i : order[i]`.",
    },
    explanation = [[
      The table is ordered by digit and then by tile, and ranks by lane. So one
      scan gives every key a place of its own, and equal digits stay in order.
      After the last pass the keys are sorted by their highest digit, ties by the
      next, and so on down to the order that they came in.
    ]],
    right = { "tile_for_each_thread" },
    wrong = {
      bit_by_bit = {
        "rule", edit { "BITS = 4", "BITS = 1" },
        ask = "How many times does each key travel through global memory? What would a wider digit change?",
      },
      tile_after_tile = {
        "wrong-result", edit { "digit * tiles + i / warpSize", "i / warpSize * DIGITS + digit" },
        ask = "One tile sorts well. In your table, do the zeros of the second tile come before the ones of the first?",
      },
      index_left_behind = {
        "wrong-result", edit { "shift == 0 ? i : order[i]", "i" },
        ask = "In the second pass, is the key at `i` still the one that came in at `i`?",
      },
    },
  },
  page [[
    The work grows only in step with `n`, and with the bits of a key. So tell a
    library's radix sort how many bits matter: rocPRIM's `radix_sort_pairs` takes
    a `begin_bit` and an `end_bit`.

    Signed keys need their top bit flipped first, or the negative ones come
    last. For the bits of a `float`, flip the top bit of a positive number, and
    all bits of a negative one.
  ]],
  glossary = {
    ["radix sort"] = "A sort that groups the keys by one digit in each pass, and compares none.",
    ["stable sort"] = "A sort that leaves equal keys in the order that they came in.",
  },
}
