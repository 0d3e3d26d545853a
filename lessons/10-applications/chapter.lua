return chapter {
  title = "Applications",
  summary = "Whole computations, each with a picture: heat, waves, an electric field, k-means and a Hankel transform.",
}
