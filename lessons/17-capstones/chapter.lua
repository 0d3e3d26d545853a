return chapter {
  title = "Capstones",
  summary = "Four whole programs from a blank page, and one to mend. Beyond a pass lie three levels of speed.",
}
