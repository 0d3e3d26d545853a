return lesson {
  title = "CUB to rocPRIM",
  page [[
    You wrote a reduction and a scan in chapter 5. Production code takes them,
    with sorting and compaction, from a library: CUB on NVIDIA, **rocPRIM** on AMD.
    Both are C++ templates in headers, so there is nothing to link.

    ```text
    Thrust ► rocThrust      containers and algorithms ──┐
    CUB    ► hipCUB         CUB's own interface ────────┼──► rocPRIM
    ```

    hipify turns `cub::` into `hipcub::`, and where hipCUB is installed, that is
    the whole port and runs on both makers' GPUs. Here you go straight to rocPRIM,
    which is for AMD only, and whose arguments come in **another order**:

    ```cpp
    #include <rocprim/rocprim.hpp>

    cub::DeviceScan::InclusiveScan(scratch, bytes, in, out, op, n);
    rocprim::inclusive_scan(scratch, bytes, in, out, n, op);

    cub::DeviceReduce::Reduce(scratch, bytes, in, out, n, op, initial);
    rocprim::reduce(scratch, bytes, in, out, initial, n, op);
    ```

    `op` is an object that combines two values. Left out, it is addition. `in` and
    `out` are device pointers, even when `out` is a single number.
  ]],
  page [[
    Neither library allocates memory. You call each routine **twice**:

    ```cpp
    size_t bytes;
    rocprim::reduce(nullptr, bytes, ...);      // only sets bytes
    hipMalloc(&d_scratch, bytes);
    rocprim::reduce(d_scratch, bytes, ...);    // does the work
    ```

    That looks clumsy, but lets one scratch buffer serve a million calls.
  ]],
  choice {
    ask = "A port keeps CUB's order: `rocprim::reduce(scratch, bytes, in, out, n, 0, op)`. What happens?",
    answer = "It compiles, and reduces no elements",
    wrong = {
      ["It does not compile"] = "Both are integers, so the compiler cannot tell them apart.",
      ["It works: the order does not matter"] = "rocPRIM takes `n` for the initial value, and 0 for the count.",
    },
  },
  exercise {
    id = "port_primitives",
    title = "Port a scan and a reduction",
    task = [[
      `worst_fall` finds the running peak of a price with a scan, subtracts, and
      takes the largest difference with a reduction. Port it to rocPRIM. The
      library's templates take a few seconds more to compile.
    ]],
    entry = "int worst_fall(const int *price, int n)",
    needs = { { header = "rocprim/rocprim.hpp", install = "the package librocprim-dev" } },
    headers = "port_primitives/headers",
    amd_only = true,
    sizes = { 300, 1, 40009 },
    case = function(n, random)
      local price = random:ints(n, -50, 51):running_sum():map(function(v) return v + 20000 end, "int")
      local peak, worst = price[0], 0
      for i = 0, n - 1 do
        peak = math.max(peak, price[i])
        worst = math.max(worst, peak - price[i])
      end
      return { price = price, n = n }, { returns = worst }
    end,
    rules = {
      rule {
        "The library's kernels do the scan and the reduction.",
        check = function(run, input)
          local read = 0
          for _, launch in ipairs(run.launches) do
            read = read + (launch.library and launch.counts.load_bytes or 0)
          end
          return read >= 2 * 4 * input.n, "They did not go through the prices twice."
        end,
      },
    },
    template_fails = "compile-error",
    hints = {
      "Lay each CUB call beside its rocPRIM twin on the first page. Which arguments change places?",
      "There are four calls: two that ask for a size, and two that work. Each pair must agree.",
      "The scan ends in `n, Larger()`, and the reduction in `0, n, Larger()`.",
    },
    explanation = [[
      A scan need not add. Any operation will do for which the grouping does not
      matter, and with "the larger of two" it gives the peak so far. A loop in which
      each turn seemed to need the one before became three parallel steps.
    ]],
    right = {
      transform_from_the_library = {
        edit { "subtract<<<(n + 255) / 256, 256>>>(d_peak, d_price, d_fall, n);",
          "rocprim::transform(d_peak, d_price, d_fall, n, rocprim::minus<int>());" },
      },
    },
    wrong = {
      count_and_initial_swapped = {
        "wrong-result",
        edit { "d_scratch, reduce_bytes, d_fall, d_worst, 0, n", "d_scratch, reduce_bytes, d_fall, d_worst, n, 0" },
        ask = "rocPRIM takes the count and the initial value in another order than CUB does. Which comes first?",
      },
      only_asked_for_the_size = {
        "uninitialized",
        edit { "inclusive_scan(d_scratch,", "inclusive_scan(nullptr," },
      },
    },
  },
  page [[
    rocPRIM also has these routines for one block and for one wavefront, to call
    inside your own kernels. They are a good replacement for a CUDA author's
    hand-written shuffles, and the 32s that hide in them.
  ]],
  glossary = { rocPRIM = "AMD's library of parallel building blocks: reductions, scans, sorts and more." },
}
