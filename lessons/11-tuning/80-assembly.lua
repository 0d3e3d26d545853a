return lesson {
  title = "Reading the assembly",
  page [=[
    Was that load wide? Did that loop unroll? The **assembly**, the list of
    instructions that the compiler made, settles such questions. You need no GPU
    to see it, and you need not be able to write it.

    ```sh
    hipcc --offload-arch=gfx90a -O2 --cuda-device-only -S mine.cpp -o mine.s
    ```

    Some versions of hipcc warn here of unused linker inputs, which is harmless.
    Search `mine.s` for your kernel's name. Here is what clang 15 makes of
    `if (i < n) x[i] *= 2;`, a little shortened, with our comments:

    ```text
    s_load_dword s0, s[4:5], 0x8        ; fetch the argument n
    v_lshl_add_u32 v0, s6, 8, v0        ; i = block * 256 + thread
    s_waitcnt lgkmcnt(0)                ; wait for n
    v_cmp_gt_i32_e32 vcc, s0, v0        ; n > i, in each lane
    s_and_saveexec_b64 s[0:1], vcc      ; switch the other lanes off
    s_cbranch_execz .LBB0_2             ; none left? jump to the end
    ...                                 ; the address of x[i]
    global_load_dword v2, v[0:1], off   ; load 4 bytes for each lane
    s_waitcnt vmcnt(0)                  ; wait for that load
    v_add_f32_e32 v2, v2, v2            ; double it
    global_store_dword v[0:1], v2, off
    ```

    `v_` instructions and the registers `v0`, `v1`, ... are **vector**: each lane
    has its own value. `s_` and `s0`, `s1`, ... are **scalar**: one value for the
    whole wavefront. In arithmetic, the first operand gets the result.
  ]=],
  page [[
    Do not read it all. Find the inner loop, which runs from a label marked
    `Inner Loop Header` to the branch back to that label. Then look for these:

    | You see | It means |
    | --- | --- |
    | `global_load_dwordx4` | A wide load, of 16 bytes |
    | `s_waitcnt vmcnt(0)` after every load | One load in flight at a time |
    | `ds_read`, `ds_write` | Shared memory |
    | `_f64` in a kernel of floats | A stray double |
    | `v_div_scale` ... `v_div_fixup` | A division of floats |
    | `v_mul_hi_u32`, `v_mul_lo_u32`, then compares | An integer `/` or `%` |

    Comments below the kernel give `NumVgprs`, `ScratchSize` and `Occupancy`.

    The GPU has no single instruction that divides. With clang 15, one `/` of
    floats is 11 instructions, and one `%` by an `int` variable about 14. So keep
    them out of inner loops:

    ```text
    in every turn             cheaper
    sum += term / d           add the terms, and divide once after the loop
    at = (start + k) % n      step `at` by 1, and go back to 0 at n
    ```

    The compiler will not move that float division for you, because the rounding
    would change.
  ]],
  choice {
    ask = [[
      An inner loop of a kernel of floats has these lines. What would you look for in the source?

      ```text
      v_cvt_f64_f32_e32 v[4:5], v3
      v_mul_f64 v[4:5], v[4:5], s[2:3]
      v_cvt_f32_f64_e32 v3, v[4:5]
      ```
    ]],
    answer = "A constant such as `0.1`, with no `f`",
    wrong = {
      ["A division"] = "That would show as `v_div_scale` and `v_div_fixup`.",
      ["An array that went to scratch"] = "None of these instructions touches memory.",
    },
    explanation = "The float is widened into two registers, multiplied as a double, and narrowed again.",
  },
  exercise {
    id = "ring_mean",
    title = "Find the bugs: one line, many instructions",
    task = [[
      The kernel's loop is one short line, which should cost a load and a
      multiply-add. It comes to about 30 vector instructions. Make the assembly,
      find the two causes, and remove both. `taps` may be larger than `n`. The
      budget counts each vector instruction once for each active lane.
    ]],
    entry = "void ring_mean(const float *x, const float *weight, float *out, int n, int taps)",
    sizes = { { 300, 7 }, { 1, 1 }, { 5, 23 }, { 9001, 61 } },
    timed = true,
    case = function(size, random)
      local n, taps = size[1], size[2]
      local x, weight = random:floats(n), random:floats(taps, 0.1, 0.9)
      local unrolled, total = array("float", n + taps, function(i) return x[i % n] end), weight:sum()
      return { x = x, weight = weight, n = n, taps = taps },
        { out = expect { x:map(function(_, i) return unrolled:slice(i, taps):dot(weight) / total end), terms = 1 } }
    end,
    rules = {
      budget {
        "Vector instructions for each term",
        measure = function(run, input) return run:total("active_lanes") / (input.n * input.taps), run.launches[1] end,
        at_most = 16.5,
        advice = "Look in the inner loop for `v_div_scale` and for `v_mul_hi_u32`.",
      },
      many_blocks(4),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "In the inner loop, which instructions come before the load, and which after it? Match them with the table.",
      "Those before it are the `%`, and those after it the `/`. Neither has to be done in every turn.",
      "Start with `int at = i;`. After each term, add 1 to `at`, and set it to 0 if it has reached `n`. Divide "
        .. "`sum` by `total` when you store it.",
    },
    explanation = [[
      The remainder became an addition, a compare and a select. The division now
      happens once for each thread. Two characters of the source had made most of
      the loop, and only the assembly showed which two.
    ]],
    right = {
      subtracts_n = {
        edit { "sum += weight[k] * x[at];", "sum += weight[k] * x[at++];" },
        edit { "at = at + 1 == n ? 0 : at + 1;", "if (at >= n) at -= n;" },
        edit { "sum / total", "sum * (1 / total)" },
      },
    },
    wrong = {
      remainder_kept = { "rule", edit { "x[at]", "x[(i + k) % n]" },
        ask = "The float division has gone. What are the instructions before the load working out?" },
      division_kept = { "rule", edit { "x[at];", "x[at] / total;" }, edit { "sum / total", "sum" },
        ask = "The index is cheap now. What follows the load in each turn?" },
      wraps_once = { "out-of-bounds", edit { "x[at]", "x[i + k < n ? i + k : i + k - n]" },
        ask = "With 5 values and 23 taps, how often does a thread go round the ring?" },
    },
  },
  page [[
    Each limit that the profile names now has something to try:

    | The profile says | Try |
    | --- | --- |
    | Few units in use | Split the work into more blocks |
    | Latency | More wavefronts, or more loads in flight |
    | Memory bandwidth | Coalesce; order the blocks for the L2; smaller types |
    | L1 look-ups or L2 bandwidth | Coalesce; reuse values in registers; `__restrict__` |
    | Some bytes of scratch | Constant counts, unrolling, launch bounds |
    | Arithmetic | Intrinsics; no divisions or stray doubles in the loop |

    Stop when the kernel moves only the bytes that it must, at close to the
    memory's speed, or when it is no longer where your program spends its time.
  ]],
  glossary = { assembly = "A program's machine instructions, written as text. `hipcc -S` makes it." },
  reference = { { "hipcc --cuda-device-only -S mine.cpp", "Writes the kernels' assembly. Add `-O2`." } },
}
