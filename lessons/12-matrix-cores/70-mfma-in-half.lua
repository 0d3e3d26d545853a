-- A measure: one of the run's counts, scaled, for each multiply-add that the product needs.
local function per_multiply_add(count, scale)
  return function(run, input)
    return scale * run:total(count) / (input.rows * input.inner * input.cols), run.launches[1]
  end
end

-- The bits of the half that is worth count / 256.
local function bits_of(count)
  local fraction, exponent = math.abs(count), 17
  while fraction > 0 and fraction < 1024 do
    fraction, exponent = 2 * fraction, exponent - 1
  end
  return count == 0 and 0 or (count < 0 and 0x8000 or 0) + (exponent << 10) + fraction - 1024
end

return lesson {
  title = "Matrix cores in half",
  reference = {
    { "__builtin_amdgcn_mfma_f32_16x16x16f16(a, b, sums, 0, 0, 0)", "The same for 16 x 16 halves, summed in float." },
  },
  page [[
    With halves, a matrix core does four times as much in the same 32 cycles. `A`
    and `B` are now both 16 x 16, so each lane brings four halves of each. The sums
    are still floats: this is mixed precision, built into the hardware.

    ```cpp
    using floats4 = float __attribute__((ext_vector_type(4)));
    using halves4 = _Float16 __attribute__((ext_vector_type(4)));

    halves4 from_a = {0, 0, 0, 0}, from_b = {0, 0, 0, 0};
    sums = __builtin_amdgcn_mfma_f32_16x16x16f16(from_a, from_b, sums,
                                                 0, 0, 0);
    ```

    `_Float16` is the compiler's own name for a half, with the same bits as `__half`.
    Again `line = lane % 16` and `group = lane / 16`. For `r` from 0 to 3:

    | A lane's | Is |
    | --- | --- |
    | `from_a[r]` | `A[line][4 * group + r]` |
    | `from_b[r]` | `B[4 * group + r][line]` |
    | `sums[r]` | Row `4 * group + r` and column `line`, as before |

    A lane's halves of `A` are neighbours in a row, but those of `B` run down a
    column. So it pays to store `b` *transposed*, as `bt`, with a row for each column.
    Neural networks often keep their weights that way. Both then take one
    load of 8 bytes. It starts at column `k` of a row, and is aligned if
    `inner` and `k` are multiples of 4:

    ```cpp
    *reinterpret_cast<const halves4 *>(matrix + row * inner + k)
    ```
  ]],
  page [[
    A faster core is hungrier still. So give each wavefront a *patch* of 2 x 2
    pieces, which is 32 x 32 elements of `c`. It loads two pieces of `a` and two of
    `bt`, and uses each twice:

    ```text
                        from_b[0]       from_b[1]
                        rows of bt:     rows of bt:
                        left + line     left + 16 + line
                      ┌───────────────┬───────────────┐
    from_a[0]         │  sums[0][0]   │  sums[0][1]   │     4 loads
    top + line        │               │               │     4 MFMAs
                      ├───────────────┼───────────────┤
    from_a[1]         │  sums[1][0]   │  sums[1][1]   │
    top + 16 + line   │               │               │
                      └───────────────┴───────────────┘
    ```

    `base` now moves in steps of 16, and a lane's four halves start at
    `k = base + 4 * group`. Each `sums[i][j]` is a `floats4`, whose piece starts at
    row `top + 16 * i` and column `left + 16 * j`.
  ]],
  question(function(random)
    local side, steps = random:pick { 3, 5 }, random:int(5, 12)
    return {
      ask = ("A wavefront keeps %d x %d pieces, and `inner` is %d. How many MFMA instructions does it run?"):format(
        side, side, 16 * steps),
      answer = side * side * steps,
      wrong = {
        [2 * side * steps] = "That is the number of its loads. Every piece of `a` meets every piece of `bt`.",
        [4 * side * side * steps] = "In half, one instruction covers 16 values of `k`.",
      },
      explanation = ("It needs only %d loads for them."):format(2 * side * steps),
    }
  end),
  exercise {
    id = "mfma_half_product",
    title = "Halves in, floats out",
    task = [[
      Compute `c = a b` on the matrix cores, from halves and with sums in float.
      `a` is `rows` x `inner`. `bt` is `b` transposed, `cols` x `inner`. Both hold
      the bits of halves. `inner` is a multiple of 4, but not always of 16.

      A patch of 2 x 2 pieces for each wavefront keeps all the budgets.
    ]],
    entry = "void mfma_half_product(const uint16_t *a, const uint16_t *bt, float *c, int rows, int inner, int cols)",
    sizes = { { 32, 16, 32 }, { 19, 20, 37 }, { 1, 4, 1 }, { 67, 44, 3 }, { 509, 96, 829 } },
    timed = true,
    amd_only = true,
    case = function(size, random)
      local rows, inner, cols = size[1], size[2], size[3]
      local a, bt = random:ints(rows * inner, -255, 255), random:ints(cols * inner, -255, 255)
      local function values(counts) return counts:map(function(v) return v / 256 end, "double") end
      local x, y = values(a), values(bt):transposed(inner)
      return {
        a = matrix(a:map(bits_of, "uint16"), inner), bt = matrix(bt:map(bits_of, "uint16"), inner),
        rows = rows, inner = inner, cols = cols,
      }, { c = expect { x:times(y, inner), terms = x:abs():times(y:abs(), inner), columns = cols } }
    end,
    rules = {
      budget {
        "Multiply-adds on the matrix cores, for each that is needed",
        measure = per_multiply_add("matrix_flops", 1 / 2),
        at_least = 0.75,
        advice = "Compute the tiles of `c` with the MFMA builtin.",
      },
      budget {
        "Other multiply-adds, for each that is needed",
        measure = function(run, input)
          local others = run:total("flops32", "flops64") - run:total("matrix_flops")
          return others / (2 * input.rows * input.inner * input.cols), run.launches[1]
        end,
        at_most = 0.25,
        advice = "Let the matrix cores do the adding too: pass the sums from each call to the next.",
      },
      budget {
        "Cycles of the matrix cores for 1024 multiply-adds",
        measure = per_multiply_add("matrix_cycles", 1024),
        at_most = 16,
        advice = "The instruction for floats takes 32 cycles for these. That for halves takes 8.",
      },
      budget {
        "Bytes read from global memory for each multiply-add",
        measure = per_multiply_add("load_bytes", 1),
        at_most = 0.18,
        advice = "Keep the inputs as halves, and use each piece that you load for at least two instructions.",
      },
      many_blocks(4),
      checks_calls(),
    },
    hints = {
      "Get one piece for each wavefront right first. What changes from your product in float?",
      "Write a function that returns the `halves4` at `(row, k)` of a matrix, or zeros if `row` or `k` is outside. It "
        .. "serves for both `a` and `bt`.",
      "Load `from_a[i]` from row `top + 16 * i + line`, and `from_b[j]` from row `left + 16 * j + line`, both at "
        .. "`base + 4 * group`. `sums[i][j][r]` goes to row `top + 16 * i + 4 * group + r` and column "
        .. "`left + 16 * j + line`.",
    },
    explanation = [[
      Halves save half of the bytes, and the patch half again. A lane gets four values
      with each load, and an instruction does 4096 multiply-adds. The inputs have
      only 3 digits, but the sums keep 7.
    ]],
    right = { "larger_shape" },
    wrong = {
      one_piece = {
        "rule", edit { "PATCH = 2", "PATCH = 1" },
        ask = "How many instructions use each piece that a wavefront loads?",
      },
      widened_to_float = {
        "rule",
        edit { "sums[i][j] = __builtin_amdgcn_mfma_f32_16x16x16f16(from_a[i], from_b[j],",
          "for (int r = 0; r < 4; r++) sums[i][j] = __builtin_amdgcn_mfma_f32_16x16x4f32(from_a[i][r], from_b[j][r]," },
        ask = "Which type of input does the name of your builtin end with?",
      },
      same_piece_of_b = {
        "wrong-result", edit { "from_b[j],", "from_b[i]," },
        ask = "Which piece of `a` and which of `bt` meet in `sums[0][1]`?",
      },
      steps_of_four = {
        "wrong-result", edit { "base += 16", "base += 4" },
        ask = "How many values of `k` does one instruction cover now?",
      },
    },
  },
  page [[
    There are MFMA instructions for bfloat16, for doubles and for 8-bit integers
    too, and for tiles of 4 x 4 and 32 x 32. AMD's Matrix Instruction Calculator
    prints the layout of each.

    One trap: on the MI210, those for halves and bfloat16 take subnormal inputs as
    zero. If your halves may be smaller than 0.00006, scale them up first.
  ]],
}
