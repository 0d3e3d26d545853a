return lesson {
  title = "Heat across several GPUs",
  page [[
    When a problem outgrows one GPU, you cut it into pieces and run one process
    for each, with a GPU of its own. **MPI** starts those processes, called
    **ranks**, and carries messages between them. `mpirun -np 3 ./heat` runs
    the same `main` three times, and each asks which rank it is.

    Take the heat equation on a rod. A step replaces each cell with

    ```cpp
    next[i] = u[i] + r * (u[i - 1] - 2 * u[i] + u[i + 1]);
    ```

    A rank can do that for all its cells but the two at its ends, whose
    neighbours live on other ranks. So it keeps one spare cell on each side,
    and before *every* step fills them with copies of those neighbours. They
    are its **halo**.

    ```text
                 halo   its own cells   halo
    rank 0       ┌───┬───┬───┬───┬───┬───┐
                 │ 0 │ a │ b │ c │ d │ e │
                 └───┴───┴───┴───┴─┬─┴─▲─┘
                                 ┌─▼─┬─┴─┬───┬───┬───┬───┐
    rank 1                       │ d │ e │ f │ g │ h │ 0 │
                                 └───┴───┴───┴───┴───┴───┘
    ```

    Beyond the rod's two ends the temperature is held at 0.
  ]],
  question(function(random)
    local ranks, steps = random:int(3, 8), 10 * random:int(2, 9)
    return {
      ask = ("A rod is shared among %d ranks. How many one-cell messages do %d steps take in all?")
        :format(ranks, steps),
      answer = 2 * (ranks - 1) * steps,
      wrong = {
        [2 * ranks * steps] = "The first and last ranks have only one neighbour each.",
        [(ranks - 1) * steps] = "A cell crosses each cut in *both* directions.",
      },
      explanation = "It does not depend on the rod's length, which is why long rods share out well.",
    }
  end),
  page [[
    The cells are in device memory, and plain MPI reads host memory. An
    exchange therefore has three legs, and moves only the edge cells:

    ```text
    device ── hipMemcpy ──► host ── MPI ──► host ── hipMemcpy ──► device
    ```

    If every rank first waits to receive, none ever sends: a **deadlock**.
    `MPI_Sendrecv` does both at once and cannot get stuck that way. This passes
    one `double` leftwards along the whole chain:

    ```cpp
    MPI_Sendrecv(&out, 1, MPI_DOUBLE, left, 0,     // send to the left
                 &in, 1, MPI_DOUBLE, right, 0,     // receive from the right
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    ```

    The ranks at the ends name `MPI_PROC_NULL` as their missing neighbour.
    Sending to it does nothing, and receiving from it leaves `in` as it was.
  ]],
  exercise {
    id = "heat_mpi",
    task = [[
      `main.cpp` deals the rod out to the ranks and collects it again. In
      `heat.cpp` the kernel and the loop over the steps are written. Write
      `exchange_halos`, and copy no more than the edge cells in it.

      The check runs the program with `mpirun` on 1 to 4 ranks, each with a
      simulated GPU of its own.
    ]],
    project = { open = "heat.cpp", program = "heat", ranks = "ranks", given = { "main.cpp", "heat.h" } },
    needs = {
      { program = "mpirun", install = "the package openmpi-bin" },
      { program = "mpicxx", install = "the package libopenmpi-dev" },
    },
    entry = "void heat(int ranks, int n, int steps, double r, double *u)",
    sizes = { { 2, 8, 1 }, { 3, 301, 7 }, { 1, 65, 3 }, large { 4, 5003, 12 } },
    case = function(size, random)
      local ranks, n, steps, r = size[1], size[2], size[3], random:double(0.2, 0.45)
      local start = random:doubles(n, 0, 100)
      local u = start
      for _ = 1, steps do
        local old = u
        u = old:map(function(v, i)
          return v + r * ((i > 0 and old[i - 1] or 0) - 2 * v + (i < n - 1 and old[i + 1] or 0))
        end)
      end
      return { ranks = ranks, n = n, steps = steps, r = r, u = start },
        { u = expect { u, columns = n, picture = true } }
    end,
    rules = {
      budget {
        "Times that the rod's bytes cross between host and device",
        measure = function(run, input) return (run:copied("h2d") + run:copied("d2h")) / (8 * input.n) end,
        at_most = 3,
        advice = "Once in and once out is enough. In each step, copy only the edge cells.",
      },
    },
    hints = {
      "Your own cells are `d_u[1]` to `d_u[count]`. Which two do the neighbours need, and where do theirs belong?",
      "Copy two doubles out, call `MPI_Sendrecv` twice (leftwards, then rightwards), and copy two doubles in.",
      "Start the two values to be received at 0. At the ends of the rod nothing arrives, and 0 is what belongs there.",
      "Send `d_u[1]` to `left` while receiving `d_u[count + 1]` from `right`. Then send `d_u[count]` to `right` "
        .. "while receiving `d_u[0]` from `left`. Each goes through a host variable.",
    },
    explanation = [[
      After the exchange, each rank holds exactly the values that one big rod
      would have around its cells, so the kernel needs no special cases and the
      result does not depend on the number of ranks. The first `hipMemcpy` also
      waits for the last step's kernel, so what is sent is never stale.
    ]],
    right = { "nonblocking" },
    wrong = {
      halos_swapped = {
        "wrong-result",
        edit { "hipMemcpy(d_u, &from_left", "hipMemcpy(d_u, &from_right" },
        edit { "count + 1, &from_right", "count + 1, &from_left" },
      },
      device_pointer_sent = { "device-pointer-on-host", edit { "MPI_Sendrecv(&first,", "MPI_Sendrecv(d_u + 1," } },
      whole_piece_copied = {
        "rule",
        edit {
          "hipMemcpy(&first, d_u + 1, cell, hipMemcpyDeviceToHost);",
          [[double *all = new double[count];
            hipMemcpy(all, d_u + 1, count * cell, hipMemcpyDeviceToHost);
            first = all[0];
            delete[] all;]],
        },
      },
    },
  },
  page [[
    The same pattern runs the largest simulations there are; in two or three
    dimensions the halo is a row or a face. Two refinements are common. An MPI
    library that is built *GPU-aware* accepts device pointers, which saves the
    copies. And with a second stream, the inner cells are updated while the
    halo is still on its way.
  ]],
  glossary = {
    MPI = "The Message Passing Interface: a library for programs made of many processes, often on many nodes.",
    rank = "One of the processes of an MPI program, numbered from 0.",
  },
}
