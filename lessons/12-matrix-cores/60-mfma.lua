-- A measure: one of the run's counts, scaled, for each multiply-add that the product needs.
local function per_multiply_add(count, scale)
  return function(run, input)
    return scale * run:total(count) / (input.rows * input.inner * input.cols), run.launches[1]
  end
end

return lesson {
  title = "The matrix instruction",
  glossary = {
    ["matrix core"] = "A part of a compute unit that multiplies small matrices. The MI210 has one for each SIMD.",
    MFMA = "Matrix fused multiply-add: an instruction with which a whole wavefront computes `D = A B + C`.",
  },
  reference = {
    { "__builtin_amdgcn_mfma_f32_16x16x4f32(a, b, sums, 0, 0, 0)", "Adds 16 x 4 times 4 x 16 floats to the sums." },
  },
  page [[
    Beside each SIMD of an MI210 is a **matrix core**. It runs the **MFMA**
    instructions, short for *matrix fused multiply-add*. One of them multiplies
    two small matrices, and adds the product to a third:

    ```text
        sums              A               B
    ┌──────────┐        ┌───┐       ┌──────────┐
    │          │        │16 │   x   │  4 x 16  │     1024 multiply-adds
    │ 16 x 16  │   +=   │ x │       └──────────┘     in 32 cycles
    │          │        │ 4 │
    └──────────┘        └───┘
    ```

    That is twice the rate of plain multiply-adds, and needs only 128 values to be
    read. The compiler does not find it in your loops. You call a *builtin*, a
    function that stands for the instruction:

    ```cpp
    using floats4 = float __attribute__((ext_vector_type(4)));

    floats4 sums = {0, 0, 0, 0};   // indexed like an array: sums[r]
    sums = __builtin_amdgcn_mfma_f32_16x16x4f32(from_a, from_b, sums,
                                                0, 0, 0);
    ```

    The name gives the type of the sums, the three sizes, and the type of the
    inputs. The last three arguments choose ways to copy inputs between lanes.
    Leave them 0.
  ]],
  page [[
    But `from_a` and `from_b` are single floats. Where are the matrices?

    They are spread over the wavefront. `A` has 64 elements, and each lane brings
    one. So it is with `B`. Each lane keeps 4 of the 256 sums. The hardware fixes
    which ones. With `line = lane % 16` and `group = lane / 16`:

    | A lane's | Is |
    | --- | --- |
    | `from_a` | `A[line][group]` |
    | `from_b` | `B[group][line]` |
    | `sums[r]` | Row `4 * group + r` and column `line` of the sums |

    A lane's sums are made mostly from values that *other* lanes brought.
  ]],
  figure {
    caption = "Choose a lane. It brings one element of A and one of B, and keeps four sums.",
    knobs = { { "lane", 18, from = 0, to = 63 } },
    draw = function(values)
      local line, group = values.lane % 16, values.lane // 16
      local function cells(count, marked)
        return marked and ("· "):rep(marked) .. "█ " .. ("· "):rep(count - marked - 1) or ("· "):rep(count)
      end
      local lines = { "A          sums                               B" }
      for row = 0, 15 do
        lines[#lines + 1] = cells(4, row == line and group) .. "   " .. cells(16, row // 4 == group and line)
          .. (row < 4 and "   " .. cells(16, row == group and line):gsub(" ", "") or "")
      end
      lines[#lines + 1] = ("A[%d][%d]    rows %d to %d of column %d, and B[%d][%d]"):format(line, group, 4 * group,
        4 * group + 3, line, group, line)
      return lines
    end,
  },
  question(function(random)
    local group, line, r = random:int(1, 3), random:int(0, 15), random:int(0, 3)
    return {
      ask = ("In which row of the 16 x 16 sums is `sums[%d]` of lane %d?"):format(r, 16 * group + line),
      answer = 4 * group + r,
      wrong = {
        [line] = "`lane % 16` is its column.",
        [group + 4 * r] = "A lane's four sums are in neighbouring rows, from `4 * group` on.",
      },
      explanation = ("Its group is %d, so it keeps rows %d to %d."):format(group, 4 * group, 4 * group + 3),
    }
  end),
  page [[
    For a whole product, launch a block of 64 threads, one wavefront, for each
    16 x 16 tile of `c`. Say that the tile starts at row `top` and column `left`.

    1. Walk along the inner dimension, with `base` in steps of 4. `A` is the piece
       of `a` that starts at `(top, base)`, and `B` the piece of `b` at `(base, left)`.
       Each lane loads its element of both, and all call the builtin.
    2. After the loop, each lane stores its four sums.

    **The instruction reads the registers of all 64 lanes**, even of one that has
    returned or taken another branch. Such a lane brings whatever they last held,
    and that spoils row `line` and column `line` of the sums. So the usual early
    return is a trap: a lane with nothing to store may still have something to bring.
    At the edges, guard the *loads*, and bring 0 for what is outside a matrix. Guard
    the stores too, and let every lane reach the call.
  ]],
  exercise {
    id = "mfma_product",
    title = "Multiply on the matrix cores",
    task = [[
      Compute `c = a b` with MFMA instructions, for matrices of any shape. You may
      load straight from global memory.
    ]],
    entry = "void mfma_product(const float *a, const float *b, float *c, int rows, int inner, int cols)",
    sizes = { { 16, 8, 16 }, { 19, 7, 37 }, { 1, 1, 1 }, { 35, 33, 2 }, { 509, 95, 829 } },
    timed = true,
    amd_only = true,
    case = function(size, random)
      local rows, inner, cols = size[1], size[2], size[3]
      local a, b = random:floats(rows * inner), random:floats(inner * cols)
      return { a = matrix(a, inner), b = matrix(b, cols), rows = rows, inner = inner, cols = cols },
        { c = expect { a:times(b, inner), terms = a:abs():times(b:abs(), inner), columns = cols } }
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
      many_blocks(4),
      checks_calls(),
    },
    hints = {
      "Write down `line` and `group` first. Which element of `a` is `A[line][group]`, if `A` starts at `(top, base)`?",
      "With `k = base + group`, a lane brings `a[(top + line) * inner + k]` and `b[k * cols + left + line]`. Each "
        .. "needs its own guard, and is otherwise 0.",
      "After the loop, `sums[r]` goes to row `top + 4 * group + r` and column `left + line`, if that is inside `c`.",
    },
    explanation = [[
      The instruction is a patch like those that you wrote, but shared by a whole
      wavefront. The hardware hands each value to all the sums that need it, so
      the kernel has no shared memory and no barrier.
    ]],
    right = { "shared_tiles" },
    wrong = {
      plain_loop = {
        "rule",
        edit { "= sums[r];", "= dot(a + row * inner, b + col, inner, cols);" },
        edit { "const int TILE = 16;", [[
          const int TILE = 16;
          __device__ float dot(const float *row, const float *column, int inner, int cols) {
              float sum = 0;
              for (int k = 0; k < inner; k++)
                  sum += row[k] * column[k * cols];
              return sum;
          }]] },
        ask = "Which instructions made the values that you store?",
      },
      rows_interleaved = {
        "wrong-result", edit { "4 * group + r", "group + 4 * r" },
        ask = "Lane 0 keeps four sums of column 0. In which rows are they?",
      },
      spare_lanes_return = {
        "wrong-result", "uninitialized", "inactive-lane",
        edit { "int col = left + line;", "int col = left + line; if (col >= cols) return;" },
        ask = "A lane's column is outside `c`. Which element of `a` do the other lanes still need from it?",
      },
      spare_rows_return = {
        "wrong-result", "uninitialized", "inactive-lane",
        edit { "int col = left + line;", "int col = left + line; if (top + 4 * group >= rows) return;" },
        ask = "A lane's four sums are all below the last row of `c`. Which `k` does it bring for the others?",
      },
      sums_forgotten = {
        "wrong-result", edit { "from_b, sums, 0", "from_b, floats4{0, 0, 0, 0}, 0" },
        ask = "How does the result of one call get into the next?",
      },
    },
  },
  page [[
    The solution's estimated time is *longer* than that of the `float4` kernel. A
    matrix core is of no use while it waits for data, and each lane here fetches
    two floats for every instruction. The earlier steps still apply: shared tiles,
    patches and wide loads. The next lesson brings two of them back.

    The builtins and their layouts belong to AMD's CDNA GPUs, such as the MI210.
    This code does not build for an NVIDIA GPU or a Radeon.
  ]],
}
