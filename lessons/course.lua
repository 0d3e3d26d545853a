return course {
  title = "GPU programming with HIP",
  paths = {
    {
      id = "workshop",
      title = "A one-hour workshop",
      summary = "From a first kernel to a whole program that runs on the GPU.",
      lessons = {
        "first-hour/why-a-gpu", "first-hour/first-kernel", "first-hour/global-index", "first-hour/the-guard",
        "first-hour/device-memory", "first-hour/vector-add", "first-hour/vector-scale",
      },
    },
    {
      id = "core",
      title = "The core",
      summary = "Correct HIP: indexing, memory, cooperation, wavefronts and streams.",
      lessons = { "first-hour", "tools", "indexing", "memory", "cooperation", "wavefronts", "streams" },
    },
    {
      id = "porting",
      title = "Porting from CUDA",
      summary = "For those who know CUDA: the tools, 64 lanes, builds and libraries.",
      lessons = { "tools", "wavefronts", "porting", "libraries" },
    },
    {
      id = "performance",
      title = "Performance",
      summary = "After the core: measure, find the bottleneck, and tune.",
      lessons = {
        "speed", "tuning", "matrix-cores", "irregular", "ordering", "libraries/rocprofv3",
        "libraries/compute-profiler", "capstones",
      },
    },
    {
      id = "machine-learning",
      title = "Machine learning",
      summary = "After the first hour: what leads to softmax, attention and matrix cores.",
      lessons = {
        "indexing/grid-stride", "indexing/two-dimensions", "memory/registers", "memory/shared",
        "memory/barriers-in-loops", "memory/tiles", "cooperation/atomics", "cooperation/reduction",
        "wavefronts/shuffles", "speed/roofline", "speed/coalescing", "speed/matrix-product", "tuning/wide-loads",
        "matrix-cores", "machine-learning", "capstones/digit-network",
      },
    },
  },
}
