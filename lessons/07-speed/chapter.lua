return chapter {
  title = "Speed",
  summary = "Measure honestly, find the limit, and move fewer bytes. Graded on the simulator's counts, not on a clock.",
}
