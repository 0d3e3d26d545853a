return chapter {
  title = "ROCm's libraries and tools",
  summary = "Let libraries sort and transform, compile kernels as you run, and read AMD's profilers and debugger.",
}
