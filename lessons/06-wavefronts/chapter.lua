return chapter {
  title = "Wavefronts",
  summary = "The 64 lanes that run as one: divergence, shuffles, ballots, and code that is also right with 32.",
}
