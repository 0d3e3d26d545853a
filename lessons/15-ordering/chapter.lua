return chapter {
  title = "Ordering, and several GPUs",
  summary = "Say exactly what must come before what: between blocks, between launches, and between two GPUs.",
}
