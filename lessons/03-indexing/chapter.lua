return chapter {
  title = "Indexing",
  summary = "Which thread takes which data: grid-stride loops, images, volumes, pitch, 64-bit indices and structs.",
}
