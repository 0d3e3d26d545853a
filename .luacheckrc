std = "lua54"
max_line_length = 120
exclude_files = { "build" }

-- A course's scripts see the lesson API, and no part of Lua that reaches outside.
files["lessons"] = {
  read_globals = {
    "array", "budget", "builtin", "ceil_div", "chapter", "choice", "course", "edit", "example", "exercise",
    "expect", "figure", "hidden", "large", "lesson", "matrix", "other_gpu", "page", "question", "rule", "small",
  },
  not_globals = { "coroutine", "debug", "dofile", "io", "load", "loadfile", "os", "package", "print", "require" },
}
files["tutor/classroom/starter/lessons"] = files["lessons"]
