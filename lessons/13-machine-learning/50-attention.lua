local function draw_tiles(values)
  local first, base, lines = 3 * values.block, 3 * values.tile, { "          keys 0 to 11" }
  for i = 0, 11 do
    local cells = {}
    for j = 0, 11 do
      local mine = i >= first and i < first + 3
      cells[j + 1] = j > i and " " or not mine and "·" or j < base and "▒" or j < base + 3 and "█" or "·"
    end
    lines[#lines + 1] = ("query %2d  %s"):format(i, table.concat(cells, " "))
  end
  lines[#lines + 1] = base > first and "The block is done: none of its queries sees this tile."
    or "█ scored now   ▒ folded into top, sum and mixed, and forgotten"
  return lines
end

local DIM = 16

local function attend(q, k, v, n)
  local scores, weights = q:times(k:transposed(DIM), DIM), array("double", n * n, 0)
  for i = 0, n - 1 do
    local row = scores:slice(i * n, i + 1)
    local top = row:max()
    row = row:map(function(score) return math.exp((score - top) / 4) end)
    local sum = row:sum()
    for j = 0, i do
      weights[i * n + j] = row[j] / sum
    end
  end
  return weights:times(v, n)
end

return lesson {
  title = "Fused attention",
  page [[
    A language model sees a text as `n` **tokens**: words, or pieces of words.
    **Attention** lets each token collect information from the others. Every
    token has three rows of `DIM` floats: a *query* for what it seeks, a *key*
    for what it offers, and a *value* that it hands over. For token `i`:

    ```text
    score[j]  = dot(q[i], k[j]) / sqrt(DIM)      for each j from 0 to i
    weight    = softmax(score)
    out[i]    = weight[0] * v[0] + ... + weight[i] * v[i]
    ```

    A token sees itself and those before it, and none after. That is called
    *causal*. A model does all this several times side by side, with other
    queries, keys and values. Each such set is a *head*.

    The plain way stores the scores, and then reads them back:

    ```text
     q, k          scores                 out
     ██ ██   ──►   ████████████   ──►     ██
     ██ ██         ████████████   softmax ██
     ██ ██         ████████████   and v   ██
    n x DIM           n x n             n x DIM
    ```
  ]],
  question(function(random)
    local times, heads = random:pick { 2, 4 }, random:pick { 3, 5, 6, 10 }
    return {
      ask = ("For 16,384 tokens, one head's scores take 1 GiB. How many GiB do %d heads take for %s tokens?")
        :format(heads, times == 2 and "32,768" or "65,536"),
      answer = heads * times * times,
      wrong = { [heads * times] = "A longer text makes the matrix both taller and wider." },
      explanation = "An MI210 has 64 GiB, and the model needs room too.",
    }
  end),
  page [[
    The online softmax can use a score and forget it. One more thing must be
    kept: `mixed`, the weighted sum of the values so far. It was measured
    against the old maximum just as `sum` was, so it shrinks with it:

    ```cpp
    float new_top = fmaxf(top, score);
    float shrink = expf(top - new_top), weight = expf(score - new_top);
    top = new_top;
    sum = sum * shrink + weight;
    for (int d = 0; d < DIM; d++)
        mixed[d] = mixed[d] * shrink + weight * value[d];
    ```

    After the last key, the result is `mixed[d] / sum`.

    Give each thread one query, and keep that and `mixed` in registers. All
    threads of a block need the same keys and values, so bring them through
    shared memory a tile at a time, as in the tiled matrix product:

    1. Together, copy the next `BLOCK` keys and values, or as many as are left.
    2. Barrier.
    3. Each thread folds in those keys of the tile that are not after its query.
    4. Barrier.

    All threads of a block must take the same number of turns, so loop as far as
    the block's *last* query needs. A thread past `n` still helps to copy.
  ]],
  figure {
    caption = "Blocks of three queries walk over tiles of three keys. The whole triangle never exists at once.",
    knobs = { { "block", 2, from = 0, to = 3 }, { "tile", 1, from = 0, to = 3 } },
    draw = draw_tiles,
  },
  exercise {
    id = "fused_attention",
    title = "Attention without the matrix",
    task = [[
      The template is right, but stores every score. Fuse its kernels, so that
      the scores reach neither global memory nor a long array of each thread.
      Let the threads of a block share the keys and values that they read.

      `DIM` is always 16, and `n` can be anything. Scores can be as far from 0
      as 1000. An output may be off by 0.003. Keep checking the HIP calls.
    ]],
    entry = "void fused_attention(const float *q, const float *k, const float *v, float *out, int heads, int n)",
    sizes = { { 2, 5 }, { 1, 1 }, { 1, 133 }, large { 3, 333 } },
    case = function(size, random)
      local heads, n = size[1], size[2]
      local each = n * DIM
      local q, k = random:floats(heads * each, -2, 2), random:floats(heads * each, -2, 2)
      local v = random:floats(heads * each)
      -- The first components move all the scores of a query by 0, 900 or -900.
      for token = 0, heads * n - 1 do
        q[token * DIM], k[token * DIM] = ({ 0, 60, -60 })[token % 3 + 1], random:float(59.95, 60.05)
      end
      local out = array("double", heads * each)
      for at = 0, (heads - 1) * each, each do
        local mixed = attend(q:slice(at, each), k:slice(at, each), v:slice(at, each), n)
        for i = 0, each - 1 do
          out[at + i] = mixed[i]
        end
      end
      return { q = matrix(q, DIM), k = matrix(k, DIM), v = matrix(v, DIM), heads = heads, n = n },
        { out = expect { out, relative = 0, absolute = 0.003, columns = DIM } }
    end,
    rules = {
      budget {
        "Floats stored to global memory for each output",
        measure = function(run, input) return run:total("store_bytes") / (4 * #input.q), run.launches[1] end,
        at_most = 4,
        advice = "Use each score as soon as it is made, and keep the running sums in registers.",
      },
      budget {
        "Bytes of scratch memory for each thread",
        measure = function(run) return run:most("scratch_bytes") end,
        at_most = 512,
        advice = "A thread's long array lies in the same memory as a buffer. Keep only `top`, `sum` and `mixed`.",
      },
      budget {
        "Global reads for each score",
        measure = function(run, input)
          return run:total("load_bytes") / (2 * input.heads * input.n * (input.n + 1)), run.launches[1]
        end,
        at_most = 10,
        advice = "A key and a value are 32 floats. Read them once for a whole block of queries.",
      },
      busy_lanes(16, "Give each lane a query of its own."),
      many_blocks(2),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "`mix` goes over a row of scores twice. What lets it go once? What does it then need the matrix for?",
      "Start from `mix`. Load the query into `float query[DIM]`, work out each score where it is used, and shrink "
        .. "`sum` and `mixed`. When that gives right values, add two shared arrays of `BLOCK * DIM` floats.",
      "Loop `for (base = 0; base <= blockIdx.x * BLOCK; base += BLOCK)`, with `count = min(BLOCK, n - base)`. Copy "
        .. "`count * DIM` floats of `k` and of `v`. Between the barriers, loop while `j < count && base + j <= i`.",
    },
    explanation = [[
      A score now lives in a register for a few instructions. The memory that is
      needed grows with `n`, and no longer with its square. The arithmetic still
      grows with the square, and nothing is approximated: it is the same sum,
      in another order.
    ]],
    right = { "scores_twice", blocks_of_256 = edit { "BLOCK = 64", "BLOCK = 256" } },
    wrong = {
      only_sum_shrinks = {
        "wrong-result", edit { "mixed[d] * shrink", "mixed[d]" },
        ask = "When the maximum rises, what else was built from the old weights?",
      },
      sees_the_future = {
        "wrong-result", edit { " && base + j <= i", "" },
        ask = "Which keys may token 0 see? What must its output then be?",
      },
      one_barrier = {
        "race", edit { "BLOCK = 64", "BLOCK = 128" }, edit { "__syncthreads(); // and no longer needed", "" },
        ask = "May one wavefront load the next tile while another still reads this one?",
      },
      query_for_each_block = {
        "rule", edit { "BLOCK = 64", "BLOCK = 1" },
        ask = "How many queries use a key, once it has been read?",
      },
      scores_in_scratch = {
        "rule", edit { "top = -FLT_MAX, sum = 0;", "top = -FLT_MAX, sum = 0, kept[512];" },
        edit { "float new_top = fmaxf(top, score);", "kept[base + j] = score;\nfloat new_top = fmaxf(top, score);" },
        edit { "    if (i < n)\n",
          "sum = 0;\nfor (int j = 0; j <= i && j < n; j++) sum += expf(kept[j] - top);\nif (i < n)" },
        ask = "Where does an array of hundreds of floats for each thread live?",
      },
    },
  },
  page [[
    This is the idea of FlashAttention, by Dao and others in 2022. Kernels for
    real models have a `DIM` of 64 or more. They score a tile of queries against
    a tile of keys on the matrix cores, and rescale once for each tile.
  ]],
  glossary = {
    attention = "A layer in which each token takes a mean of the tokens' values, weighted by a softmax of scores.",
  },
}
