local function draw_split(values)
  local a, b, k = { 1, 4, 6, 9, 12, 13, 14, 20 }, { 2, 3, 7, 8, 10, 17 }, values.k
  local i, j, merged = 0, 0, {}
  while i + j < k do
    if j == #b or (i < #a and a[i + 1] <= b[j + 1]) then
      i = i + 1
      merged[i + j] = a[i]
    else
      j = j + 1
      merged[i + j] = b[j]
    end
  end
  local function row(name, keys, cut)
    local text = ("%-8s"):format(name) .. (cut == 0 and "│" or " ")
    for at, key in ipairs(keys) do
      text = text .. ("%2d "):format(key) .. (at == cut and "│" or " ")
    end
    return text
  end
  return {
    row("a", a, i),
    row("b", b, j),
    row("merged", merged, k),
    "",
    ("i = %d, j = %d. The search for i starts with the range %d to %d."):format(
      i, j, math.max(0, k - #b), math.min(k, #a)),
  }
end

return lesson {
  title = "The merge path",
  page [[
    Merging by rank pays for a whole search with every element. The CPU's walk
    needs only a read or two for each. To have both, search once, and then walk
    for a while.

    What should a thread's piece be? Equal pieces of `a` will not do, since any
    amount of `b` may fall between two elements of `a`. So cut the **output**
    into equal pieces.

    The first `k` merged elements are the first `i` of `a` and the first `j` of
    `b`, where `j = k - i`. As `k` grows, the pair `(i, j)` traces the **merge
    path**. A thread that knows `i` for its first `k` can start walking there.
  ]],
  figure {
    caption = "Move the cut in the output. Each step moves the cut in just one of the inputs.",
    knobs = { { "k", 5, from = 0, to = 14 } },
    draw = draw_split,
  },
  page [[
    A binary search finds `i`. To test a guess, compare the first element that it
    leaves in `a` with the last one that it takes from `b`:

    ```text
    k = 5, guess i = 1       a    1 │ 4   6   9         a[i] = 4
                             b    2   3   7   8 │ 10    b[k - i - 1] = 8
    ```

    It takes 8 and leaves 4, so it has too little of `a`. In general, if
    `a[i] <= b[k - i - 1]`, then `low = i + 1`. Otherwise, `high = i`.

    Neither array can give more than it has. So start with
    `low = max(0, k - nb)` and `high = min(k, na)`. Then both reads are in range.

    The walk takes `a[i]` if `b` is used up, or if `a` is not and
    `a[i] <= b[j]`. Otherwise it takes `b[j]`. Test in that order, so that it
    never reads past an end.
  ]],
  question(function(random)
    local nb, extra = random:int(10, 30), random:int(3, 9)
    return {
      ask = ("`a` has 100 elements and `b` has %d. At least how many of the first %d merged ones come from `a`?")
        :format(nb, nb + extra),
      answer = extra,
      wrong = { [0] = "Even if all of `b` comes first, is it enough?" },
      explanation = "That is `k - nb`. With a smaller guess, the search would read past the end of `b`.",
    }
  end),
  exercise {
    id = "merge_path",
    title = "Equal pieces",
    task = [[
      Merge the sorted arrays `a` and `b` into `merged`. Neither is empty, but
      their lengths may be far apart, and values may repeat. A search for each
      element reads too much: give each thread 8 or 16 elements of the output.
    ]],
    entry = "void merge_path(const int *a, int na, const int *b, int nb, int *merged)",
    sizes = { { 13, 8 }, { 1, 1 }, { 3, 700 }, { 2100, 2 }, { 90001, 70003 } },
    case = function(size, random)
      local na, nb = size[1], size[2]
      local n = na + nb
      local a, b = random:ints(na, -n, n):sorted(), random:ints(nb, -n // 2, na < nb and n // 2 or 2 * n):sorted()
      return { a = a, na = na, b = b, nb = nb },
        { merged = array("int", n, function(t) return t < na and a[t] or b[t - na] end):sorted() }
    end,
    rules = {
      budget {
        "Global reads for each merged element",
        measure = function(run, input)
          return run:total("load_bytes") / (4 * (input.na + input.nb)), run.launches[1]
        end,
        at_most = 10,
        advice = "Let one search serve a whole piece of the output.",
      },
      busy_lanes(16, "Give every thread of a block a piece."),
      many_blocks(6),
      checks_calls(),
    },
    hints = {
      "Thread `t` makes the elements from `k = 8 * t` on. What must it know before it can take the first one?",
      "Return if `k >= na + nb`. Search for `i` as in the lesson, and set `j = k - i`. The last piece may be short.",
      "For each element of the piece: `bool from_a = j == nb || (i < na && a[i] <= b[j]);` and then "
        .. "`merged[k] = from_a ? a[i++] : b[j++];`.",
    },
    explanation = [[
      Every thread makes the same number of elements, however `a` and `b`
      interleave. Its walk ends just where the next thread's search says that it
      begins, so they need not talk. The search's cost is shared by the piece.
    ]],
    right = { "through_shared" },
    wrong = {
      search_for_each = {
        "rule", edit { "EACH = 8", "EACH = 1" },
        ask = "Once a thread has found its place in both arrays, what would the next element cost it?",
      },
      one_block = {
        "rule", edit { "EACH = 8", "EACH = 1024" },
        ask = "With pieces as long as yours, how many blocks have any work?",
      },
      search_from_zero = {
        "out-of-bounds", edit { "max(0, k - nb)", "0" },
        ask = "If `k` is large and the guess is small, which element of `b` does the search read?",
      },
      walks_off_a = {
        "out-of-bounds", edit { "i < na && ", "" },
        ask = "What does your walk compare once `a` is used up?",
      },
    },
  },
  page [[
    Here neighbouring lanes write a whole piece apart, which is not coalesced. A
    tuned merge cuts twice. Each block finds its parts of `a` and `b`, and copies
    them into shared memory. Its threads then search and walk there.

    The idea reaches beyond merging. When the input is uneven, cut the *work*
    into equal pieces, and let each thread search for where its piece begins.
  ]],
  glossary = {
    ["merge path"] = "For each length of a merge's output, how many elements have come from each of its inputs.",
  },
}
