return chapter {
  title = "Tuning a kernel",
  summary = "Read the profile, change one thing, and look again. Times here are estimates for an MI210.",
}
