return chapter {
  title = "Matrix cores",
  summary = "Numbers of 16 bits, and a matrix product made faster step by step, until the matrix cores do the work.",
}
