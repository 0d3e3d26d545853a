return lesson {
  title = "A barrier for the whole grid",
  page [[
    Chapter 4 said why a grid has no barrier: blocks that wait keep the places
    that the others need. But if *all* the blocks are on the GPU at once, nobody
    needs a place. A **cooperative launch** promises that, or else fails.

    ```text
    three launches   ├─ round ─┤  ├─ round ─┤  ├─ round ─┤
    one cooperative  ├─ round ─│─ round ─│─ round ─┤       │ is grid.sync()
    ```

    The barrier comes from **cooperative groups**, a header that makes a set of
    threads into an object. Every group has a `size()`, gives each thread its
    `thread_rank()`, and can `sync()`.

    ```cpp
    #include <hip/hip_cooperative_groups.h>    // after hip_runtime.h

    __global__ void work(float *data, int n) {
        cooperative_groups::grid_group grid = cooperative_groups::this_grid();
        // ... write ...
        grid.sync();
        // ... read what any block wrote ...
    }
    ```

    `grid.sync()` includes the fences. Every thread of the grid must reach it, so
    spare threads must not return. Registers and shared memory survive it.
  ]],
  page [[
    The grid must fit, so its size comes from the GPU and not from the data. Ask
    how many blocks of *this kernel* a compute unit holds, and cover the data
    with a grid-stride loop.

    ```cpp
    int units, each;
    CHECK(hipDeviceGetAttribute(&units,
                                hipDeviceAttributeMultiprocessorCount, 0));
    CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, work, 256, 0));
    int blocks = std::min(units * each, (n + 255) / 256);    // <algorithm>

    void *arguments[] = {&d_data, &n};
    CHECK(hipLaunchCooperativeKernel((void *)work, blocks, 256, arguments,
                                     0, 0));    // shared bytes, stream
    ```

    `<<< >>>` cannot make such a launch. `arguments` holds the *address* of each
    argument, also of a pointer. Nothing checks their types, so each variable must
    have exactly the type of its parameter.
  ]],
  question(function(random)
    local each, wanted = random:int(2, 8), 1000 * random:int(2, 9)
    return {
      ask = ("An MI210 has 104 compute units, and each holds %d blocks of a kernel. The data would fill %d blocks. "
        .. "How many can a cooperative launch have at most?"):format(each, wanted),
      answer = 104 * each,
      wrong = {
        [wanted] = "Most of them could not start until others had ended, and those wait at the barrier.",
        [104] = "That many would fit, but a compute unit holds more than one.",
      },
      explanation = "A kernel that needs more registers may fit fewer. So ask, and do not write the number down.",
    }
  end),
  exercise {
    id = "gossip_rounds",
    title = "Gossip",
    task = [=[
      Person `i` listens to person `source[i]`. In a round, everyone at once
      changes their opinion to `0.75 * opinion[i] + 0.25 * opinion[source[i]]`,
      using the opinions of the round before.

      Run all `rounds` rounds in one cooperative launch, and leave the result in
      `opinion`. There may be more people than the GPU holds threads, so ask it
      how many blocks fit.
    ]=],
    entry = "void gossip_rounds(float *opinion, const int *source, int n, int rounds)",
    sizes = { { 600, 3 }, { 1, 1 }, { 257, 4 }, { 214001, 2 } },
    case = function(size, random)
      local n, rounds = size[1], size[2]
      local opinion, source = random:floats(n), random:ints(n, 0, n - 1)
      local now = opinion
      for _ = 1, rounds do
        local old = now
        now = old:zip(source, function(own, from) return 0.75 * own + 0.25 * old[from] end)
      end
      return { opinion = opinion, source = source, n = n, rounds = rounds }, { opinion = now }
    end,
    rules = {
      rule {
        "There must be one launch, and it must be cooperative.",
        check = function(run)
          local cooperative = run.calls.hipLaunchCooperativeKernel
          return #run.launches == 1 and cooperative > 0,
            ("Launches: %d. Cooperative ones: %d."):format(#run.launches, cooperative), run.launches[1]
        end,
      },
      many_blocks(8),
      checks_calls(),
    },
    hints = {
      "The loop over the rounds moves into the kernel. May a round write the array that it reads?",
      "Use two buffers. A round is a grid-stride loop from one into the other, then `grid.sync()`, and then each "
        .. "thread swaps its two pointers.",
      "The kernel swaps only its own copies of the pointers. The host finds the result in the first buffer if "
        .. "`rounds` is even, and otherwise in the second.",
    },
    explanation = [[
      The barrier stands where the end of a launch stood. One for each round is
      enough, since a round reads one buffer and writes the other. The grid-stride
      loop lets a grid that fits do the work of one that would not.
    ]],
    right = { "two_barriers" },
    wrong = {
      block_barrier = { "race", "uninitialized", edit { "grid.sync();", "__syncthreads();" },
        ask = "Which block wrote the opinion that a thread reads, and does your barrier wait for it?" },
      grid_from_the_data = {
        "invalid-launch", "crash",
        edit { "std::min(units * each, (n + BLOCK - 1) / BLOCK)", "(n + BLOCK - 1) / BLOCK" },
        ask = "How many of your blocks can be on the GPU at once?",
      },
      first_buffer = { "wrong-result", edit { "rounds % 2 == 0 ? d_even : d_odd", "d_even" },
        ask = "The kernel swapped its pointers. Did the host's change?" },
      one_block = { "rule", edit { "std::min(units * each, (n + BLOCK - 1) / BLOCK)", "1" },
        ask = "One block always fits. What do the other compute units do?" },
    },
  },
  page [[
    A grid barrier is not free: every block reports to one counter, and waits.
    It pays when threads keep something in registers or shared memory from round
    to round, or decide on the GPU when to stop. Otherwise plain launches are
    simpler, so measure both.

    Smaller groups need no special launch. `this_thread_block()` is the block,
    and `tiled_partition<16>(block)` cuts it into tiles of 16 lanes, each with
    its own ranks and its own `shfl_down`.
  ]],
  glossary = {
    ["cooperative launch"] = "A launch whose blocks are all on the GPU at once, so that the grid can have a barrier.",
    ["cooperative groups"] = "A header whose objects stand for sets of threads: a tile, a block or the grid.",
  },
  reference = {
    { "cooperative_groups::this_grid().sync()", "A barrier for the grid. It needs a cooperative launch." },
    { "hipLaunchCooperativeKernel((void *)kernel, grid, block, arguments, 0, stream)",
      "Launches a grid that fits on the GPU at once. `arguments` holds their addresses." },
  },
}
