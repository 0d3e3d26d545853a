return lesson {
  title = "Merging by rank",
  page [[
    To **merge** is to make one sorted array out of two. A CPU walks along both,
    and always takes the smaller head. Each step depends on the one before.

    But an element can work out its place alone. It is the number of elements
    that go before it. In its own array, that is its index. In the other array,
    a search finds it.

    ```text
    a                     1     4     6     9        b   2     3     7
    its index             0     1     2     3            0     1     2
    smaller in the other  0     2     2     3            1     1     3
    place                 0     3     4     6            1     2     5
    ```

    The other array is sorted, so a **binary search** will do. It keeps a range
    that holds the answer, and halves it with each read:

    ```cpp
    int low = 0, high = n;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (sorted[middle] < key)    // this one goes before the key,
            low = middle + 1;        // and so do all to its left
        else
            high = middle;
    }                                // low elements go before the key
    ```

    No thread waits for another. That is safe only if no two of them arrive at
    the same place. So for any two elements, both threads must agree on which
    one goes first.
  ]],
  question(function(random)
    local bits = random:int(8, 20)
    return {
      ask = ("The other array has %d elements. How many of them does one search read?"):format((1 << bits) - 1),
      answer = bits,
      wrong = { [1 << bits - 1] = "Each read halves what is left, not just the first." },
      explanation = "All lanes take about as many turns, so they stay together although their paths differ.",
    }
  end),
  exercise {
    id = "merge_ties",
    title = "Find the bug: two logs",
    task = [[
      Two servers each keep a log, sorted by time. This program merges the
      times, and notes in `origin` where each came from. It passed its author's
      tests, but on busy days entries go missing. Mend it.

      The merge must be stable: each log keeps its own order, and at the same
      time the entries of `a` go before those of `b`. A time may be any `int`.
    ]],
    entry = "void merge_ties(const int *a, int na, const int *b, int nb, int *merged, int *origin)",
    sizes = { 12, 2, 301, 20011 },
    case = function(n, random)
      local na = ceil_div(2 * n, 5)
      local nb = n - na
      local a, b = random:ints(na, 0, n // 3):sorted(), random:ints(nb, 0, n // 3):sorted()
      a[0], b[0] = 0, 0
      if n > 100 then
        a[na - 1], b[nb - 1] = 2147483647, 2147483647
      end
      local tagged = array("int64", n, function(t) return (t < na and a[t] or b[t - na]) * n + t end):sorted()
      return { a = a, na = na, b = b, nb = nb }, {
        merged = tagged:map(function(v) return v // n end, "int"),
        origin = tagged:map(function(v) return v % n end, "int"),
      }
    end,
    rules = {
      budget {
        "Global reads for each entry",
        measure = function(run, input) return run:total("load_bytes") / (4 * (input.na + input.nb)) end,
        at_most = 60,
        advice = "Keep to a binary search.",
      },
      many_blocks(4),
      checks_calls(),
    },
    template_fails = "race",
    hints = {
      "Let `a` and `b` each hold just the time 5. Which place does each thread work out?",
      "An entry of `b` must also count the equal entries of `a`. Should an entry of `a` count those of `b`?",
      "Give `count_before` a flag that makes it test `<=` and not `<`. Set it only for the search in `a`.",
    },
    explanation = [[
      With `<` on both sides, each of two equal entries thought that it went
      first. They took the same place, and left another empty. With `<=` on both
      sides, each would give way. The two searches must differ. Tests with
      random numbers from a wide range hardly ever have a tie, so add some.
    ]],
    right = {
      one_later = {
        from = "template",
        edit { "int n, int time)", "int n, long long time)" },
        edit { "count_before(a, na, time)", "count_before(a, na, time + 1LL)" },
      },
    },
    wrong = {
      both_give_way = {
        "race", "wrong-result", edit { "time, false", "time, true" },
        ask = "Two entries have the same time. If each counts the other as earlier, who takes the first place?",
      },
      b_goes_first = {
        "wrong-result", edit { "nb, time, false", "nb, time, true" }, edit { "na, time, true", "na, time, false" },
        ask = "No entry is lost now. At the same time, which log's entries should come first?",
      },
      walks_the_other_log = {
        "rule", edit { "low + (high - low) / 2", "low + (high - low) / 64" },
        ask = "How much of the range does each of your reads rule out?",
      },
    },
  },
  page [[
    Merge runs of 1 into runs of 2, those into runs of 4, and so on, and you have
    a *merge sort*. Unlike radix sort, it needs only a way to compare two keys.
    Unlike bitonic sort, it is stable.
  ]],
  glossary = { ["binary search"] = "Finding a place in a sorted array by halving the range with each read." },
}
