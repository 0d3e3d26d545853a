return chapter {
  title = "Kernels of machine learning",
  summary = "The kernels round a network's matrix products: keep their numbers in range, and their data on the chip.",
}
