return chapter {
  title = "Irregular work",
  summary = "Sort, merge and search, when the data decides how much each thread has to do and where its results go.",
}
