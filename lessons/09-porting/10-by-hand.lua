return lesson {
  title = "CUDA, word for word",
  page [[
    Most GPU code in the world is written in CUDA, which runs only on NVIDIA's
    cards. You can already read it. HIP was modelled on it, so that a port is
    mostly a change of names, and the result runs on both makers' GPUs:

    ```text
                                 ┌── clang ──► AMD GPU
    CUDA source ── port ──► HIP ─┤
                                 └── nvcc ───► NVIDIA GPU
    ```

    On NVIDIA, each HIP call is a thin wrapper round CUDA's own. Kernels need no
    renaming at all: `__global__`, `threadIdx`, `__shared__`, `__syncthreads`,
    `atomicAdd` and `<<< >>>` are the same. On the host, `cuda` becomes `hip`,
    with a few exceptions:

    | CUDA | HIP |
    | --- | --- |
    | `cudaMalloc`, `cudaError_t`, `cudaSuccess` | `hipMalloc`, `hipError_t`, `hipSuccess` |
    | `<cuda_runtime.h>`, optional with nvcc | `<hip/hip_runtime.h>`, required |
    | `cudaDeviceProp` | `hipDeviceProp_t` |
    | `cudaMallocHost`, `cudaFreeHost` | `hipHostMalloc`, `hipHostFree` |
    | `file.cu` | `file.cpp` or `file.hip` |
  ]],
  question(function(random)
    local pair = random:pick {
      { "cudaStreamWaitEvent", "hipStreamWaitEvent" }, { "cudaMemcpyDeviceToHost", "hipMemcpyDeviceToHost" },
      { "cudaFreeHost", "hipHostFree" }, { "cudaEventElapsedTime", "hipEventElapsedTime" },
    }
    return {
      ask = ("What is `%s` called in HIP?"):format(pair[1]),
      answer = pair[2],
      wrong = { hipFreeHost = "That spelling is deprecated. Look at the table's pinned memory." },
    }
  end),
  exercise {
    id = "port_saxpy",
    title = "Port SAXPY by hand",
    task = [[
      SAXPY, "single-precision a times x plus y", is the first program of most
      CUDA courses. This one works on an NVIDIA card. Make it HIP.
    ]],
    entry = "void saxpy(int n, float a, const float *x, float *y)",
    sizes = { 1000, 1, 257, 300007 },
    case = function(n, random)
      local a, x, y = random:float(2, 3), random:floats(n), random:floats(n)
      return { n = n, a = a, x = x, y = y }, { y = x:zip(y, function(v, w) return a * v + w end) }
    end,
    template_fails = "compile-error",
    hints = {
      "Which lines of the kernel mention CUDA? Which lines of the host code do?",
      "Replace `cuda` by `hip` everywhere. Two of the results are not HIP's names: see the table.",
      "The header is `<hip/hip_runtime.h>`, and the type of `device` is `hipDeviceProp_t`.",
    },
    explanation = [[
      The kernel is untouched. The author asked the device for its `warpSize`
      and did not write 32, so blocks now have 256 threads where they had 128,
      and all is well. Not every author is so careful.
    ]],
    right = {
      attribute = {
        edit { "hipDeviceProp_t device;", "int lanes;" },
        edit { "hipGetDeviceProperties(&device, 0);", "hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);" },
        edit { "device.warpSize", "lanes" },
      },
    },
    wrong = {
      replaced_blindly = { "compile-error", edit { "hipDeviceProp_t", "hipDeviceProp" } },
      copy_lost_in_retyping = { "uninitialized", edit { "hipMemcpy(d_y, y, bytes, hipMemcpyHostToDevice);", "" } },
    },
  },
  page [[
    For a real program, port in two steps if you can. First make it HIP while
    still on the NVIDIA card, where the old results and timings are there to
    compare with. Then move to AMD. A fault then has only one possible cause.

    Older guides pass `--x cu` to hipcc. That is a flag of nvcc's, and is only
    for the NVIDIA side.
  ]],
  glossary = { port = "To move a program to another platform; here, from CUDA to HIP." },
}
