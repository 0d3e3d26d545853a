return chapter { title = "My chapter", summary = "One lesson, to copy and change." }
