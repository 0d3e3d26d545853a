local function draw_race(values, width)
  local n, work = values.elements, values["operations on each"]
  local cpu = n * work / 1e4
  local launch, copies, kernel = 10, n * 8 / 2.5e4, n * work / 1e7
  local gpu = launch + copies + kernel
  local scale = (width - 24) / math.max(cpu, gpu)
  local function bar(cell, time) return cell:rep(math.floor(time * scale + 0.5)) end
  return {
    ("CPU %12.1f us  %s"):format(cpu, bar("█", cpu)),
    ("GPU %12.1f us  %s"):format(gpu, bar("░", launch) .. bar("▒", copies) .. bar("█", kernel)),
    "",
    "░ starting up   ▒ copying   █ computing",
  }
end

return lesson {
  title = "Latency and throughput",
  page [[
    "Fast" means two things. **Latency** is how long one job takes.
    **Throughput** is how many jobs finish in a second. A taxi has the better
    latency and a train the better throughput, and a GPU is a train.

    One read of its memory takes hundreds of clock cycles. A compute unit does
    not shorten that wait. It keeps up to 32 wavefronts at hand, and whenever
    one is waiting it runs another:

    ```text
    wavefront 0  ██········██········██          █ computing
    wavefront 1    ██········██········██        · waiting for memory
    wavefront 2      ██········██········██
    wavefront 3        ██········██········██
    wavefront 4          ██········██········██
    the CU       ██████████████████████████████  never idle
    ```

    This is **latency hiding**. It is why you start far more threads than
    there are lanes, and why one thread alone is slower than on a CPU.
  ]],
  question(function(random)
    local busy, others = 10 * random:int(2, 5), random:int(8, 15)
    return {
      ask = ("Each wavefront computes for %d cycles, then waits %d for memory. They take turns. How many are needed "
        .. "in all, so that one is always computing?"):format(busy, busy * others),
      answer = others + 1,
      wrong = { [others] = "Those fill the wait. Count the one that is waiting, too." },
      explanation = "The less a kernel computes between reads, the more threads it needs.",
    }
  end),
  page [[
    A train also has to be boarded. Before any work is done, you pay some
    microseconds to launch and wait, and the data has to cross to the card.

    The figure is a model with round numbers, not a measurement. Its CPU does
    10 billion operations a second, and its GPU a thousand times as many.
    Starting costs 10 microseconds, and a float travels each way at 25 GB/s.
  ]],
  figure {
    caption = "With one operation on each element, is there any size at which the GPU wins?",
    knobs = {
      { "elements", 1000, values = { 1, 1000, 100000, 10000000 } },
      { "operations on each", 1, values = { 1, 10, 100, 1000, 10000 } },
    },
    draw = draw_race,
  },
  choice {
    ask = "Which job gains most from a GPU?",
    answer = "Ten thousand time steps on a grid of a million cells",
    wrong = {
      ["Searching a gigabyte of files once for a word"] = "The CPU could finish in the time that the copy takes, and "
        .. "the disk is slower than either.",
      ["Answering each web request as soon as it comes"] = "Each is a small job on which someone waits: latency.",
      ["A billion steps of one pendulum"] = "Each step needs the last, so there is work for one thread.",
    },
    explanation = "The data crosses once, and is then used thousands of times by a million independent threads.",
  },
  page [[
    So ask two things before you write a kernel. Are there tens of thousands
    of independent pieces? And will each byte that crosses be worked on many
    times? The exercises here are small in order to be quick, and most of
    them would only pay as one step among many, on data that stays on the GPU.
  ]],
  glossary = {
    latency = "The time from the start of one job to its end.",
    ["latency hiding"] = "Running other wavefronts while one waits, so that the wait costs no throughput.",
    throughput = "The amount of work finished in a second.",
  },
}
