return lesson {
  title = "CUDA, OpenCL and Metal",
  page [[
    C runs on any CPU. For GPUs there are several rival ways, mostly one for
    each maker.

    | | From | Runs on | Kernels are written |
    | --- | --- | --- | --- |
    | CUDA | NVIDIA | NVIDIA | in C++, beside the host code |
    | HIP | AMD | AMD, NVIDIA | in C++, beside the host code |
    | OpenCL | Khronos | most makers' | in a C dialect, apart |
    | Metal | Apple | Apple's devices | in a C++ dialect, apart |

    **CUDA** came first, and has the most libraries and existing code. It is
    proprietary. **ROCm** is AMD's counterpart to the whole CUDA toolkit, and is
    open source; HIP is its language. HIP does not emulate anything. For NVIDIA
    cards, its headers turn each call into CUDA's:

    ```text
                  ┌─► clang ─► ROCm runtime ─► AMD GPU
    HIP source ───┤
                  └─► nvcc ──► CUDA runtime ─► NVIDIA GPU
    ```

    So it is the *source* that is portable, and you build once for each maker.

    **OpenCL** is an open standard that each maker implements. Kernels are
    usually compiled while the program runs, and the host sets up a context, a
    queue and each argument by hand, so even a small program is long. **Metal**
    serves both graphics and computing on Macs and iPhones.
  ]],
  page [[
    Under the names, they share the model that you already know.

    | HIP | CUDA | OpenCL | Metal |
    | --- | --- | --- | --- |
    | thread | thread | work-item | thread |
    | wavefront | warp | sub-group | SIMD-group |
    | block | block | work-group | threadgroup |
    | `__global__` | `__global__` | `__kernel` | `kernel` |

    Here is a kernel in OpenCL. AMD's own manuals often use OpenCL's words.

    ```cpp
    __kernel void halve(__global float *x, int n) {
        int i = get_global_id(0);
        if (i < n)
            x[i] /= 2;
    }
    ```
  ]],
  question(function(random)
    local group, item = random:int(2, 9), random:int(1, 63)
    return {
      ask = ("Work-groups have 128 work-items. What is `get_global_id(0)` in work-item %d of work-group %d?")
        :format(item, group),
      answer = 128 * group + item,
      wrong = { [item] = "That is `get_local_id(0)`, which HIP calls `threadIdx.x`." },
      explanation = "It is the global index, worked out for you.",
    }
  end),
  choice {
    ask = "You have a large CUDA program, and time on a cluster of MI210s. You must keep NVIDIA users too. What now?",
    answer = "Convert it to HIP, and build it for each maker",
    wrong = {
      ["Copy the executable over, and load ROCm"] = "It holds NVIDIA's machine code, and calls NVIDIA's runtime.",
      ["Rewrite it in OpenCL"] = "That could run on both, but all the host code would have to be written afresh.",
      ["Rewrite it in Metal"] = "Metal runs on neither cluster.",
    },
    explanation = "Most of the conversion is renaming `cuda` to `hip`. Chapter 9 is about the rest.",
  },
  page [[
    Libraries such as PyTorch hide all this, but their kernels are written in
    these languages. What you learn next, about indices, memory and threads
    that cooperate, holds in all four.
  ]],
  glossary = {
    CUDA = "NVIDIA's language, runtime and libraries for its GPUs. HIP is modelled on it.",
    Metal = "Apple's interface to the GPUs of its devices.",
    OpenCL = "An open standard for computing on GPUs and other processors of many makers.",
    ["work-group"] = "OpenCL's and AMD's word for a block. Its threads are work-items.",
  },
}
