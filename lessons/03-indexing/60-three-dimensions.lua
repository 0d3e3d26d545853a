return lesson {
  title = "Volumes",
  page [[
    A scan of a head, or the air in a weather model, is a stack of images. Its
    cells are **voxels**, stored plane after plane and row after row:

    ```text
          ┌─────────────┐ z = 2        one step in     moves by
       ┌─────────────┐  │                   x          1
    ┌─────────────┐  │──┘                   y          nx
    │ 0  1  2  3  │──┘ z = 1                z          nx * ny
    │ 4  5  6  7  │
    └─────────────┘ z = 0
    ```

    ```cpp
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    ...
    volume[(z * ny + y) * nx + x]
    ```

    Read it from the inside: `z * ny + y` counts the rows that come before, and
    each has `nx` elements. `nz` is only needed in the grid and the guard.

    Blocks grow quickly in three dimensions. 16 by 16 by 16 is 4096 threads,
    and is refused; 8 by 8 by 4 is 256. For portable code, also keep the grid's
    `y` and `z` to 65535 blocks, which is NVIDIA's limit.
  ]],
  question(function(random)
    local nx, ny, x, y, z = 10, random:int(5, 8), random:int(1, 9), random:int(1, 4), random:int(2, 3)
    return {
      ask = ("A volume has `nx` = %d, `ny` = %d and `nz` = 4. At which index is x = %d, y = %d, z = %d?")
        :format(nx, ny, x, y, z),
      answer = (z * ny + y) * nx + x,
      wrong = { [(z * 4 + y) * nx + x] = "A plane has `ny` rows. The number of planes does not matter." },
      explanation = ("%d planes of %d come first, then %d rows of %d."):format(z, nx * ny, y, nx),
    }
  end),
  exercise {
    id = "shrink_volume",
    title = "Halve a volume",
    task = [[
      `coarse` has `nx` by `ny` by `nz` voxels, and `fine` twice as many along
      each side. Set each coarse voxel to the mean of the eight fine ones that
      it covers: those at `2 * x` and `2 * x + 1`, and likewise in `y` and `z`.

      The kernel and the host's side are both yours.
    ]],
    entry = "void shrink_volume(const float *fine, float *coarse, int nx, int ny, int nz)",
    sizes = { { 5, 3, 2 }, { 1, 1, 1 }, { 3, 9, 18 }, { 2, 19, 3 }, large { 41, 35, 23 } },
    case = function(size, random)
      local nx, ny, nz = size[1], size[2], size[3]
      local fine = random:floats(8 * nx * ny * nz, 0, 1)
      local coarse = array("float", nx * ny * nz, function(i)
        local x, y, z, sum = i % nx, i // nx % ny, i // (nx * ny), 0
        for corner = 0, 7 do
          sum = sum + fine[((2 * z + corner // 4) * 2 * ny + 2 * y + corner // 2 % 2) * 2 * nx + 2 * x + corner % 2]
        end
        return sum / 8
      end)
      return { fine = fine, nx = nx, ny = ny, nz = nz }, { coarse = coarse }
    end,
    rules = { many_blocks(2) },
    hints = {
      "Which of the two volumes gets a thread for each voxel? How many times larger is the other?",
      "The volumes have different sides, so each needs its own flat index: `fine` has rows of `2 * nx` and planes of "
        .. "`2 * ny` rows. A small `__device__` function that takes the sides saves writing it twice.",
      "Loop `dz`, `dy` and `dx` over 0 and 1, and add up `fine[((2 * z + dz) * 2 * ny + 2 * y + dy) * 2 * nx + 2 * x "
        .. "+ dx]`. Launch blocks of `dim3(8, 8, 4)`, rounding up on all three sides.",
    },
    explanation = [[
      The threads stand for the output, so the grid and the guard use the coarse
      sides. The one function `at` flattens both volumes, and is given the sides
      of whichever it is indexing. Multigrid solvers make this very step.
    ]],
    right = {
      plane_for_each_block = {
        edit { "blockIdx.z * blockDim.z + threadIdx.z", "blockIdx.z" },
        edit { "block(8, 8, 4)", "block(8, 8)" },
        edit { "(nz + 3) / 4", "nz" },
      },
    },
    wrong = {
      cube_of_sixteen = { "invalid-launch", edit { "block(8, 8, 4)", "block(16, 16, 16)" } },
      coarse_sides_for_fine = {
        "wrong-result", edit { "2 * nx, 2 * ny", "nx, ny" },
        ask = "The input is twice as long on each side. Which sides does its index use?",
      },
    },
  },
  page [[
    Three dimensions are all that a launch has, and they are only a
    convenience. With a fourth, or with one very short side, let a thread loop
    over it, or take coordinates out of a flat index with `/` and `%`.
  ]],
  glossary = { voxel = "One cell of a volume, as a pixel is one cell of an image." },
  reference = { { "(z * ny + y) * nx + x", "The flat index of a voxel." } },
}
