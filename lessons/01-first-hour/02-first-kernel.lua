return lesson {
  title = "A first kernel",
  teaches = { "compile-error", "not-on-gpu", "rule" },
  page [[
    A HIP program runs in two places. The **host** is the CPU, where `main`
    starts. The **device** is the GPU, which does nothing until the host
    gives it a function to run.

    Such a function is a **kernel**. (The word has nothing to do with the
    Linux kernel.) You mark it `__global__`, and it returns `void`:

    ```cpp
    #include <hip/hip_runtime.h>

    __global__ void wave() {
        int thread = threadIdx.x;
        printf("I am thread %d\n", thread);
    }
    ```

    The host does not call a kernel once. It **launches** it, and says in
    triple angle brackets how many copies are to run:

    ```cpp
    wave<<<2, 3>>>();         // 2 blocks of 3 threads each
    hipDeviceSynchronize();   // wait until they have all finished
    ```

    A launch returns at once, while the GPU is still getting started. If the
    program ended there, the lines might never appear, so the host waits.
  ]],
  page [[
    Each running copy is a **thread**. Threads come in **blocks** of equal
    size, and all the blocks of a launch are its **grid**.

    ```text
                      wave<<<2, 3>>>()
                 ┌─────── the grid ────────┐
                 ┌───┬───┬───┐ ┌───┬───┬───┐
    threadIdx.x  │ 0 │ 1 │ 2 │ │ 0 │ 1 │ 2 │    blockDim.x is 3
                 └───┴───┴───┘ └───┴───┴───┘    gridDim.x is 2
    blockIdx.x         0             1
    ```

    Every thread runs the same code with the same arguments. All that tells
    them apart is two built-in variables: `blockIdx.x`, the number of its
    block, and `threadIdx.x`, its place in that block. Both count from 0.

    Copy them into an `int` before you print them, as `wave` does. In some
    versions of HIP they only *act* like numbers, and `printf` refuses them
    with a message about a "non-scalar arg".

    Some exercises, like the next, have **rules**: conditions on *how* the program
    runs, which it must keep besides giving the right output. They are listed with
    the task, and a check says which were broken.
  ]],
  question(function(random)
    local blocks, threads = random:int(3, 9), random:pick { 16, 32, 64 }
    return {
      ask = ("After `wave<<<%d, %d>>>()`, how many lines say `I am thread 0`?"):format(blocks, threads),
      answer = blocks,
      wrong = {
        [1] = "`threadIdx.x` starts again from 0 in each block.",
        [threads] = "The first number in the brackets counts blocks, and the second the threads in each.",
        [blocks * threads] = "That is all the lines. How many of those threads are number 0?",
      },
      explanation = "Each block has a thread 0 of its own.",
    }
  end),
  exercise {
    id = "hello",
    title = "Hello from every thread",
    task = [[
      Launch `greet`. The parameter `blocks` says on how many blocks, and `threads`
      how many threads each has. Each thread prints one line with its own two
      numbers, exactly like this:

      ```text
      Hello from block 1, thread 2
      ```

      The lines may come in any order. If the compiler complains, read only
      its first message: the others often follow from it.
    ]],
    entry = "void hello(int blocks, int threads)",
    sizes = { { 1, 1 }, { 2, 3 }, { 5, 2 }, { 2, 70 } },
    case = function(size)
      local blocks, threads, lines = size[1], size[2], {}
      for i = 0, blocks * threads - 1 do
        lines[i + 1] = ("Hello from block %d, thread %d"):format(i // threads, i % threads)
      end
      return { blocks = blocks, threads = threads }, { printed = lines }
    end,
    parallel = false,
    rules = {
      rule {
        "Each line must come from a GPU thread of its own.",
        check = function(run, input)
          local ran, lines = run:total("threads"), input.blocks * input.threads
          return ran >= lines, ("There are %d lines, and the GPU ran %d threads."):format(lines, ran), run.launches[1]
        end,
      },
      rule {
        "The host must wait for the kernel before `hello` returns.",
        check = function(run) return #run.launches == 0 or #run.waits > 0, nil, run.launches[1] end,
      },
    },
    hints = {
      "Which two built-in variables tell a thread where it is?",
      "`printf` works in a kernel as in C. Put each number in an `int`, print it with `%d`, and end with `\\n`.",
      "A launch is `name<<<blocks, threads>>>(arguments);` and the next line should wait for it.",
      [[
        In the kernel: `int block = blockIdx.x;`, the same for the thread, and
        `printf("Hello from block %d, thread %d\n", block, thread);`. In `hello`:
        the launch, then `hipDeviceSynchronize();`.
      ]],
    },
    explanation = [[
      There is no loop: the launch made one thread for each line. Nothing says
      which block runs first, so on a GPU the order can change from run to
      run. A right kernel never depends on it.
    ]],
    right = {
      stream_wait = {
        edit { "greet<<<blocks, threads>>>();", "hipLaunchKernelGGL(greet, dim3(blocks), dim3(threads), 0, 0);" },
        edit { "hipDeviceSynchronize();", "hipStreamSynchronize(0);" },
      },
    },
    wrong = {
      swapped = {
        "wrong-result", edit { "<<<blocks, threads>>>", "<<<threads, blocks>>>" },
        ask = "In `<<<a, b>>>`, which of the two numbers counts the blocks?",
      },
      sizes_for_places = {
        "wrong-result", edit { "blockIdx.x", "blockDim.x" },
        ask = "Which built-in variable says how large a block is, and which says what block this is?",
      },
      on_the_host = { "not-on-gpu", "rule" },
    },
  },
  page [[
    You wrote what *one* thread does, and the launch multiplied it. Every
    kernel in this course is written that way.

    The file is a whole program, with a `main` at the bottom. Outside the
    tutor you build and run it like this:

    ```sh
    hipcc --offload-arch=gfx90a hello.cpp -o hello
    hiptutor run ./hello     # on a machine with an MI210: ./hello
    ```

    A check ignores that `main` and calls your function with cases of its own.
  ]],
  glossary = {
    block = "A group of up to 1024 threads that run on one compute unit.",
    device = "The GPU, with its own memory.",
    grid = "All the blocks of one launch.",
    host = "The CPU, with the computer's ordinary memory.",
    kernel = "A `__global__` function: the host launches it, and many threads run it on the device.",
    launch = "Starting a kernel on a grid of threads. It returns without waiting for them.",
    thread = "One running copy of a kernel.",
  },
  reference = {
    { "__global__ void name(...)", "Declares a kernel." },
    { "name<<<blocks, threads>>>(...)", "Launches `blocks` blocks of `threads` threads, and does not wait." },
    { "hipDeviceSynchronize()", "Waits until the device has finished all its work." },
    { "threadIdx.x, blockIdx.x", "A thread's place in its block, and its block's place in the grid, from 0." },
    { "blockDim.x, gridDim.x", "The threads in a block, and the blocks in the grid." },
    { "hipcc --offload-arch=gfx90a FILE", "Compiles for the MI210." },
  },
}
