return lesson {
  title = "Compaction",
  page [[
    **Compaction** keeps some elements and closes the gaps. On a CPU it is
    `out[count++] = x[i]`, and the nearest thing on a GPU takes a ticket:

    ```cpp
    if (keep)
        out[atomicAdd(count, 1)] = x[i];
    ```

    That loses nothing, but the order is whichever the threads arrived in. To
    keep the order, note that an element's place is the number of kept
    elements before it. That is an exclusive scan of ones and zeros.

    ```text
    x            7   7   2   9   9   9   4
    1 flag       1   0   1   1   0   0   1   0  ◄ one extra flag, always 0
    2 scan       0   1   1   2   3   3   3   4  ◄ becomes the count
                 │       │   │           │
    3 scatter    7       2   9           4      to places 0, 1, 2 and 3
    ```

    Only flagged elements are stored. The others have a place too, but it
    belongs to the next one that is kept.
  ]],
  question(function(random)
    local flags, before = {}, 0
    for i = 1, 8 do
      flags[i] = (i == 1 or i == 7) and 1 or random:int(0, 1)
      before = before + (i < 7 and flags[i] or 0)
    end
    return {
      ask = ("The flags are `%s`. At which place does element 6 land? Both count from 0."):format(
        table.concat(flags, " ")),
      answer = before,
      wrong = { [before + 1] = "That counts its own flag. The scan is exclusive." },
      explanation = "Its place is the number of ones before it.",
    }
  end),
  exercise {
    id = "drop_repeats",
    title = "Drop the repeats",
    task = [[
      Keep each element that differs from the one before it, and the first, as
      in the lesson's diagram. Put them into `kept` in their order, and return
      how many there are. `exclusive_scan` is given; the rest is yours.

      The budgets allow one atomic for every 32 elements of `x`, though you need
      none, and five bytes copied back for each: enough for the result and its
      count, but not for the places too.
    ]],
    entry = "int drop_repeats(const int *x, int n, int *kept)",
    sizes = { 20, 1, 256, 601, 70001 },
    case = function(n, random)
      local x = random:ints(n, 0, 2)
      if n > 1 then
        x[n - 1] = n % 2 == 0 and 3 or x[n - 2]
      end
      local kept = x:filter(function(v, i) return i == 0 or v ~= x[i - 1] end)
      return { x = x, n = n }, { kept = expect { kept, room = n }, returns = #kept }
    end,
    rules = {
      budget {
        "Atomic operations on global memory",
        measure = "global_atomics",
        at_most = function(input) return input.n // 32 end,
        in_words = "one for every 32 elements",
        advice = "Tickets come in no fixed order, even if they happen to here. Take the places from a scan.",
      },
      budget {
        "Bytes copied back to the host",
        measure = function(run) return (run:copied("d2h")) end,
        at_most = function(input) return 5 * input.n end,
        in_words = "5 for each element",
        advice = "Only the result and its count need to come back.",
      },
      many_blocks(4),
    },
    hints = {
      "The scan overwrites the flags. How will the scatter know whether its element is kept?",
      "Test `i == 0 || x[i] != x[i - 1]` in both kernels. With `n + 1` flags, launch enough threads for `n + 1`.",
      "Scan all `n + 1`, store `kept[places[i]] = x[i]` for kept elements, copy back `places[n]` as the count, "
        .. "and then that many elements.",
    },
    explanation = [[
      The scan rises by one after each kept element, so they all get different
      places, in order and with no gaps. The scatter needs no atomics. It must
      write to a second array: in place, it would overwrite elements that other
      threads have yet to read.
    ]],
    right = { "last_of_each_run" },
    wrong = {
      all_scatter = { "race", "out-of-bounds", edit { "if (i < n && is_kept(x, i))", "if (i < n)" } },
      count_misses_last = {
        "wrong-result", edit { "d_places + n,", "d_places + n - 1," },
        ask = "An exclusive scan leaves out an element's own flag. Which cell counts the last element too?",
      },
      looks_before_first = { "out-of-bounds", edit { "i == 0 || ", "" } },
    },
  },
  page [[
    Flag, scan, scatter is also how a GPU splits an array in two, and splitting
    by one bit after another sorts it. When order does not matter, tickets are
    simpler, and the next chapter makes them cheap.
  ]],
  glossary = { compaction = "Copying the elements that pass a test into an array with no gaps." },
}
