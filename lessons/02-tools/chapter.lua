return chapter {
  title = "Tools of the trade",
  summary = "When a GPU pays, error checks, device properties, the compiler and its logs, Slurm, and HIP's relatives.",
}
