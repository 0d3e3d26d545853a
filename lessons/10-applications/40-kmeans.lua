local function nearest(pixels, i, centres, k)
  local best, least = 0, math.huge
  for c = 0, k - 1 do
    local distance = 0
    for d = 0, 2 do
      distance = distance + (pixels[3 * i + d] - centres[3 * c + d]) ^ 2
    end
    if distance < least then
      best, least = c, distance
    end
  end
  return best
end

local function cluster(pixels, start, k, rounds)
  local centres, labels = start:copy(), array("int", #pixels // 3)
  for _ = 1, rounds do
    local sums, members = array("double", 3 * k, 0), array("int", k, 0)
    for i = 0, #labels - 1 do
      local c = nearest(pixels, i, centres, k)
      labels[i], members[c] = c, members[c] + 1
      for d = 0, 2 do
        sums[3 * c + d] = sums[3 * c + d] + pixels[3 * i + d]
      end
    end
    centres = centres:map(function(old, j) return members[j // 3] > 0 and sums[j] / members[j // 3] or old end)
  end
  return centres, labels
end

-- A sun in a sky that fades towards a line of hills.
local function landscape(rows, cols, random)
  return array("double", 3 * rows * cols, function(j)
    local y, x = j // 3 // cols / rows, j // 3 % cols / cols
    local colour = y > 0.7 + 0.12 * math.sin(9 * x) and { 0.1, 1.2 - y, 0.1 }
      or (y - 0.3) ^ 2 + (2 * x - 1.4) ^ 2 < 0.04 and { 0.95, 0.9, 0.2 } or { 0.2 + 0.7 * y, 0.4 + 0.5 * y, 0.9 }
    return colour[j % 3 + 1] + random:double(-0.03, 0.03)
  end)
end

return lesson {
  title = "k-means clustering",
  teaches = { "not-a-number" },
  page [[
    Which six colours would paint this picture best? **k-means** sorts points into `k`
    clusters, each with a centre. Here a point is a pixel's red, green and blue. From
    a first guess at the centres, it repeats two steps:

    1. **Assign.** Each point joins the cluster whose centre is nearest.
    2. **Move.** Each centre moves to the mean of its cluster's points.

    ```text
     o o        x x          a a        b b          a a        b b
    o o   A  B   x x   ──►  a a   A  B   b b   ──►  a A          B b
     o o        x x          a a        b b          a a        b b
       a guess                 assign                   move
    ```

    Assigning is one thread for each point. Compare *squared* distances: the order is
    the same, and it saves the root.

    Moving needs, for each cluster, three sums and a count. That is the histogram of
    chapter 5, with few bins and a great many points, so the same cure applies. Each
    block adds up in shared memory, and passes on one total for each bin.
  ]],
  page [[
    A cluster can end up with no points. Its mean is then `0.0 / 0`, and a GPU does not
    stop for that. The result is a **NaN**, "not a number". A result too large for its
    type, such as `expf(89)`, is an **infinity**, and one infinity divided by another is
    a NaN again.

    Both spread. Any sum with a NaN in it is a NaN, and every `<` with one is false. So
    the place where you see one is seldom the place that made it, and the simulator's
    `not-a-number` warning names that first line for you.

    The cure belongs there too: test a divisor before you divide, and subtract the
    largest value from all of them before you take exponentials.
  ]],
  question(function(random)
    local blocks, k = 100 * random:int(2, 9), random:int(3, 8)
    return {
      ask = ("%d blocks of 256 threads each gather three sums and a count for each of %d clusters in shared "
        .. "memory. How many global atomics pass them all on?"):format(blocks, k),
      answer = 4 * k * blocks,
      wrong = {
        [4 * 256 * blocks] = "That is what it takes *without* shared memory.",
        [k * blocks] = "Each cluster has four numbers.",
      },
      explanation = ("Straight from the threads, it would be %d."):format(4 * 256 * blocks),
    }
  end),
  exercise {
    id = "kmeans",
    title = "A palette by k-means",
    task = [[
      Run `rounds` rounds of assigning and moving. Pixel `i` is the three numbers from
      `pixels[3 * i]` on, and centre `c` likewise in `centres`; `k` is at most 8.

      Leave the moved centres in `centres`, and the last round's assignment in
      `labels`. A centre with no points stays where it is.

      Use clearly fewer global atomics than pixels in each round. The pixels should go
      to the device once, and the labels come back once.
    ]],
    entry = "void kmeans(const double *pixels, int n, double *centres, int k, int *labels, int rounds)",
    sizes = { { 9, 31, k = 4, rounds = 2 }, { 1, 1, k = 1, rounds = 1 }, { 5, 7, k = 8, rounds = 3 },
      large { 47, 93, k = 7, rounds = 4 } },
    tolerance = 1e-10,
    case = function(size, random)
      local rows, cols, k = size[1], size[2], size.k
      local pixels, n = landscape(rows, cols, random), rows * cols
      local start = array("double", 3 * k, function(j)
        local far = k > 1 and j // 3 == k - 1
        return (far and 5 or 0) + pixels[3 * (n * (j // 3) // k) + j % 3] + random:double(-0.05, 0.05)
      end)
      local centres, labels = cluster(pixels, start, k, size.rounds)
      return { pixels = pixels, n = n, centres = matrix(start, 3), k = k, rounds = size.rounds },
        { centres = matrix(centres, 3), labels = expect { labels, columns = cols, picture = true } }
    end,
    rules = {
      budget {
        "Global atomics for each pixel and round",
        measure = function(run, input)
          return run:total("global_atomics") / (input.n * input.rounds), select(2, run:most("global_atomics"))
        end,
        at_most = 0.75,
        advice = "Add up within each block first.",
      },
      budget {
        "Bytes for each pixel that cross between host and device",
        measure = function(run, input) return (run:copied("h2d") + run:copied("d2h")) / input.n end,
        at_most = 36,
        advice = "The pixels go in once (24 bytes each) and the labels come out once (4).",
      },
      many_blocks(1.5),
    },
    hints = {
      "Which step needs the whole grid to have finished the other? What must be cleared in every round?",
      "Keep four doubles for each cluster, the count among them. One kernel assigns and adds; a tiny one divides.",
      "In the first kernel: clear a `__shared__ double` table of 32, barrier, find the label and add four numbers with "
        .. "`atomicAdd`, barrier, and let threads 0 to `4 * k - 1` add the table to the global one.",
    },
    explanation = [[
      The pixels never move, and each round is a `hipMemset` and two launches that the
      host queues without waiting. The second kernel is tiny, but cheaper than a trip
      to the host and back. The test for an empty cluster matters: 0 / 0 is NaN, and
      no point is ever nearer to a NaN, so that centre would be lost for good.
    ]],
    right = { "block_for_each_cluster" },
    wrong = {
      empty_cluster_divided = {
        "wrong-result", edit { " && totals[4 * c + 3] > 0", "" },
        ask = "What does a centre become when no point is nearest to it?",
      },
      cleared_once = {
        "wrong-result", edit { "hipMemset(d_totals,", "if (round == 0) hipMemset(d_totals," },
        ask = "In the second round, what is in the totals before any point is added?",
      },
      straight_to_global = {
        "rule",
        edit { "atomicAdd(&table[4 * best + d]", "atomicAdd(&totals[4 * best + d]" },
      },
    },
  },
  page [[
    A real run stops when few labels change, with a counter like the last lesson's
    flag. The atomics add in any order, so the centres' last digits differ between
    runs, and a point on the very border can change sides. Compare such results with a
    tolerance.
  ]],
  glossary = { ["k-means"] = "Clustering by turns: points join the nearest centre, and centres move to their means." },
}
