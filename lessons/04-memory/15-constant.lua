return lesson {
  title = "Constant memory",
  page [[
    Many kernels have a small table that every thread reads and none changes:
    coefficients, weights, settings. It can be declared outside any function:

    ```cpp
    __constant__ float weights[32];
    ```

    Kernels use `weights[k]` with no argument and no `hipMalloc`. The size is
    fixed when you compile; stay within 64 KiB, which is NVIDIA's limit.

    It is constant to kernels only. The host sets it, but not by assignment or
    `hipMemcpy`: on the host the name is only a handle, a **symbol**, and not the
    table's address on the device.

    ```cpp
    hipMemcpyToSymbol(HIP_SYMBOL(weights), values, count * sizeof(float));
    ```

    A parameter with the same name would hide the table, and the copy would then
    fail with `hipErrorInvalidSymbol`. A prefix, as in `c_weights`, avoids that.

    Since the table cannot change during a kernel, a wavefront whose threads
    all want the *same* element can fetch it once, through a cache of its own:

    ```text
    weights[k]    one fetch  ──►  ████████████████  all 64 lanes
    weights[i]    64 addresses, and no better than global memory
    ```
  ]],
  choice {
    ask = "Which data suits constant memory best?",
    answer = "Twenty coefficients, which every thread goes through in the same order",
    wrong = {
      ["A palette, in which each thread looks up its own pixel's colour"] = "It fits, but the lanes ask for different "
        .. "elements, so there is no single fetch to share.",
      ["An input of a million floats that is never changed"] = "It is too large, and each thread wants its own part.",
      ["A counter that every thread adds to"] = "Kernels cannot write to it.",
    },
    explanation = "Small, read-only, and the same element for all at the same moment.",
  },
  exercise {
    id = "constant_peaks",
    title = "A table for every thread",
    task = [[
      A spectrum is a sum of `count` peaks, at most 16. Peak `k` has a centre
      and a height, and adds `height / (1 + d * d)` at a distance `d` from its
      centre. Compute the spectrum at each position `x[i]`.

      Keep the centres and heights in constant memory.
    ]],
    entry = "void spectrum(const float *centres, const float *heights, int count, const float *x, float *y, int n)",
    sizes = { { 300, 5 }, { 1, 1 }, { 65, 16 }, { 20011, 11 } },
    case = function(size, random)
      local n, count = size[1], size[2]
      local centres, heights, x = random:floats(count, -4, 4), random:floats(count, 1, 3), random:floats(n, -5, 5)
      return { centres = centres, heights = heights, count = count, x = x, n = n }, {
        y = x:map(function(position)
          local sum = 0
          for k = 0, count - 1 do
            sum = sum + heights[k] / (1 + (position - centres[k]) ^ 2)
          end
          return sum
        end),
      }
    end,
    rules = {
      rule {
        "The peaks must be read from constant memory.",
        check = function(run)
          if run:total("constant_loads") == 0 then
            return false, "No kernel read any.", run.launches[1]
          end
          return run:traffic(nil, 256) == 0, "A kernel also read a small table that was allocated.", run.launches[1]
        end,
      },
    },
    hints = {
      "The kernel has no parameter for the peaks. Where must they be declared, and how large?",
      "Declare two `__constant__` arrays of `MOST_PEAKS` floats above the kernel. Give them names unlike those of the "
        .. "host's parameters, which would hide them.",
      "`hipMemcpyToSymbol(HIP_SYMBOL(c_centres), centres, count * sizeof(float));`, and the same for the heights. "
        .. "The kernel loops `k` from 0 to `count - 1`.",
    },
    explanation = [[
      The index `k` is the same in every lane, so each centre and height is
      fetched once for a whole wavefront. Only `count` elements are copied: the
      host's arrays are no longer than that, whatever room the table has.
    ]],
    right = { "table_of_structs" },
    wrong = {
      whole_table_copied = { "out-of-bounds", edit { "table_bytes = count *", "table_bytes = MOST_PEAKS *" } },
      heights_not_set = {
        "wrong-result", "uninitialized",
        edit { "hipMemcpyToSymbol(HIP_SYMBOL(c_heights), heights, table_bytes);", "" },
        ask = "There is more than one table in constant memory. Does the host fill each of them?",
      },
      in_global_memory = "rule",
      only_centres_constant = {
        "rule",
        edit { "int count, int n) {", "int count, int n, const float *c_heights) {" },
        edit { "add_peaks<<<", [[float *d_heights;
          hipMalloc(&d_heights, table_bytes);
          hipMemcpy(d_heights, heights, table_bytes, hipMemcpyHostToDevice);
          add_peaks<<<]] },
        edit { "d_y, count, n);", "d_y, count, n, d_heights);\nhipFree(d_heights);" },
      },
    },
  },
  page [[
    A kernel's arguments reach it in the same way, so a few numbers, or a small
    struct passed by value, are just as quick. Constant memory is for tables
    that are larger, or that many launches share. Its writable cousin is a
    `__device__` variable, which is global memory with a name.
  ]],
  glossary = { ["constant memory"] = "Named device memory that the host sets and kernels only read." },
  reference = {
    { "__constant__ float table[N];", "Declares constant memory, outside any function." },
    { "hipMemcpyToSymbol(HIP_SYMBOL(table), from, bytes)", "Sets a `__constant__` or `__device__` variable." },
  },
}
