local function draw_owners(values)
  local workers, n = values.workers, 32
  local function strip(name, owner, at_step)
    local owners, now = {}, {}
    for i = 0, n - 1 do
      owners[i + 1], now[i + 1] = owner(i), at_step(i) == values.step and "█" or "·"
    end
    return ("%-12s %s"):format(name, table.concat(owners)), ("%-12s %s"):format("", table.concat(now))
  end
  local size = n // workers
  local a, b = strip("chunks", function(i) return i // size end, function(i) return i % size end)
  local c, d = strip("interleaved", function(i) return i % workers end, function(i) return i // workers end)
  return { a, b, "", c, d, "", "digits: whose element it is   █ touched at this step" }
end

return lesson {
  title = "From CPU threads to a kernel",
  page [[
    Code that is already parallel on the CPU looks like an easy port. In C++,
    `std::thread(f, arguments...)` starts `f` on another core, and `join` waits
    for it. The usual plan gives each core one unbroken chunk:

    ```cpp
    for (int t = 0; t < cores; t++) {
        long first = (long)n * t / cores, last = (long)n * (t + 1) / cores;
        workers.push_back(std::thread(work, x + first, last - first));
    }
    for (std::thread &worker : workers)
        worker.join();
    ```

    Both of its choices are right for a CPU, and wrong for a GPU.

    | | CPU | GPU |
    | --- | --- | --- |
    | Starting a thread | is costly, so one for each core | is nearly free, so one for each element |
    | Neighbouring threads | keep apart, each in its own cache lines | keep together, so that accesses coalesce |

    Keep the **body** of the worker's loop, and throw the chunks away. The
    launch replaces the loop that starts the threads, and the copy back, which
    waits, replaces `join`.
  ]],
  figure {
    caption = "The lanes of a wavefront take each step together. Which layout lets them share one memory access?",
    knobs = { { "workers", 4, values = { 2, 4, 8 } }, { "step", 0, from = 0, to = 3 } },
    draw = draw_owners,
  },
  question(function(random)
    local size = 100 * random:int(2, 9)
    return {
      ask = ("Each GPU thread walks through its own chunk of %d doubles. How many bytes apart are the "
        .. "addresses that two neighbouring lanes read at the same moment?"):format(size),
      answer = 8 * size,
      wrong = { [8] = "That is one lane's next step. Its neighbour is a whole chunk away.", [size] = "In bytes." },
      explanation = "Every lane needs a memory segment of its own, and uses 8 bytes of it.",
    }
  end),
  exercise {
    id = "loans",
    title = "Loans, from std::thread to HIP",
    task = [[
      `repay` follows `n` loans through some months of interest and payments, on
      all the CPU's cores. Move it to the GPU, with thousands of threads, and with
      neighbouring threads on neighbouring loans.
    ]],
    entry = "void repay(double *debt, const double *rate, double payment, int months, int n)",
    sizes = { 1000, 1, 7, 257, 270001 },
    case = function(n, random)
      local debt, rate = random:doubles(n, 5000, 9000), random:doubles(n, 0.001, 0.01)
      local payment, months = random:double(50, 150), random:int(6, 12)
      return { debt = debt, rate = rate, payment = payment, months = months, n = n }, {
        debt = debt:zip(rate, function(owed, r)
          for _ = 1, months do
            owed = owed * (1 + r) - payment
          end
          return owed
        end),
      }
    end,
    rules = {
      budget {
        "Threads that store a result",
        measure = "threads_storing",
        at_least = 4096,
        advice = "The GPU has 6656 lanes. A thread for each CPU core leaves nearly all of them idle.",
      },
      budget {
        "Memory segments touched for every 64 doubles stored",
        measure = function(run)
          local doubles = math.max(run:total("store_bytes") / 8, 1)
          return run:total("store_segments") * 64 / doubles, run.launches[1]
        end,
        at_most = 20,
        advice = "Give neighbouring threads neighbouring loans.",
      },
    },
    template_fails = "not-on-gpu",
    hints = {
      "Of the two loops in `repay_chunk`, whose turns are independent? That one becomes the grid.",
      "The kernel is the body of the loop over `i`, under a guard. Nothing of `first`, `last` or `cores` survives.",
      "`debt` goes to the device and comes back; `rate` only goes. The loop over the months stays in the kernel.",
    },
    explanation = [[
      The GPU version is the shorter one, because the hardware deals out the
      work. Each thread loads two numbers, keeps the debt in a register for all the
      months, and stores once, next to its neighbours.
    ]],
    right = {
      stores_every_month = {
        edit { "owed = debt[i], growth = 1 + rate[i];", "owed = debt[i];" },
        edit { "owed = owed * growth", "debt[i] = owed = owed * (1 + rate[i])" },
      },
      grid_stride = {
        edit { "if (i < n) {", "for (; i < n; i += gridDim.x * blockDim.x) {" },
        edit { "(n + 255) / 256, 256", "104, 128" },
      },
    },
    wrong = {
      chunk_for_each_thread = {
        "rule",
        edit { "if (i < n) {", "int size = (n + 8191) / 8192, last = min(n, (i + 1) * size);\n"
          .. "    for (i *= size; i < last; i++) {" },
        edit { "(n + 255) / 256, 256", "32, 256" },
      },
      as_many_threads_as_cores = {
        "rule", "not-on-gpu",
        edit { "if (i < n) {", "for (; i < n; i += blockDim.x) {" },
        edit { "(n + 255) / 256, 256", "1, 64" },
      },
      pointer_from_the_host = { "host-pointer-on-device", edit { ">>>(d_debt, d_rate,", ">>>(d_debt, rate," } },
    },
  },
  page [[
    Whether this pays depends on the months. The copies cost the same for one
    month as for 360, so with little arithmetic for each byte, the CPU version
    is done before the data has reached the GPU.
  ]],
}
