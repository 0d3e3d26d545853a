return lesson {
  title = "Aliasing and __restrict__",
  page [[
    This loop seems to need one load in each turn. It makes two:

    ```cpp
    for (int k = 0; k < m; k++)
        out[k * n + i] = gain[i] * in[k * n + i];
    ```

    For all the compiler knows, the store to `out` changes `gain[i]`. Pointers
    that reach the same bytes are said to **alias**, and it must allow for that.
    `const` does not help. It says only that nothing is written through *that*
    pointer.

    ```text
    may alias                          gain is __restrict__
                                       load gain
    load gain, load in, store out      load in, store out
    load gain, load in, store out      load in, store out
    load gain, load in, store out      load in, store out
    ```

    You met `__restrict__` in chapter 4. Here is exactly what it promises: if
    bytes that are reached through this pointer are written while the kernel
    runs, then they are reached through no other pointer.

    ```cpp
    __global__ void scale(const float *in, const float *__restrict__ gain,
                          float *out, int m, int n)
    ```

    - It belongs on the **kernel's** parameters. The kernel is compiled apart from
      the host's code, and learns nothing from promises made there.
    - Each pointer makes its own promise. Mark those for which it is true.
    - It must be true of **every launch**. If it is not, the result is undefined,
      even if it looks right today.
  ]],
  choice {
    ask = "A kernel is `add(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ sum)`. "
      .. "Which arguments break a promise?",
    answer = "`(x, y, x)`",
    wrong = {
      ["`(x, x, y)`"] = "`a` and `b` reach the same bytes, but nothing writes those. That is allowed.",
      ["`(x, y, z)`"] = "Three separate buffers cannot alias.",
    },
    explanation = "What is written through `sum` is also reached through `a`.",
  },
  exercise {
    id = "correct_frames",
    title = "Find the bug: a promise that nobody hears",
    task = [[
      A thread corrects one pixel in every frame of a film, always with the same
      four numbers from `curve`. The author wrote `__restrict__` so that they
      would be loaded once. They are still loaded for every frame. Mend that. A
      broken promise of `__restrict__` is an error here.
    ]],
    entry = "void correct_frames(float *film, const float *curve, int frames, int pixels)",
    sizes = { { 5, 300 }, { 1, 1 }, { 17, 17001 } },
    timed = true,
    raise = { "restrict-alias" },
    case = function(size, random)
      local frames, pixels = size[1], size[2]
      local film, curve = random:floats(frames * pixels), random:floats(4 * pixels)
      local corrected = film:map(function(x, i)
        local p = i % pixels
        return curve[p] + x * (curve[pixels + p] + x * (curve[2 * pixels + p] + x * curve[3 * pixels + p]))
      end)
      return { film = matrix(film, pixels), curve = matrix(curve, pixels), frames = frames, pixels = pixels },
        { film = expect { corrected, terms = 4, columns = pixels } }
    end,
    rules = {
      few_reads("film", 1.7, "Does the compiler know, in the kernel, that a store cannot change `curve`?"),
      many_blocks(8),
      checks_calls(),
    },
    template_fails = "rule",
    hints = {
      "Which function has the loop, and which function has the promises?",
      "Before you mark the kernel's three pointers, look at the launch. Which of them get the same buffer?",
      "Mark only the kernel's `curve`. `raw` and `corrected` really do alias.",
    },
    explanation = [[
      One true promise was enough. Nothing else reaches `curve`, so its four
      loads move out of the loop, and five loads for each frame become one. The
      kernel can still work in place, because its other pointers promise nothing.

      Copying the four numbers into local variables works too, and needs no
      promise. `__restrict__` saves you from finding every such load by hand.
    ]],
    right = {
      local_copies = { from = "template",
        edit { "const float *c = curve + p;",
          "float c0 = curve[p], c1 = curve[pixels + p], c2 = curve[2 * pixels + p], c3 = curve[3 * pixels + p];" },
        edit { "c[0] + x * (c[pixels] + x * (c[2 * pixels] + x * c[3 * pixels]))",
          "c0 + x * (c1 + x * (c2 + x * c3))" } },
    },
    wrong = {
      all_marked = { "restrict-alias",
        edit { "float *raw", "float *__restrict__ raw" }, edit { "float *corrected", "float *__restrict__ corrected" },
        ask = "Which buffers does the launch pass for `raw` and `corrected`?" },
      only_const = { "rule", edit { "*__restrict__ curve", "*const curve" },
        ask = "Does `const` say that no *other* pointer writes those bytes?" },
    },
  },
  page [[
    The promise has a second use on AMD's GPUs. When all lanes read the same
    address, the wavefront can fetch the value once, by a *scalar* load. The
    compiler does that only if it knows that the kernel has not written there.
  ]],
  glossary = { aliasing = "Two pointers reaching the same bytes. A compiler must allow for it, unless told not to." },
}
