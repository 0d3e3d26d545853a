-- The links into each page. They all come from even pages, so the odd ones have no links out.
local function web(n, random)
  local first_link = random:ints(n + 1, 1, 4):map(function(v, i) return i > 0 and v or 0 end):running_sum("int")
  local sources = random:ints(first_link[n], 0, (n - 1) // 2):map(function(v) return 2 * v end)
  local links_out = array("int", n, 0)
  for _, source in ipairs(sources:list()) do
    links_out[source] = links_out[source] + 1
  end
  return first_link, sources, links_out
end

local function rank(first_link, sources, links_out, rounds)
  local n, first, from = #links_out, first_link:list(), sources:list()
  local ranks, change = array("double", n, 1 / n), 0
  local without_links = links_out:map(function(v) return v == 0 and 1 or 0 end, "double")
  for _ = 1, rounds do
    local old, stranded = ranks, ranks:dot(without_links)
    local shares = old:zip(links_out, function(v, out) return out > 0 and v / out or 0 end):list()
    ranks = array("double", n, function(page)
      local received = stranded / n
      for k = first[page + 1] + 1, first[page + 2] do
        received = received + shares[from[k] + 1]
      end
      return 0.15 / n + 0.85 * received
    end)
    change = ranks:zip(old, function(v, w) return math.abs(v - w) end):sum()
  end
  return ranks, change
end

return lesson {
  title = "Someone else's program",
  page [[
    Most GPU code that you meet will be finished, tidy and someone else's. This program
    computes **PageRank**: the share of time that a reader who clicks at random spends
    on each page of a web. Every page starts at `1 / n`. In each round:

    ```text
    stranded = the sum of the ranks of pages with no links out
    received = stranded / n
               + rank[s] / links_out[s], for each page s that links here
    new rank = 0.15 / n + 0.85 * received
    ```

    Do not read such a program from top to bottom and hope. Ask three questions.

    **What do the checks say?** Mend the first finding first. A helper that is right
    when it is called once may be wrong when it is called twice.

    **What must always hold?** An **invariant** needs no known answer. Here rank is only
    handed on, so after every round the ranks add up to 1. If they do not, some was lost.

    **At which sizes does the code change its ways?** Each level of a GPU program has a
    size at which it first has company, or first runs out. Test just beyond each:

    ```text
    n:  1 ──────── 65 ──────── 257 ──────────── ?
                   a second    a second         more blocks than a
                   wavefront   block            block has threads
    ```
  ]],
  question(function(random)
    local block = random:pick { 64, 128, 512 }
    return {
      ask = ("A launch has a thread for each element, in blocks of %d. What is the smallest `n` at which it has more "
        .. "blocks than a block has threads?"):format(block),
      answer = block * block + 1,
      wrong = {
        [block * block] = "That makes exactly as many. One more element starts another block.",
        [block + 1] = "That is where the second block starts.",
      },
      explanation = "Tests that people write by hand are seldom that large.",
    }
  end),
  exercise {
    id = "page_ranks",
    title = "Find the bugs: ranking pages",
    task = [=[
      `page_ranks` should leave the ranks after `rounds` rounds in `ranks`, and return
      the sum of how far they moved in the last round. The pages that link to page `i`
      are `sources[first_link[i]]` up to, but not including, `sources[first_link[i + 1]]`.

      It passed its author's tests on a few thousand pages. It has two mistakes. Mend
      them, and keep the work shared among blocks and the HIP calls checked.
    ]=],
    entry = "double page_ranks(const int *first_link, const int *sources, const int *links_out, double *ranks, int n, "
      .. "int rounds)",
    sizes = { { 301, rounds = 2 }, { 1, rounds = 1 }, { 67, rounds = 3 }, { 70001, rounds = 2 } },
    case = function(size, random)
      local n = size[1]
      local first_link, sources, links_out = web(n, random)
      local ranks, change = rank(first_link, sources, links_out, size.rounds)
      return { first_link = first_link, sources = sources, links_out = links_out, n = n, rounds = size.rounds },
        { ranks = expect { ranks, relative = 1e-9 }, returns = expect { change, absolute = 1e-9 } }
    end,
    rules = {
      rule {
        "A block must have at most 256 threads.",
        check = function(run)
          for _, launch in ipairs(run.launches) do
            if launch.block[1] * launch.block[2] * launch.block[3] > 256 then
              return false, "Larger blocks only put off a mistake until the web is larger.", launch
            end
          end
          return true
        end,
      },
      many_blocks(2),
      checks_calls(),
    },
    template_fails = "race",
    hints = {
      "`hand_on` calls `block_sum` twice. Where may a fast wavefront be, while a slow one still reads `of_wave`?",
      "After that, only the largest case fails, and all its ranks are too low. Which number goes into every page's "
        .. "rank? How many parts is it made of when `n` is 70,001?",
      "`block_sum` needs a barrier before it returns. `add_parts` has 256 threads for 274 parts, so each thread must "
        .. "loop, in steps of `BLOCK`.",
    },
    explanation = [[
      A `__shared__` array in a function is the same array in every call. Without a
      barrier at the end, one wavefront stores its second sum while another still reads
      the first. On hardware that may go wrong only now and then.

      The other mistake breaks no rule of HIP, so no tool reports it. Beyond 65,536
      pages, `add_parts` left out some blocks' parts, and rank leaked away. One line on
      the host that adds up the ranks would have shown it.
    ]],
    right = {
      barrier_between_calls = {
        edit { "__syncthreads(); // all have read it, so the next call may write", "" },
        edit { "change = block_sum(change);", "__syncthreads();\n    change = block_sum(change);" },
        edit { "for (int k = threadIdx.x; k < count; k += BLOCK) {",
          "int each = (count + BLOCK - 1) / BLOCK, first = threadIdx.x * each;\n"
          .. "    for (int k = first; k < min(first + each, count); k++) {" },
      },
    },
    wrong = {
      only_the_barrier = {
        "wrong-result", edit { "k < count; k += BLOCK", "k < count; k += count" },
        ask = "Your ranks add up to less than 1, but only in a large web. Does every block's part reach the total?",
      },
      larger_blocks = {
        "rule", edit { "k < count; k += BLOCK", "k < count; k += count" }, edit { "BLOCK = 256", "BLOCK = 1024" },
      },
      only_the_loop = {
        "race", edit { "__syncthreads(); // all have read it, so the next call may write", "" },
        ask = "What keeps the second call of `block_sum` from overwriting what the first still reads?",
      },
      one_block_launched = {
        "wrong-result", edit { "blocks = (n + BLOCK - 1) / BLOCK;", "blocks = 1;" },
        ask = "With one block there are no parts to lose. But which thread takes page 256?",
      },
    },
  },
  page [[
    Keep both habits for your own programs. Check an invariant in every run: total mass,
    total energy, chances that add up to 1. And keep one test that is large enough to
    cross every threshold in the code.
  ]],
  glossary = {
    invariant = "Something that must hold at every step of a program, and so can be tested without a known answer.",
  },
}
