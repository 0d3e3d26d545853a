local SALES = { { 7, 5 }, { 2, 1 }, { 2, 4 }, { 9, 3 }, { 7, 2 }, { 2, 6 }, { 9, 8 }, { 7, 1 } }

local function draw_runs(values)
  local sales = table.move(SALES, 1, values.sales, 1, {})
  if values.sorted == 1 then
    sales = {}
    for _, key in ipairs { 2, 7, 9 } do
      for i = 1, values.sales do
        sales[#sales + 1] = SALES[i][1] == key and SALES[i] or nil
      end
    end
  end
  local lines, sum = { "keys        ", "values      ", "", "keys out    ", "sums out    " }, 0
  for i, sale in ipairs(sales) do
    local last = i == #sales or sales[i + 1][1] ~= sale[1]
    local gap = last and " │" or "  "
    sum = sum + sale[2]
    lines[1] = lines[1] .. ("%3d"):format(sale[1]) .. gap
    lines[2] = lines[2] .. ("%3d"):format(sale[2]) .. gap
    lines[4] = lines[4] .. (last and ("%3d"):format(sale[1]) or "   ") .. gap
    lines[5] = lines[5] .. (last and ("%3d"):format(sum) or "   ") .. gap
    sum = last and 0 or sum
  end
  return lines
end

return lesson {
  title = "Whole algorithms with rocThrust",
  page [[
    Before you write a kernel, ask whether the job is a few standard steps in a row.
    **rocThrust** has those steps ready, in the style of C++'s own library. It is
    all headers, so there is nothing to link.

    A `device_vector` owns device memory, and frees it when it goes out of scope. An
    **iterator** is a position in it, and works like a pointer. Algorithms take a
    range, from `begin()` up to but not including `end()`.

    ```cpp
    thrust::device_vector<int> a(host, host + n);   // allocates, copies in
    thrust::device_vector<int> b(n);                // n zeros
    thrust::sort(a.begin(), a.end());               // launches kernels
    thrust::copy(a.begin(), a.end(), host);         // copies out
    ```

    The iterators' type decides **where** an algorithm runs:

    ```text
    a.begin(), of a device_vector      ──► on the GPU
    a plain pointer                    ──► on the host, whatever it points at
    thrust::device, then pointers      ──► on the GPU: for hipMalloc's memory
    ```

    `thrust::device` goes first among the arguments, and is in `execution_policy.h`.

    There are no results to check, since Thrust throws a C++ exception when a call
    fails. Beware of `a[i]` on the host. It works, by a copy of that one element.
  ]],
  page [[
    | Algorithm | Header in `thrust/` | Does |
    | --- | --- | --- |
    | `transform` | `transform.h` | applies a function to each element |
    | `reduce`, `reduce_by_key` | `reduce.h` | sums all, or each run of equal keys |
    | `inclusive_scan` | `scan.h` | running sums |
    | `copy`, `copy_if` | `copy.h` | copies all, or compacts |
    | `sort`, `sort_by_key` | `sort.h` | sorts, or sorts keys and moves values along |

    The `_by_key` forms work on two arrays side by side. Only the first range needs
    its end, since the others are as long.

    ```cpp
    thrust::sort_by_key(keys.begin(), keys.end(), values.begin());

    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(),
                                      values.begin(),
                                      keys_out.begin(), sums_out.begin());
    ```

    `reduce_by_key` writes one key and one sum for each **run** of equal keys that
    stand next to each other. It never grows a vector, so make the outputs big enough
    for the worst case. `ends.first` and `ends.second` say where the two outputs end,
    and `ends.first - keys_out.begin()` is the number of runs.
  ]],
  figure {
    caption = "`reduce_by_key` on some sales. How many sums does key 7 get before sorting, and after?",
    knobs = { { "sorted", 0, from = 0, to = 1 }, { "sales", 8, from = 1, to = 8 } },
    draw = draw_runs,
  },
  question(function(random)
    local keys, runs = { 1, 2, 3, 1 }, 4
    for i = 5, 9 do
      keys[i] = random:int(1, 3)
      runs = runs + (keys[i] ~= keys[i - 1] and 1 or 0)
    end
    return {
      ask = ("How many sums does `reduce_by_key` write for the keys `%s`?"):format(table.concat(keys, " ")),
      answer = runs,
      wrong = { [3] = "That is the number of different keys. Only neighbours are put together." },
      explanation = "A new run starts wherever a key differs from the one before.",
    }
  end),
  exercise {
    id = "customer_totals",
    title = "A total for each customer",
    task = [[
      Sale `i` is `amount[i]`, to `customer[i]`. The sales are in no order, and the
      customers' numbers go up to a billion, so a histogram will not do.

      Write each customer once into `who`, in rising order, and the sum of their sales
      into `total`. Return how many there are. Let rocThrust do both steps on the GPU,
      and copy whole ranges. Its templates make a check take longer than usual.
    ]],
    entry = "int customer_totals(const int *customer, const int *amount, int n, int *who, int *total)",
    needs = { { header = "thrust/device_vector.h", install = "the package librocthrust-dev" } },
    amd_only = true,
    sizes = { 12, 1, large(20011) },
    case = function(n, random)
      local known = random:ints(n // 4 + 1, 1, 1000000000)
      local customer = array("int", n, function() return known[random:int(0, #known - 1)] end)
      local amount, sums, who, total = random:ints(n, 1, 999), {}, {}, {}
      for i = 0, n - 1 do
        if not sums[customer[i]] then
          who[#who + 1] = customer[i]
        end
        sums[customer[i]] = (sums[customer[i]] or 0) + amount[i]
      end
      table.sort(who)
      for i, name in ipairs(who) do
        total[i] = sums[name]
      end
      return { customer = customer, amount = amount, n = n },
        { who = expect { who, room = n }, total = expect { total, room = n }, returns = #who }
    end,
    rules = {
      budget {
        "Times that the library's kernels read the sales",
        measure = function(run, input)
          local read = 0
          for _, launch in ipairs(run.launches) do
            read = read + (launch.library and launch.counts.load_bytes or 0)
          end
          return read / (8 * input.n)
        end,
        at_least = 2,
        advice = "Sorting reads them at least once, and summing once more. Did a step get plain pointers?",
      },
      budget {
        "Copies",
        measure = function(run) return #run.copies, run.copies[#run.copies] end,
        at_most = 40,
        advice = "Each `v[i]` on the host is a copy. Use `thrust::copy` on a range.",
      },
      checks_calls(),
    },
    hints = {
      "Which algorithm sums by key? What must be true of the keys before it gives one sum for each customer?",
      "You need four device vectors of `n`: two made from the inputs, and two for the results.",
      "`sort_by_key`, then `reduce_by_key`. Copy out with `thrust::copy(d_who.begin(), ends.first, who)`, and "
        .. "likewise the sums. Return `ends.first - d_who.begin()`.",
    },
    explanation = [[
      Sorting brought each customer's sales together, and put the customers in order
      too. Summing the runs then needed no table with a cell for each customer.
      "Sort, then reduce by key" groups anything: words, edges, particles by cell.
    ]],
    right = { "own_buffers" },
    wrong = {
      not_sorted = {
        "wrong-result", edit { "thrust::sort_by_key(keys.begin(), keys.end(), values.begin());", "" },
        ask = "A customer appears more than once in your result. Which sales does `reduce_by_key` put together?",
      },
      sorted_on_the_host = {
        "rule", "not-on-gpu",
        ask = "Look at the iterators that each algorithm is given. Where does each of them run?",
      },
    },
  },
  page [[
    Each algorithm is at least one launch and one pass over memory, and many allocate
    temporary storage. Where that matters, join steps: `transform_reduce` does two in
    one pass. To mix in a kernel of your own, give it
    `thrust::raw_pointer_cast(a.data())`.

    ROCm has more libraries than this course can visit. Look for one before you write:

    | For | Library |
    | --- | --- |
    | dense matrices; random numbers | hipBLAS and hipRAND, in chapter 9 |
    | sparse matrices; factorisations | hipSPARSE; hipSOLVER |
    | layers of neural networks | MIOpen |
    | sums and broadcasts among GPUs | RCCL |
    | calling HIP and its libraries from Fortran | hipfort, in chapter 9's `hipfort_steps` |
  ]],
  glossary = { iterator = "A position in a C++ container, used like a pointer. Two of them give a range." },
  reference = {
    { "thrust::sort_by_key(keys, keys_end, values)", "Sorts the keys, and moves each value with its key." },
    { "thrust::reduce_by_key(keys, keys_end, values, keys_out, sums_out)",
      "Sums each run of equal keys. Returns the ends of both outputs." },
  },
}
