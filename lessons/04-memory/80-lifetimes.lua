return lesson {
  title = "Who frees it?",
  teaches = { "leak", "use-after-free", "invalid-free", "limit" },
  page [[
    Every allocation has a life: it is made once, used, and freed once, by the
    function that matches the one that made it.

    ```text
    right            hipMalloc ── use ── use ── hipFree
    leak             hipMalloc ── use ── use ── ─ ─ ─ ─ ─ ─ ─ ─ ►
    use after free   hipMalloc ── use ── hipFree ── use
    invalid free     hipMalloc ── use ── hipFree ── hipFree
    ```

    | Made by | Freed by |
    | --- | --- |
    | `hipMalloc`, `hipMallocPitch`, `hipMallocManaged` | `hipFree` |
    | `hipHostMalloc` | `hipHostFree` |
    | `malloc` | `free` |

    All is given back when the program ends, so a **leak** does no harm in a
    short test. In a loop it fills the GPU, and hours later some innocent
    `hipMalloc` fails. (The checks stop a runaway sooner, as a **limit**.)

    It is the *allocation* that is freed, not the variable. After `a = b`, two
    pointers name one allocation, and what `a` pointed to may have no name left.
    Freeing through either pointer makes both useless.

    A kernel that is still running is safe, though: `hipFree` waits for it.
  ]],
  question(function(random)
    local megabytes = random:pick { 2, 4, 8, 16, 32 }
    return {
      ask = ("A simulation leaks %d MB in each time step. After how many steps is a card of 64000 MB full?")
        :format(megabytes),
      answer = 64000 // megabytes,
      explanation = "A test of a hundred steps would never notice. Watch `rocm-smi`: memory in use should level off.",
    }
  end),
  exercise {
    id = "lifetimes",
    title = "Find the bugs: a tournament",
    task = [[
      A tournament is played in rounds, in each of which the larger of every pair
      goes on. `play` returns the field that is left after `rounds` rounds. Each
      round allocates a new buffer, half as long as the last.

      The kernel is right. Mend the host's code, so that every buffer is freed
      exactly once, and only after its last use.
    ]],
    entry = "void play(const int *entrants, int *left, int n, int rounds)",
    sizes = { { 1000, 3 }, { 1, 1 }, { 7, 0 }, { 77, 1 }, { 100003, 4 } },
    case = function(size, random)
      local entrants = random:ints(size[1], 1, 999999)
      local left = entrants
      for _ = 1, size[2] do
        local old = left
        left = array("int", ceil_div(#old, 2), function(i)
          return math.max(old[2 * i], old[math.min(2 * i + 1, #old - 1)])
        end)
      end
      return { entrants = entrants, n = size[1], rounds = size[2] }, { left = left }
    end,
    raise = { "leak" },
    template_fails = "use-after-free",
    hints = {
      "Draw the buffers of three rounds as boxes, and the two pointers as arrows. Where do they point after the loop?",
      "After the loop both pointers name the last buffer. And each turn lets go of one buffer for good: which?",
      "In the loop, free `d_field` after the launch and before it is overwritten. After the loop, copy, and then "
        .. "free `d_field` alone.",
    },
    explanation = [[
      `d_next` looked like a second buffer to tidy away, but it was a second name
      for the result. Meanwhile each assignment dropped the only pointer to the
      round before. Now `d_field` always owns the one live buffer.
    ]],
    right = {
      freed_through_a_third_name = edit { "hipFree(d_field);\n        d_field = d_next;",
        "int *d_old = d_field;\nd_field = d_next;\nhipDeviceSynchronize();\nhipFree(d_old);" },
    },
    wrong = {
      early_free_only_removed = { "leak", from = "template", edit { "hipFree(d_next);", "" } },
      early_free_moved_to_the_end = { "invalid-free", from = "template",
        edit { "hipFree(d_next);", "" }, edit { "hipFree(d_field);", "hipFree(d_field);\nhipFree(d_next);" } },
    },
  },
  page [[
    Each `hipFree` waits for the GPU, so allocating in a loop is slow as well as
    risky. Better to allocate the largest buffers once, before the loop, and
    swap them. In C++, a small class whose destructor calls `hipFree` ends leaks
    on every path, early returns included.
  ]],
  glossary = { leak = "Memory that is never freed, usually because the last pointer to it was lost." },
}
