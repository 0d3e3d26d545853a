local function draw_rank(values)
  local votes, lane = 0xb6d9, values.lane
  local function row(name, mask)
    local bits, count = {}, 0
    for bit = 15, 0, -1 do
      bits[#bits + 1], count = mask >> bit & 1, count + (mask >> bit & 1)
    end
    return ("%-20s %s   %d set"):format(name, table.concat(bits, " "), count)
  end
  local below = (1 << lane) - 1
  return {
    (" "):rep(21 + 2 * (15 - lane)) .. "▼ lane " .. lane,
    row("votes", votes),
    row("(1ull << lane) - 1", below),
    row("both", votes & below),
  }
end

return lesson {
  title = "Ballots",
  teaches = { "bad-arithmetic" },
  page [[
    A **ballot** asks every lane a yes-or-no question, and gives all of them
    all the answers, as one integer. Bit `k` is the vote of lane `k`.

    ```cpp
    unsigned long long votes = __ballot(hit);   // 64 lanes need 64 bits
    int total = __popcll(votes);                // counts the bits that are 1
    ```

    `__any(hit)` and `__all(hit)` say just whether some, or all, voted yes.

    With the votes, a lane can count the yeses in the lanes *below* it, which
    is its **rank**. Mask off its own bit and all higher ones, and count. That
    is an exclusive scan of flags, with no loop. Write the mask's 1 as `1ull`:
    a plain `1` has only 32 bits to shift in.

    A shift by the type's width or more has no defined result. Neither has an
    integer division by zero, such as by the count of an empty ballot. A GPU
    stops at neither, and goes on with a wrong number.
  ]],
  figure {
    caption = "Sixteen lanes, with lane 0 on the right. The last count is the chosen lane's rank.",
    knobs = { { "lane", 7, from = 0, to = 15 } },
    draw = draw_rank,
  },
  question(function(random)
    local a, b = random:int(0, 2), random:int(3, 5)
    return {
      ask = ("Only lanes %d and %d vote yes. What is the ballot, in decimal?"):format(a, b),
      answer = (1 << a) + (1 << b),
      wrong = { [2] = "That is how many voted yes. The ballot says *who*." },
      explanation = "Lane `k` contributes 2 to the power of `k`.",
    }
  end),
  page [[
    This makes compaction by tickets cheap. One lane queues for the whole
    wavefront, and the others work out their places from what it got:

    ```text
    lane                        0   1   2   3   4   5
    hit                         ·   █   █   ·   ·   █
    1 lane 0 adds 3 to count   40                       the old count
    2 __shfl(first, 0)         40  40  40  40  40  40
    3 first + rank                 40  41          42   the places
    ```
  ]],
  exercise {
    id = "find_hits",
    title = "One ticket for a wavefront",
    task = [[
      `hits` receives the indices of the energies above `threshold`, in any
      order. The template takes an atomic for each hit. Use a ballot, and take
      one for each wavefront. The budget is one for every 16 energies.
    ]],
    entry = "int find_hits(const int *energy, int n, int threshold, int *hits)",
    sizes = { 100, 1, 65, 1000, 70001 },
    case = function(n, random)
      local energy, threshold = random:ints(n, 0, 99), random:int(30, 60)
      energy[n - 1] = 100
      local hits = array("int", n, function(i) return i end):filter(function(i) return energy[i] > threshold end)
      return { energy = energy, n = n, threshold = threshold },
        { hits = expect { hits, room = n, unordered = true }, returns = #hits }
    end,
    rules = {
      budget {
        "Atomic operations, global and shared",
        measure = function(run) return run:total("global_atomics", "shared_atomics"), run.launches[1] end,
        at_most = function(input) return input.n // 16 end,
        in_words = "one for every 16 energies",
        advice = "Let one lane reserve the places of its whole wavefront.",
      },
      budget {
        "Ballots",
        measure = "ballots",
        at_least = function(input) return input.n // 512 end,
        in_words = "one for every 512 energies",
        advice = "Count the hits with `__ballot`.",
      },
      many_blocks(4),
      budget {
        "Shared-memory writes for each energy",
        measure = function(run, input) return run:total("shared_stores") / input.n, run.launches[1] end,
        at_most = 2,
        advice = "A lane's place among the hits of its wavefront is in the ballot. It needs no scan.",
      },
      few_reads("energy", 4, "A lane learns of the other lanes' hits from the ballot."),
    },
    template_fails = "rule",
    hints = {
      "Lane 0 may have no hit itself. Can the ballot, the atomic or the shuffle stand under `if (hit)`?",
      "All lanes vote. Lane 0 alone adds `__popcll(votes)` to `*count`. All lanes then shuffle what it got back.",
      "A hit goes to `hits[first + __popcll(votes & ((1ull << lane) - 1))]`, where `first = __shfl(first, 0)`.",
    },
    explanation = [[
      The atomic reserves as many places as the wavefront has hits, and the
      ranks run from 0 to one less than that, so they fill them exactly. The
      queue at `*count` is up to 64 times shorter.
    ]],
    right = {
      "first_hit_leads",
      only_hits_vote = {
        edit { "unsigned long long votes = __ballot(hit);",
          "if (!hit) return;\nunsigned long long votes = __ballot(hit);" },
        edit { "if (lane == 0)", "if (lane == __ffsll(votes) - 1)" },
        edit { "__shfl(first, 0)", "__shfl(first, __ffsll(votes) - 1)" },
      },
    },
    wrong = {
      ticket_each = { "rule", edit { "atomicAdd(count, (int)__popcll(votes))", "0" },
        edit { "first + __popcll(votes & below)", "atomicAdd(count, 1)" } },
      token_ballot = "rule",
      votes_in_32_bits = {
        "race", "wrong-result", edit { "unsigned long long votes", "unsigned votes" },
        ask = "A ballot has a bit for each of 64 lanes. How many bits has the variable that you keep it in?",
      },
      not_passed_on = {
        "race", "wrong-result", edit { "first = __shfl(first, 0);", "" },
        ask = "One lane has reserved the places. How do the other lanes learn where they begin?",
      },
    },
  },
  page [[
    Inactive lanes vote no. Here the spare threads stay in and vote no
    themselves, through `i < n &&`, so the whole wavefront reaches the shuffle.
  ]],
  glossary = { ballot = "An integer with one bit for each lane of a wavefront: its answer to a condition." },
  reference = {
    { "__ballot(condition)", "A 64-bit mask of the lanes in which it is true." },
    { "__any(condition), __all(condition)", "Whether it is true in some, or all, active lanes." },
    { "__popcll(mask)", "The number of set bits." },
  },
}
