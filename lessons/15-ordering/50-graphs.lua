return lesson {
  title = "Record once, replay often",
  page [[
    Each launch costs the host some microseconds. When kernels are as short as
    that, the GPU spends much of its time waiting for the next. A **graph** is a
    record of launches and copies, and of their order. The runtime prepares it
    once, and then one call queues all of it.

    ```text
    launches   host   a   b   c   a   b   c      a call for each kernel
               GPU     ██  ██  ██  ██  ██  ██
    a graph    host   abc   abc                  a call for each replay
               GPU     ████████████
    ```

    The easy way to make one is to **capture** a stream. Between the two calls,
    work that is put in the stream is recorded, and does *not* run.

    ```cpp
    hipGraph_t graph;           // the record
    hipGraphExec_t ready;       // the record, prepared to run
    CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    a<<<blocks, 256, 0, stream>>>(d_x, d_y);
    b<<<blocks, 256, 0, stream>>>(d_y, d_x);
    CHECK(hipStreamEndCapture(stream, &graph));
    CHECK(hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0));

    for (int k = 0; k < 1000; k++)
        CHECK(hipGraphLaunch(ready, stream));
    CHECK(hipStreamSynchronize(stream));
    CHECK(hipGraphExecDestroy(ready));
    CHECK(hipGraphDestroy(graph));
    ```

    Capture a stream from `hipStreamCreate`, not the null stream. Allocate before
    the capture. Within it, use only launches and `Async` calls, and never wait.
  ]],
  page [[
    A graph keeps the **values** that the arguments had during the capture. Every
    replay gets the same numbers and the same addresses. Only what lies *at* those
    addresses can change. That breaks two habits of a time loop:

    | Habit | With a graph |
    | --- | --- |
    | Swap two pointers after each step | Capture two steps, there and back. Launch an odd last step by itself |
    | Pass the step's number | Keep it in device memory, and pass its address |

    Let a kernel of one thread advance that number, as part of the graph. If the
    main kernel did it, blocks that had yet to read the number would race with it.
  ]],
  question(function(random)
    local first, replays = random:int(2, 6), random:int(4, 9)
    return {
      ask = ("The kernel `add` adds its second argument to a cell that holds 0. With `k = %d`, you capture "
        .. "`add<<<1, 1, 0, stream>>>(d_cell, k)`. Then you replay the graph %d times, with `k++` after each. "
        .. "What does the cell hold?"):format(first, replays),
      answer = first * replays,
      wrong = {
        [first * (replays + 1)] = "The capture itself runs nothing.",
        [first * replays + replays * (replays - 1) // 2] = "The graph has a copy of `k`, made during the capture.",
      },
      explanation = "Every replay adds the value that was captured.",
    }
  end),
  exercise {
    id = "river_replay",
    title = "A river, hour by hour",
    task = [[
      A river has `n` stretches. In hour `h`, from 0 to `hours - 1`, the level of
      every stretch `i` becomes

      ```cpp
      0.75 * level[i] + 0.25 * level[i - 1] + rain[h]
      ```

      from the levels of the hour before. Above stretch 0 the level is 0. Leave
      the last levels in `level`.

      Capture one hour or a few, with a kernel for each, and replay that graph.
      A launch call counts against the budget whether it is captured or not.
    ]],
    entry = "void river_replay(double *level, const double *rain, int n, int hours)",
    sizes = { { 300, 4 }, { 1, 1 }, { 257, 7 }, { 2563, 81 } },
    case = function(size, random)
      local n, hours = size[1], size[2]
      local level, rain = random:doubles(n, 1, 5), random:doubles(hours, 0, 0.2)
      local now = level
      for h = 0, hours - 1 do
        local upstream, shower = 0, rain[h]
        now = now:map(function(own)
          local new = 0.75 * own + 0.25 * upstream + shower
          upstream = own
          return new
        end)
      end
      return { level = level, rain = rain, n = n, hours = hours }, { level = now }
    end,
    rules = {
      budget {
        "Launch calls that the host makes, in a capture or outside",
        measure = function(run) return run.calls.hipLaunchKernel + run.calls.hipGraphAddKernelNode end,
        at_most = function(input) return input.hours // 2 end,
        in_words = "one for every two hours of a long run",
        advice = "Capture a few hours once, and call hipGraphLaunch in the loop.",
      },
      budget {
        "Kernels that run and move the river",
        measure = function(run) return #run:without_tokens(run.launches), run.launches[1] end,
        at_least = function(input) return input.hours * 3 // 4 end,
        in_words = "three for every four hours",
        advice = "Give each hour a kernel, and let the graph repeat them.",
      },
      many_blocks(2),
      checks_calls(),
    },
    hints = {
      "Write the plain loop of launches first. Which arguments differ from one hour to the next?",
      "The two buffers trade places, and the hour changes. Keep the hour in an `int` on the device, cleared with "
        .. "`hipMemset`, and read `rain[*clock]` in the kernel.",
      "Capture four launches: flow from A to B, tick, flow from B to A, tick. `tick<<<1, 1, 0, stream>>>` adds 1 to "
        .. "the clock. Replay `hours / 2` times. If `hours` is odd, launch one more flow, and copy back from B.",
    },
    explanation = [[
      After two hours the levels are back in the first buffer, so the same
      addresses serve every replay. The hour is data in device memory, which the
      graph itself advances. The host makes one call for two hours, and a longer
      graph would need fewer still.
    ]],
    right = { "copy_back" },
    wrong = {
      clock_stands = { "wrong-result", edit { "tick<<<1, 1, 0, stream>>>(d_clock);", "" },
        ask = "Which hour's rain does the second replay add?" },
      odd_hour_lost = { "wrong-result", edit { "hours % 2 == 1", "false" },
        ask = "If the graph holds two hours and there are seven, who does the last?" },
      all_in_one_graph = {
        "rule",
        edit { "flow<<<blocks, 256, 0, stream>>>(d_even, d_odd,",
          "for (int pair = 0; pair < hours / 2; pair++) {\nflow<<<blocks, 256, 0, stream>>>(d_even, d_odd," },
        edit { "tick<<<1, 1, 0, stream>>>(d_clock);", "tick<<<1, 1, 0, stream>>>(d_clock); }" },
        edit { "CHECK(hipGraphLaunch(", "if (pair == 0) CHECK(hipGraphLaunch(" },
        ask = "If a graph is launched only once, which of the host's calls has it saved?",
      },
    },
  },
  page [[
    A graph makes no kernel faster. It saves the host's work between kernels, and
    preparing it takes time too. So it pays for many short kernels that repeat.
    The simulator does not time the host: measure the gain on a real GPU.

    A graph can also branch. If another stream waits for an event of the captured
    one, it joins the capture, and the captured one must wait for it before the
    end. Only those waits and the streams' own order then order the graph.
  ]],
  glossary = {
    ["HIP graph"] = "A record of launches and copies, and of their order, that one call can queue again and again.",
    ["stream capture"] = "Recording a stream's work into a graph, without running it.",
  },
  reference = {
    { "hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal)", "Starts to record the stream's work." },
    { "hipStreamEndCapture(stream, &graph)", "Stops recording, and gives the graph." },
    { "hipGraphInstantiate(&ready, graph, nullptr, nullptr, 0)", "Prepares a graph to be launched." },
    { "hipGraphLaunch(ready, stream)", "Queues the whole graph, with the arguments that were captured." },
  },
}
