return lesson {
  title = "Compare and swap",
  page [[
    When no ready-made atomic does what you need, there is one that can build
    any other. **Compare-and-swap** stores a value only if the cell still holds
    what you expect:

    ```cpp
    int seen = atomicCAS(&cell, expected, wanted);
    // In one step:  seen = cell;  if (seen == expected) cell = wanted;
    ```

    You won if `seen == expected`. If not, nothing was stored, and `seen`
    tells you what another thread put there.

    ```text
                                          returns   cell afterwards
    thread A   atomicCAS(&cell, -1, 42)     -1         42      won
    thread B   atomicCAS(&cell, -1, 17)     42         42      lost, to 42
    ```

    To apply any function atomically, work out the new value from a guess at
    the old, and try until the guess was right. Here is an atomic multiply:

    ```cpp
    int seen = 1, guess;
    do {
        guess = seen;
        seen = atomicCAS(cell, guess, guess * factor);
    } while (seen != guess);
    ```
  ]],
  question(function(random)
    local first, second, third = random:int(10, 19), random:int(20, 29), random:int(30, 39)
    return {
      ask = ("A cell holds 0. In this order come `atomicCAS(p, 0, %d)`, `atomicCAS(p, 0, %d)` and "
        .. "`atomicCAS(p, %d, %d)`. What does it hold now?"):format(first, second, second, third),
      answer = first,
      wrong = {
        [second] = "The second call expected 0. Was it still there?",
        [third] = "The third call expected what the second wanted to store. Did the second succeed?",
      },
      explanation = "Only the first found what it expected.",
    }
  end),
  page [[
    The other use is to *claim* something. A **hash table** keeps each key in
    a slot that is worked out from the key. If another key has that slot, it
    tries the next, and after the last slot comes slot 0.

    ```text
    insert 58, whose home is slot 2
    slot     0      1      2      3      4
           [ -1 ] [ 12 ] [ 31 ] [ 77 ] [ -1 ]        -1 is empty
                         taken ► taken ► claimed
    ```

    "If the slot is empty, store my key" is a test and a store. Two threads
    could both pass the test, so the pair must be one `atomicCAS`.
  ]],
  exercise {
    id = "distinct_keys",
    title = "Count the distinct keys",
    task = [[
      Finish `insert`. Many threads may bring the same key at once, and exactly
      one of them must be told `true`. The rest of the program counts those.
    ]],
    entry = "int distinct_keys(const int *keys, int n)",
    sizes = { 1000, 1, 6, 257, 70001 },
    case = function(n, random)
      local pool, slots = random:ints(n // 2 + 1, 0, 1 << 30), 2 * n + 1
      local keys = array("int", n, function() return pool[random:int(0, n // 2)] end)
      -- Two keys whose home is the last slot make a search wrap round.
      local planted, key = 0, 0
      while n > 1 and n <= 1000 and planted < 2 do
        if (key * 2654435761 & 0xffffffff) % slots == slots - 1 then
          keys[planted], planted = key, planted + 1
        end
        key = key + 1
      end
      local seen, count = {}, 0
      for i = 0, n - 1 do
        count = count + (seen[keys[i]] and 0 or 1)
        seen[keys[i]] = true
      end
      return { keys = keys, n = n }, { returns = count }
    end,
    rules = { many_blocks(4) },
    hints = {
      "`atomicCAS(&table[slot], EMPTY, key)` can return three kinds of value. What does each tell you?",
      "`EMPTY` means that you put the key there. Your own key means that someone else did. Anything else is "
        .. "another key.",
      "Loop: return `true` on `EMPTY`, return `false` on `key`, and otherwise `slot = (slot + 1) % slots`.",
    },
    explanation = [[
      A slot changes once, from empty to a key. Threads with equal keys walk
      the same slots in the same order, so they meet at the same empty one, and
      there only one swap succeeds. The losers see their own key and stop.
    ]],
    right = { "one_exit" },
    wrong = {
      test_then_store = {
        "race",
        edit { "atomicCAS(&table[slot], EMPTY, key);", "table[slot]; if (seen == EMPTY) table[slot] = key;" },
      },
      any_key_is_mine = {
        "wrong-result", edit { "if (seen == key)", "if (seen != EMPTY)" },
        ask = "A slot is taken. Does that mean that your key is in it, or could it be another key?",
      },
      no_wrap = { "out-of-bounds", edit { "(slot + 1) % slots", "slot + 1" } },
    },
  },
  page [[
    No thread here ever waits for another: a swap fails only because someone
    else's succeeded. Resist building a *lock* from `atomicCAS`. The lanes of a
    wavefront run together, so the winner can be held up for ever by the
    losers spinning beside it.
  ]],
  glossary = { ["compare-and-swap"] = "An atomic store that happens only if the cell holds an expected value." },
  reference = { { "atomicCAS(&cell, expected, wanted)", "Stores if the cell held `expected`. Returns what it held." } },
}
