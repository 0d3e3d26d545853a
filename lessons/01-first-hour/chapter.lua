return chapter {
  title = "The first hour",
  summary = "From what a GPU is to a matrix-vector product: kernels, the global index, device memory and block sizes.",
}
