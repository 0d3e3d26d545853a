return lesson {
  title = "When nothing happens",
  teaches = { "assertion" },
  page [[
    The commonest GPU bug has no symptom but an output that never changed.
    Follow the data, and ask at each step whether it got that far:

    ```text
    Did every call succeed?       ── no ──► the first error is the cause
       │ yes
    Was the launch accepted?      ── no ──► print its grid and block
       │ yes
    Did the kernel get the data?  ── no ──► the copy in, the arguments
       │ yes
    the index, the guard, and the copy out
    ```

    `CHECK` answers the first two. For the third, let *one* thread speak, or
    have every thread test what you believe:

    ```cpp
    if (i == 0)
        printf("n = %d, x[0] = %f\n", n, x[0]);
    assert(x[i] >= 0);               // needs <cassert>
    ```

    A failed **assertion** names its line and stops the kernel. Compiling
    with `-DNDEBUG` removes them all.
  ]],
  question(function(random)
    local size = random:pick { 64, 128, 512 }
    return {
      ask = ("Someone writes `<<<%d, blocks>>>` for `<<<blocks, %d>>>`, where `blocks` is `n / %d` rounded up. "
        .. "What is the largest `n` for which it still works?"):format(size, size, size),
      answer = 1024 * size,
      wrong = { [1024] = "That is the limit on `blocks`, which is now the size of a block. Which `n` gives it?" },
      explanation = "The number of threads is the same either way round, so all the small tests pass.",
    }
  end),
  exercise {
    id = "silent_failure",
    title = "Find the bugs: it worked on my test",
    task = [[
      This converts temperatures, and its author's test of 1000 values passed.
      Yet one call fails every time, unnoticed, and for a year of readings the
      function changes nothing at all. Mend both. It should use the first GPU.

      To see what the program itself could have told its author, wrap the
      calls in the `CHECK` that the file already has.
    ]],
    entry = "void to_celsius(float *degrees, int n)",
    sizes = { 1000, 1, 525600 },
    case = function(n, random)
      local degrees = random:floats(n, -20, 110)
      return { degrees = degrees, n = n }, { degrees = degrees:map(function(v) return (v - 32) / 1.8 end) }
    end,
    raise = { "unchecked-error" },
    rules = { many_blocks(4) },
    template_fails = "unchecked-error",
    hints = {
      "What number does the first GPU have?",
      "For `n` = 525600, work out the two numbers between `<<<` and `>>>`. Which of them has a limit of 1024?",
      "Choose device 0, and launch `<<<blocks, threads>>>`.",
    },
    explanation = [[
      Devices count from 0. With one GPU, `hipSetDevice(1)` failed and the
      program stayed on device 0 by luck. With two it would have used the other.

      The launch had its numbers swapped, and asked for blocks of 2054 threads.
      It was refused, so the copy out brought back what the copy in had put
      there. One `hipGetLastError` would have said so.
    ]],
    right = { default_device = edit { "CHECK(hipSetDevice(0));", "" } },
    wrong = {
      only_device_mended = { "invalid-launch", edit { "<<<blocks, threads>>>", "<<<threads, blocks>>>" } },
      size_capped = {
        "wrong-result",
        edit { "<<<blocks, threads>>>", "<<<threads, blocks < 1024 ? blocks : 1024>>>" },
        ask = "The launch now succeeds. Which of its two numbers is limited to 1024, and are there still enough "
          .. "threads?",
      },
      one_block = {
        "rule",
        edit { "if (i < n)", "for (; i < n; i += blockDim.x)" },
        edit { "<<<blocks, threads>>>", "<<<1, threads>>>" },
      },
    },
  },
  page [[
    Both failures were reported, to a program that was not listening. And both
    hid from a small test. Always try one size that needs thousands of blocks.
  ]],
  reference = { { "assert(condition)", "In a kernel too: stops it, and names the line, if the condition is false." } },
}
