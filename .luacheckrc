std = "lua54"
max_line_length = 120
exclude_files = { "build" }

-- A course's scripts see the lesson API, and no part of Lua that reaches outside.
files["lessons"] = {
  read_globals = {
    "array", "budget", "builtin", "busy_lanes", "ceil_div", "chapter", "checks_calls", "choice", "course", "edit",
    "example", "time_budget",
    "exercise", "expect", "few_reads", "few_results", "figure", "hidden", "large", "lesson", "many_blocks", "matrix",
    "other_gpu", "page", "question", "rule", "short_steps", "small",
  },
  not_globals = { "coroutine", "debug", "dofile", "io", "load", "loadfile", "os", "package", "print", "require" },
}
files["tutor/classroom/starter/lessons"] = files["lessons"]
