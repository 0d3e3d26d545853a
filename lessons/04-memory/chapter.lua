return chapter {
  title = "Memory",
  summary = "Registers, constant and shared memory, barriers and races, then pinned and managed memory, and leaks.",
}
