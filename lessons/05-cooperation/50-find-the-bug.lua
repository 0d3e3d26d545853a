return lesson {
  title = "Where trees go wrong",
  page [[
    A reduction gives one number, which says little about what went wrong. A
    minimum is worse than a sum: lose a third of the elements and it is still
    right two times in three. Ask three questions of any tree.

    **Is every read ordered after its write?** Look for a barrier between each
    store to shared memory and another thread's load of it.

    **Is the padding harmless?** Spare threads must bring the identity of
    *this* operation.

    **Does every cell reach cell 0?** Follow a small block by hand:

    ```text
    6 cells     a    b    c    d    e    f
    half = 3    ad   be   cf
    half = 1    adbe
    ```
  ]],
  choice {
    ask = "Which inputs never reach cell 0 in that block of 6?",
    answer = "`c` and `f`",
    wrong = {
      ["`e` and `f`"] = "`e` was folded onto `b` in the first step, and went on from there.",
      ["None: all arrive"] = "Three cells were live, and `3 / 2` is 1. Who reads cell 2?",
    },
    explanation = "Halving an odd count drops a cell. Round the half up, or keep the count a power of two.",
  },
  exercise {
    id = "lowest_price",
    title = "Find the bugs: the lowest price",
    task = [[
      This minimum was adapted from a sum, and its block size was tuned
      afterwards. It has three mistakes. Mend them, and keep the tree: at most
      one atomic for every 16 prices. You may change the block size.
    ]],
    entry = "int lowest_price(const int *prices, int n)",
    sizes = { 1000, 1, 192, 193, 194, 384, 70001 },
    case = function(n, random)
      local prices = random:ints(n, 1000, 99999)
      -- The bargain visits each remainder by 3, and both ends.
      local at = ({ [1000] = 500, [192] = 191, [193] = 192, [194] = 100, [384] = 0 })[n] or random:int(0, n - 1)
      prices[at] = random:int(1, 999)
      return { prices = prices, n = n }, { returns = prices[at] }
    end,
    rules = {
      budget {
        "Atomic operations, global and shared",
        measure = function(run) return run:total("global_atomics", "shared_atomics"), run.launches[1] end,
        at_most = function(input) return input.n // 16 end,
        in_words = "one for every 16 prices",
        advice = "Keep the tree.",
      },
      many_blocks(4),
      busy_lanes(16, "One thread should not search the whole block while the others wait."),
      short_steps(4),
      few_results(4),
      few_reads("prices", 6, "Each thread should load its own prices, and no others."),
    },
    template_fails = "race",
    hints = {
      "In the first step, thread 0 reads cell 96. Who writes that, and what makes it happen first?",
      "If the answer is 0, who brought a 0? If it is too high, write down the values that `half` takes.",
      "Add a barrier after the load, pad with `INT_MAX`, and make `BLOCK` a power of two.",
    },
    explanation = [[
      The first step read cells that other wavefronts might not have loaded.
      The padding was a sum's identity, and lower than any price. And `half`
      went 96, 48, 24, 12, 6, 3, 1, which drops cell 2 and a third of the
      block with it. The solution rounds the half up, so any size works.
    ]],
    right = { "power_of_two" },
    wrong = {
      padded_with_zero = {
        "wrong-result", edit { "prices[i] : INT_MAX", "prices[i] : 0" },
        ask = "What do the threads past the end put into the tree, and can that value win a minimum?",
      },
      still_halves_three = {
        "wrong-result",
        from = "template",
        edit { "prices[i] : 0;", "prices[i] : INT_MAX; __syncthreads();" },
        ask = "Follow the tree's widths down from the block size. When an odd one is halved, who looks at the cell "
          .. "that is left over?",
      },
      thread_0_searches = {
        "rule",
        edit { "live = BLOCK;", "live = 1;" },
        edit { "atomicMin(lowest, best[0]);", [[{
          for (int k = 1; k < BLOCK; k++) best[0] = min(best[0], best[k]);
          atomicMin(lowest, best[0]);
        }]] },
      },
    },
  },
  page [[
    To test a minimum, plant the winner yourself and move it about: first,
    last, and at a few places between. Random data finds the hole only by luck.
  ]],
}
