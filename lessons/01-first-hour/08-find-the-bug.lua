return lesson {
  title = "Read a finding",
  teaches = { "uninitialized", "crash" },
  page [[
    You will spend longer mending kernels than writing them. A failed check
    gives you **findings**, and each answers the same four questions:

    ```text
    shift.cpp:8: out of bounds, with n = 1000      ◄ where, what, which case
        8 |     out[i] = in[i + 1];
      Thread 231 of block 3 read in[1000],         ◄ who
      but in has 1000 elements.
    ```

    Start with the first finding, since the later ones are often its effects.
    Then work out that thread's `i`, and follow the line by hand.

    The line is where the damage *showed*. The cause may be earlier. An
    **uninitialised value** in a kernel means that it used memory which
    nothing had written, and the culprit is usually a missing or short copy
    on the host. If the kernel only passes such a value on, its result counts
    as unwritten too, and you are told of **unwritten output** although a
    thread stored there.

    A **crash** is the host's own code failing, as any C program can.
  ]],
  question(function(random)
    local block, thread = random:int(2, 6), random:int(10, 250)
    local n = 256 * block + thread + 1
    return {
      ask = ("Blocks have 256 threads and `n` is %d. Thread %d of block %d, and no other, reads `in[%d]`. "
        .. "What is its `i`?"):format(n, thread, block, n),
      answer = n - 1,
      wrong = { [n] = "That is the index that it read. Work out `i` from its block and thread." },
      explanation = "It is the last thread *with* work, so the guard is fine. The index is one more than `i`.",
    }
  end),
  exercise {
    id = "reverse",
    title = "Find the bugs: reverse",
    task = [[
      `reverse` should put the elements of `input` into `output` in the
      opposite order. It compiles, and it has two mistakes. Check it before you
      read it, and let the findings lead you to each.
    ]],
    entry = "void reverse(const int *input, int *output, int n)",
    sizes = { 1000, 1, 2, 257, 300007 },
    case = function(n, random)
      local input = random:ints(n, -99999, 99999)
      return { input = input, n = n }, { output = input:map(function(_, i) return input[n - 1 - i] end) }
    end,
    template_fails = "out-of-bounds",
    hints = {
      "Which element does the thread with `i = 0` read? What is the last valid index?",
      "Once the index is right: three quarters of the output are leftovers. How much of the input got to the GPU?",
      "The mirror of `i` is `n - 1 - i`, and the third argument of `hipMemcpy` counts bytes.",
    },
    explanation = [[
      `n - i` runs from `n` down to 1, one too high at both ends. The guard
      could not help: it tests `i`, and the index was something else.

      The copy moved `n` bytes, a quarter of the array. The kernel passed the
      other three quarters along unwritten, and it showed only at the copy out.
    ]],
    right = { scatter = edit { "output[i] = input[n - 1 - i];", "output[n - i - 1] = input[i];" } },
    wrong = {
      only_index_mended = {
        "wrong-result", edit { "input, bytes, hipMemcpyHostTo", "input, n, hipMemcpyHostTo" },
        ask = "Does `hipMemcpy` count elements or bytes? Look at each of the copies.",
      },
      first_thread_silenced = {
        "wrong-result",
        edit { "if (i < n)", "if (i > 0 && i < n)" },
        edit { "input[n - 1 - i]", "input[n - i]" },
        ask = "Which element of the input belongs at place 0, and which at place `n - 1`?",
      },
    },
  },
  page [[
    It is tempting to make a finding go away by tightening the guard until the
    guilty thread does nothing. Ask instead what that thread *should* have
    touched. Trying the first and last thread by hand settles most indices.
  ]],
  glossary = { finding = "One thing that a check found, with its line. An error fails the check; a warning does not." },
}
