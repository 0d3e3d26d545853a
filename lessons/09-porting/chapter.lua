return chapter {
  title = "Porting CUDA",
  summary = "From CUDA to HIP, by hand and with hipify: sources, builds, libraries and Fortran, and what tools miss.",
}
