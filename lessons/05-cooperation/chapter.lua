return chapter {
  title = "Cooperation",
  summary = "Many threads, one answer: atomics, histograms, compare-and-swap, reductions, scans and compaction.",
}
