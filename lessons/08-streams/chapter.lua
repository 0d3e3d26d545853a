return chapter {
  title = "Streams and threads",
  summary = "Doing several things at once: streams, events, copies that overlap kernels, and a queue of work.",
}
