return lesson {
  title = "Memory in a stream's order",
  page [[
    `hipFree` cannot know which queued work still needs a buffer, so it waits for
    all of it. One temporary buffer inside a loop can thus undo all the overlap
    of chapter 8.

    **Stream-ordered** allocation makes allocating and freeing into steps of a
    stream, like a launch or a copy:

    ```cpp
    float *d_temp;
    CHECK(hipMallocAsync((void **)&d_temp, bytes, stream));
    work<<<blocks, 256, 0, stream>>>(d_temp);
    CHECK(hipFreeAsync(d_temp, stream));         // the host does not wait
    ```

    You get the address at once. But the memory is yours only from when the
    stream reaches the allocation until it reaches the free. It comes from a
    **pool**, and before and after that it may be another buffer's.

    Within one stream, that is all. Any *other* stream that uses the buffer must
    be ordered at both ends:

    ```text
    stream a   allocate ─ fill ─*                  ┌► free
                                │ event            │ event
    stream b                    └► use ─ use ─ use *
    ```

    The second event can be spared: free the buffer in the stream that uses it
    last. That need not be the one that allocated it.
  ]],
  choice {
    ask = [[
      What is wrong here?

      ```cpp
      hipMallocAsync((void **)&d_x, bytes, a);
      hipEventRecord(e, a);
      hipStreamWaitEvent(b, e, 0);
      use<<<blocks, 256, 0, b>>>(d_x);
      hipFreeAsync(d_x, a);
      ```
    ]],
    answer = "The free can come before `use` has ended",
    wrong = {
      ["`use` can come before the allocation"] = "The event was recorded after the allocation, and `b` waits for it.",
      ["Only stream `a` may use `d_x`"] = "Any stream may, if it is ordered after the allocation and before the free.",
      ["Nothing: the free is the last call"] = "It is the host's last call. But what does stream `a` wait for?",
    },
    explanation = "`b` waits for `a`, but `a` does not wait for `b`. Free it in `b`.",
  },
  exercise {
    id = "echo_clips",
    title = "Find the bugs: buffers that come and go",
    task = [[
      Clips of sound differ in length, so each gets two buffers of its own. One
      stream uploads the next clip while another adds an echo to this one.

      There are three mistakes. Two can spoil the sound, and one only wastes time.
      Mend them. Keep each clip's own stream-ordered buffers, free them all, and
      keep the overlap. The host must not wait inside the loop.
    ]],
    entry = "void echo_clips(const float *samples, const int *starts, float *result, int clips)",
    sizes = { 3, 1, large(24) },
    case = function(clips, random)
      local starts = array("int", clips + 1, 0)
      for c = 1, clips do
        starts[c] = starts[c - 1] + random:int(600, 1500)
      end
      local samples = random:floats(starts[clips])
      local result = samples:copy()
      for c = 1, clips do
        for i = starts[c - 1] + 40, starts[c] - 1 do
          result[i] = samples[i] + 0.5 * samples[i - 40]
        end
      end
      return { samples = samples, starts = starts, clips = clips }, { result = result }
    end,
    raise = { "leak" },
    rules = {
      budget {
        "Times that the host waits, or calls hipFree",
        measure = function(run) return #run.waits + run.calls.hipFree, run.waits[1] end,
        at_most = 8,
        advice = "hipFree waits for all streams. Leave the ordering to the streams and their events.",
      },
      budget {
        "Buffers that are freed in a stream's order",
        measure = function(run) return run.calls.hipFreeAsync end,
        at_least = function(input) return input.clips end,
        in_words = "one for each clip",
        advice = "Give each clip's memory back to the pool with hipFreeAsync.",
      },
      budget {
        "Percent of the launches that can overlap an upload",
        measure = function(run)
          local launches, uploads, count = run:without_tokens(run.launches), run:without_tokens(run.copies), 0
          for _, launch in ipairs(launches) do
            for _, copy in ipairs(uploads) do
              if copy.direction == "h2d" and run:can_overlap(launch, copy) then
                count = count + 1
                break
              end
            end
          end
          return 100 * count // math.max(#launches, 1), launches[1]
        end,
        at_least = 50,
        advice = "The next upload must not wait for this clip's kernel.",
      },
      checks_calls(),
    },
    template_fails = "missing-sync",
    hints = {
      "Draw the two streams. For each buffer, mark its allocation, its uses and its free. Which arrows are missing?",
      "Does the event cover the allocation of `d_wet`? Does `upload` know when the kernel has read `d_dry`?",
      "Allocate `d_wet` in `work`, and free both buffers there with `hipFreeAsync`.",
    },
    explanation = [[
      `d_wet` was allocated after the event's record, so the kernel did not wait
      for it. `d_dry` was freed in a stream that knew nothing of the kernel, so the
      next clip could have been uploaded over it. And `hipFree` stopped the host
      after every clip.

      Now `d_wet` lives wholly in `work`. `d_dry` passes from one stream to the
      other with the event, and ends there.
    ]],
    right = {
      both_before_the_event = {
        edit { "CHECK(hipMallocAsync((void **)&d_wet, bytes, work));", "" },
        edit { "CHECK(hipEventRecord(arrived, upload));",
          "CHECK(hipMallocAsync((void **)&d_wet, bytes, upload));\nCHECK(hipEventRecord(arrived, upload));" },
        edit { "CHECK(hipFreeAsync(d_dry, work));", "" },
        edit { "CHECK(hipGetLastError());", "CHECK(hipFreeAsync(d_dry, work));" },
      },
    },
    wrong = {
      allocated_late = { "missing-sync", edit { "&d_wet, bytes, work", "&d_wet, bytes, upload" },
        ask = "Does an event cover what is put in its stream after the record?" },
      freed_early = { "missing-sync", "use-after-free", edit { "(d_dry, work)", "(d_dry, upload)" },
        ask = "Which stream is the last to use the clip that was uploaded?" },
      plain_free = { "rule", edit { "hipFreeAsync(d_wet, work)", "hipFree(d_wet)" },
        ask = "What must be over before `hipFree` returns?" },
      one_stream = {
        "rule", edit { "CHECK(hipStreamCreate(&work));", "work = upload;" },
        edit { "CHECK(hipStreamDestroy(work));", "" },
        ask = "With everything in one stream, what can run while a clip is uploaded?",
      },
    },
  },
  page [[
    By default the pool gives its unused memory back when the host next waits.
    A program that waits often can raise the pool's
    `hipMemPoolAttrReleaseThreshold`, so that it keeps that many bytes.

    If you know the largest size in advance, one `hipMalloc` before the loop is
    still the simplest. Stream-ordered memory suits sizes that change, and library
    functions that need scratch space but must not stop their caller's streams.
  ]],
  glossary = {
    ["stream-ordered memory"] = "Memory that is allocated and freed as steps of a stream, without the host waiting.",
  },
  reference = {
    { "hipMallocAsync((void **)&pointer, bytes, stream)", "Device memory for the stream's later work." },
    { "hipFreeAsync(pointer, stream)", "Frees it once the stream gets there. All uses must be ordered before that." },
  },
}
