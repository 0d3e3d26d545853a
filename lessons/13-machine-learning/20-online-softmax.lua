local function draw_running(values)
  local logits, top, sum = { 2, 1, 2, 4, 3, 7, 6, 7 }, nil, 0
  local lines = { " x   top   old sum * shrink + new term = sum" }
  for i = 1, values.seen do
    local x = logits[i]
    local new_top = math.max(top or x, x)
    local shrink, term = top and math.exp(top - new_top) or 0, math.exp(x - new_top)
    local new_sum = sum * shrink + term
    lines[i + 1] = ("%2d %5d %9.2f * %6.2f + %8.2f = %.2f  %s"):format(x, new_top, sum, shrink, term, new_sum,
      ("█"):rep(math.floor(8 * new_sum + 0.5)))
    top, sum = new_top, new_sum
  end
  return lines
end

return lesson {
  title = "Softmax in one pass",
  page [[
    A language model has a logit for every word, or piece of a word, that it
    knows. That is tens of thousands in a row, too many for shared memory. Each
    pass then reads the row from global memory again.

    It seems that the sum cannot start until the maximum is known. But it can
    start with the maximum *so far*. When a larger one turns up, every term in
    the sum is too large by the same factor, and one multiplication mends them
    all:

    ```text
    exp(x - old_top) * exp(old_top - new_top)  =  exp(x - new_top)
    ```

    So for each logit `x`:

    ```cpp
    float new_top = fmaxf(top, x);
    sum = sum * expf(top - new_top) + expf(x - new_top);
    top = new_top;
    ```

    This is the **online softmax**, described by Milakov and Gimelshein in 2018.
  ]],
  figure {
    caption = "Take in the logits one at a time. What happens to the sum when the maximum rises?",
    knobs = { { "seen", 3, from = 1, to = 8 } },
    draw = draw_running,
  },
  page [[
    Each thread does that for its own columns, and ends with a pair
    `(top, sum)`. Two such sums cannot just be added, as each is measured
    against its own `top`. Bring both to the larger one first:

    ```text
    (top_a, sum_a) ─┐   top = max(top_a, top_b)
                    ├─► sum = sum_a * exp(top_a - top)
    (top_b, sum_b) ─┘       + sum_b * exp(top_b - top)
    ```

    Pairs can be merged in any order, so the usual tree works, with this merge
    where it had `+`. A single logit is the pair `(x, 1)`.

    A thread with no columns has `(-FLT_MAX, 0)`. Do not use `-INFINITY` here.
    When two such threads merge, `top_a - top` would be infinity minus infinity,
    which is NaN, and 0 times NaN is still NaN.
  ]],
  question(function(random)
    local top, a, b = random:int(3, 9), 2 * random:int(2, 9), random:int(2, 9)
    return {
      ask = ("Merge the pairs `(%d, %d)` and `(%.3f, %d)`. What is the new sum? Take `exp(-0.693)` as 0.5.")
        :format(top, a, top + 0.693, b),
      answer = a // 2 + b,
      within = 0.01,
      wrong = {
        [a + b] = "The two sums are measured against different maxima.",
        [a + b / 2] = "The pair with the larger maximum stays as it is. The other one shrinks.",
      },
      explanation = "The first sum is halved, and the second is multiplied by `exp(0)`, which is 1.",
    }
  end),
  page [[
    Writing all the probabilities would take one more pass. But to score a
    model, only one of them is wanted: that of the right answer, the `target`.
    Minus its logarithm is the **loss**, which is 0 for a model that is sure and
    right. The pair is all that it needs:

    ```text
    loss = -log(exp(x[target] - top) / sum) = top - x[target] + log(sum)
    ```
  ]],
  exercise {
    id = "online_softmax_loss",
    title = "Read each logit once",
    task = [[
      The template gives each row's loss correctly, but reads `x` twice. Make it
      one pass. Rows have from 1 to about 20,000 logits, which may be far from 0
      and far apart. A loss may be off by 0.005. Keep a row's threads working
      together, and keep checking the HIP calls.
    ]],
    entry = "void online_softmax_loss(const float *x, const int *targets, float *losses, int rows, int cols)",
    sizes = { { 4, 700 }, { 1, 1 }, { 5, 37 }, { 13, 20011 } },
    timed = true,
    case = function(size, random)
      local rows, cols = size[1], size[2]
      local x, targets, losses = array("float", rows * cols), random:ints(rows, 0, cols - 1), array("double", rows)
      for row = 0, rows - 1 do
        local offset = ({ 0, 1000, -1000 })[row % 3 + 1]
        local logits = random:floats(cols, offset - 6, offset + 6)
        if row % 4 == 3 then
          logits[random:int(cols // 2, cols - 1)] = offset + 900
        end
        local top, sum = logits:max(), 0
        for col = 0, cols - 1 do
          local logit = logits[col]
          x[row * cols + col], sum = logit, sum + math.exp(logit - top)
        end
        losses[row] = top - logits[targets[row]] + math.log(sum)
      end
      return { x = matrix(x, cols), targets = targets, rows = rows, cols = cols },
        { losses = expect { losses, relative = 0, absolute = 0.005 } }
    end,
    rules = {
      few_reads("x", 1.4, "Keep the maximum and the sum up to date in the same loop."),
      busy_lanes(24, "Let the lanes share the row, and merge their pairs."),
      many_blocks(2),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "A thread has summed some terms against its maximum, and meets a larger logit. By what factor is its sum off?",
      "Use one loop, which updates `top` and `sum`. Then use one tree, each step of which updates both `tops[t]` and "
        .. "`sums[t]`.",
      "In the tree: `top = fmaxf(tops[t], tops[t + half])`, then `sums[t] = sums[t] * expf(tops[t] - top) + "
        .. "sums[t + half] * expf(tops[t + half] - top)`, and only then `tops[t] = top`.",
    },
    explanation = [[
      At every moment `sum` is the sum of `exp(x - top)` over the logits that
      have been seen, and no exponent is ever positive. The loop and the tree
      do the same merge, so one function can serve both.
    ]],
    right = { "rescale_at_the_end" },
    wrong = {
      never_rescaled = {
        "wrong-result", edit { "a.sum * expf(a.top - top)", "a.sum" },
        ask = "When the maximum rises, against which maximum were the earlier terms measured?",
      },
      sums_just_added = {
        "wrong-result",
        edit { "merge(parts[t], parts[t + half])",
          "{fmaxf(parts[t].top, parts[t + half].top), parts[t].sum + parts[t + half].sum}" },
        ask = "Did the two threads whose sums you add subtract the same number?",
      },
      starts_at_infinity = {
        "wrong-result", edit { "{-FLT_MAX, 0}", "{-INFINITY, 0}" },
        ask = "In a short row, two threads that had no column are merged. What is the exponent?",
      },
      first_as_maximum = {
        "wrong-result", from = "template", edit { "top = fmaxf(top, in[col]);", "top = in[0];" },
        ask = "What happens if one logit is 900 above the one that you subtract?",
      },
      one_lane_reads = {
        "rule", edit { "col = t; col < cols; col += BLOCK", "col = 0; t == 0 && col < cols; col++" },
        ask = "What do the other threads of the block do while one walks along the row?",
      },
    },
  },
  page [[
    The saved pass is paid for with a second `expf` for each logit. That is a
    good trade when many rows keep the whole GPU waiting for memory. With as
    few rows as here, the estimated times gain less than the counts do.

    The larger gain is that a softmax can now take its logits as they are made,
    and never store them. Attention, later in this chapter, depends on that.
  ]],
  glossary = {
    ["online softmax"] = "Finding a softmax's maximum and sum in one pass, by rescaling the sum as the maximum rises.",
    loss = "A number that says how wrong a network's output is. Training makes it smaller.",
  },
}
