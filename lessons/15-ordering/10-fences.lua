local function draw_handover(values)
  local data = values.delay
  local signal = (values.fence == 1 and data or 1) + 4
  local function bar(from, to, mark) return (" "):rep(2 * from) .. ("─"):rep(2 * (to - from)) .. mark end
  return {
    "store of the sum  " .. bar(0, data, "█ arrives"),
    "ticket            " .. bar(signal - 4, signal, "█ arrives"),
    "the reader looks  " .. bar(signal + 1, signal + 1, "▲"),
    "",
    signal + 1 < data and "It has seen the ticket, and reads a sum that is not there yet."
      or values.fence == 1 and "The ticket set out only when the sum had arrived."
      or "It reads the right sum, by luck.",
  }
end

return lesson {
  title = "Fences",
  page [[
    So far, one block's results have reached another only through the end of a
    launch. They can also be handed over *within* a launch. One block writes
    its data, and then gives a **signal**: it sets a flag, or adds to a counter.
    Another sees the signal, and then reads the data.

    Written plainly, that fails in two ways:

    - A thread does not wait for its stores to arrive. The signal can overtake
      the data.
    - Each compute unit has an L1 cache of its own, which others' stores do not
      update. The reader can find an old copy of the data there.

    A **fence**, `__threadfence()`, mends both. What the thread did before it
    takes effect, for the whole GPU, before what it does afterwards. It takes
    one on each side:

    ```text
    the writer                    the reader
    1  write the data
    2  __threadfence()
    3  signal, by an atomic ────► 4  see the signal
                                  5  __threadfence()
                                  6  read the data
    ```

    A fence is not a barrier. It waits for no other thread, and covers only the
    accesses of the thread that calls it. If a whole block writes the data, all
    of its threads fence, then meet at `__syncthreads()`, and then one signals.
  ]],
  figure {
    caption = "A sketch, not to scale. Hold up the writer's store, first without its fence and then with it.",
    knobs = { { "delay", 3, from = 1, to = 14 }, { "fence", 0, from = 0, to = 1 } },
    draw = draw_handover,
  },
  page [[
    The safest use has no waiting at all: **the last block finishes the job**.
    Each block stores its part, and draws a ticket from a counter that the host
    has set to 0. Whoever draws the last ticket knows that all parts are there.

    ```cpp
    __shared__ bool last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = part;
        __threadfence();
        last = atomicAdd(finished, 1) == gridDim.x - 1;
    }
    __syncthreads();            // tells the rest of the block
    if (!last)
        return;
    __threadfence();
    // This block may now read, and change, all of parts.
    ```
  ]],
  choice {
    ask = "A grid has 300 blocks. Which of them finishes the job?",
    answer = "Any one of them, and perhaps another on the next run",
    wrong = {
      ["Block 299"] = "It has the last number, but it may be done before a slower block with a lower one.",
      ["Block 0, once it has waited for the rest"] = "Look for a loop in the code. Nobody waits.",
      ["All that pass the second fence together"] = "Each ticket is drawn once, so only one block gets that far.",
    },
    explanation = "The ticket counts the blocks that are done. It has nothing to do with `blockIdx.x`.",
  },
  exercise {
    id = "group_shares",
    title = "Shares of a total, in one launch",
    task = [[
      The `n` positive `values` form groups of 500, and the last group may be
      shorter. Set `shares[g]` to the sum of group `g`, divided by the sum of all
      the values.

      Use one launch. Blocks store their groups' sums, and the last block to
      finish reads them back and turns them into shares. There can be more groups
      than a block has threads. A missing fence on either side fails the check.
    ]],
    entry = "void group_shares(const double *values, double *shares, int n)",
    sizes = { 2301, 1, 500, 501, 150001 },
    case = function(n, random)
      local values = random:doubles(n, 0.1, 1)
      local total = values:sum()
      local shares = array("double", ceil_div(n, 500), function(g)
        return values:slice(500 * g, math.min(500, n - 500 * g)):sum() / total
      end)
      return { values = values, n = n }, { shares = expect { shares, terms = shares, relative = 1e-10 } }
    end,
    raise = { "race" },
    rules = {
      budget { "Launches", measure = function(run) return #run.launches, run.launches[2] end, at_most = 1,
        advice = "Clear the counter with hipMemset, and let the last block do what a second kernel would." },
      budget {
        "Sums that the kernel reads back",
        measure = function(run, input)
          local reads = run:total("load_bytes") // 8 + run:total("constant_loads") + run:total("tickets")
          return math.max(0, reads - input.n - run:blocks()), run.launches[1]
        end,
        at_least = function(input) return input.n // 1000 end,
        in_words = "one for every two groups",
        advice = "The last block must do the dividing, and not the host.",
      },
      few_reads("values", 2, "A block needs only its own group, and the last one the groups' sums."),
      many_blocks(8),
      checks_calls(),
    },
    hints = {
      "Start with a block for each group, and the tree reduction of chapter 5. Where can a block leave its sum?",
      "`shares` itself can hold the sums. Thread 0 stores, fences and draws the ticket, as on the page.",
      "After its fence, the last block loops `for (g = threadIdx.x; g < gridDim.x; g += blockDim.x)` twice: to add the "
        .. "sums, with one more tree, and then to divide each by the total.",
    },
    explanation = [[
      Every sum is stored before its block's ticket is drawn, and every other
      ticket is drawn before the last. So the last block sees all the sums. No
      block waits, so it does not matter how many fit on the GPU at once.

      The sums are also added in a fixed order, whichever block comes last.
      Unlike an `atomicAdd` of doubles, that gives the same bits on every run.
    ]],
    right = { "one_wavefront" },
    wrong = {
      writer_unfenced = { "race", edit { "__threadfence(); // the sum, before the ticket", "" },
        ask = "What keeps a block's ticket from overtaking its sum?" },
      reader_unfenced = { "race", edit { "__threadfence(); // the ticket, before the others' sums", "" },
        ask = "What keeps the last block from reading old copies of the sums?" },
      highest_block = { "race", "uninitialized",
        edit { "atomicAdd(finished, 1) == groups - 1", "blockIdx.x == groups - 1" },
        ask = "Must the block with the highest number be the last to finish?" },
      host_divides = {
        "rule", "not-on-gpu", edit { "if (!last)", "if (true)" },
        edit { "CHECK(hipFree(d_values));", [[double total = 0;
          for (int g = 0; g < groups; g++) total += shares[g];
          for (int g = 0; g < groups; g++) shares[g] /= total;
          CHECK(hipFree(d_values));]] },
        ask = "If the next kernel needed the shares, where would it find them?",
      },
    },
  },
  page [[
    A fence has a **scope**: those for whom it keeps the order.

    | Fence | Keeps the order for |
    | --- | --- |
    | `__threadfence_block()` | the threads of the block |
    | `__threadfence()` | all threads of this GPU |
    | `__threadfence_system()` | also the host and other GPUs |

    Code that lacks a fence usually works, until the GPU is busy or is replaced.
    So the simulator reports it even when the values came out right.
  ]],
  glossary = {
    fence = "Makes a thread's earlier accesses take effect before its later ones, as others see them.",
  },
  reference = {
    { "__threadfence()", "Goes between data and its signal, in the writer and in the reader. It is no barrier." },
    { "__threadfence_block(), __threadfence_system()", "The same for the block alone, and for host and all GPUs." },
  },
}
