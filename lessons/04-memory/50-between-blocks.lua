return lesson {
  title = "No barrier between blocks",
  page [[
    `__syncthreads()` waits for one block. There is no such call for an ordinary
    grid, and there cannot be. A grid may have far more blocks than fit on the
    GPU, and the rest start only when earlier ones have *ended*:

    ```text
             ├────────── launch 1 ──────────┤ ├───── launch 2 ───
    CU 0     [block 0 ][block 3   ][block 4 ] │ [block 1   ][ ...
    CU 1     [block 1    ][block 2 ][block 5] │ [block 0 ][ ...
                                              ▲ all of launch 1 is done
    ```

    If blocks 0 and 1 waited for block 5, they would keep the very places that it
    is waiting for. So blocks must be able to run in any order, together or apart.

    The barrier for a whole grid is **the end of the kernel**. Launches run one
    after another, and each sees all that the last one wrote to global memory.
    Move the loop to the host, and give each step an input and an output:

    ```cpp
    for (int step = 0; step < steps; step++) {
        advance<<<blocks, 256>>>(d_now, d_next, n);
        std::swap(d_now, d_next);       // the pointers, from <utility>
    }
    ```

    No copy and no `hipDeviceSynchronize()` is needed between the launches.
  ]],
  choice(function(random)
    local steps = random:int(3, 12)
    local first = "The one that `d_now` pointed to at the start"
    local second = "The one that `d_next` pointed to at the start"
    local reply = "Follow the first step, then the second. Each writes the buffer that the last one read."
    return {
      ask = ("After %d steps of that loop, which buffer holds the result?"):format(steps),
      answer = steps % 2 == 0 and first or second,
      wrong = { [first] = reply, [second] = reply, ["Both"] = "The swap exchanges two addresses, and copies no data." },
      explanation = "But you need not count: after the last swap, `d_now` always points to the result.",
    }
  end),
  exercise {
    id = "far_links",
    title = "Find the bug: barriers that do not reach",
    task = [=[
      Each web page has one link, to page `link[i]`. In a round, all pages at
      once replace their link by their target's: `link[link[i]]`. After `rounds`
      rounds, a link leads 2 to the power `rounds` clicks ahead.

      The author put both barriers in, just as in the ring of cells. It works
      for up to 256 pages. Make it work for any number.
    ]=],
    entry = "void far_links(int *link, int n, int rounds)",
    sizes = { { 200, 3 }, { 1000, 3 }, { 700, 2 }, { 1, 1 }, { 5, 0 }, { 50021, 5 } },
    case = function(size, random)
      local n, rounds = size[1], size[2]
      local link = random:permutation(n)
      local far = link
      for _ = 1, rounds do
        local old = far
        far = old:map(function(target) return old[target] end)
      end
      return { link = link, n = n, rounds = rounds }, { link = far }
    end,
    rules = {
      budget { "Threads in the largest launch", measure = function(run) return (run:most("threads")) end,
        at_least = 4096, advice = "One block can use its barrier, but leaves 103 compute units idle." },
      many_blocks(4),
    },
    template_fails = "race",
    hints = {
      "Look at the blocks of the two threads in the finding. What could order them?",
      "One launch for each round separates the rounds. But within a round, may a page be overwritten while another "
        .. "block still has to read it?",
      [=[
        The kernel is just `next[i] = now[now[i]]`, under a guard. Allocate a
        second buffer, swap the pointers after each launch, and copy back from the
        one that was written last.
      ]=],
    },
    explanation = [[
      Each of the two barriers had a job, and each needs a replacement. The end
      of a launch makes readers wait for the new links. The second buffer keeps
      the old ones safe until all have been read. With five launches, every page
      has jumped 32 clicks.
    ]],
    right = {
      copy_in_place_of_swap = edit { "std::swap(d_now, d_next);",
        "hipMemcpy(d_now, d_next, bytes, hipMemcpyDeviceToDevice);" },
    },
    wrong = {
      launches_in_place = { "race",
        edit { "(d_now, d_next, n);\n        std::swap(d_now, d_next);", "(d_now, d_now, n);" } },
      stale_buffer_copied = {
        "wrong-result", edit { "hipMemcpy(link, d_now", "hipMemcpy(link, d_next" },
        ask = "After the last swap, which of the two pointers names the buffer that was written last?",
      },
      idle_blocks = { "rule", edit { "if (i < n)", "for (; blockIdx.x == 0 && i < n; i += blockDim.x)" } },
    },
  },
  page [[
    A launch costs a few microseconds, which is cheap for a barrier over a
    million threads. Only global memory survives it: registers and shared memory
    start afresh. HIP does have a *cooperative launch* with a barrier for the
    grid, but only for grids small enough to be on the GPU all at once.
  ]],
}
