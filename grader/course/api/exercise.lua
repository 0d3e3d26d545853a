-- Exercises: what they declare, their sizes, and their other answers.
local schema = require "schema"

local globals = {}

-- A case of more elements than this is too slow for the strict build.
local SMALL_ELEMENTS <const> = 16384

---@alias Size integer|table a count, or a table of them such as { rows, cols }

local function count_elements(size, what)
  if type(size) ~= "table" then
    return schema.amount(schema.integer(size, what), what)
  end
  local elements = 1.0
  for _, extent in next, size do
    elements = elements * (type(extent) == "number" and extent or 1)
  end
  return elements
end

local function plan_of(size, what)
  local marked = schema.sealed(size, "size")
  if marked then
    return { size = marked.size, elements = marked.elements, large = marked.large, hidden = marked.hidden,
      gpu = marked.gpu }
  end
  local elements = count_elements(size, what)
  return { size = size, elements = elements, large = elements > SMALL_ELEMENTS }
end

local function marker(name, field, value)
  return function(size)
    local plan = plan_of(size, "the size given to " .. name)
    plan[field] = value
    return schema.seal("size", plan)
  end
end

---@type fun(size: Size): Size
globals.small = marker("small", "large", false)
---@type fun(size: Size): Size
globals.large = marker("large", "large", true)
---@type fun(size: Size): Size
globals.hidden = marker("hidden", "hidden", true)

---@class Gpu
---@field compute_units integer
---@field warp_size integer
local gpu_figure = schema.such_that("an integer from 1 to 1024", function(value)
  return math.type(value) == "integer" and value >= 1 and value <= 1024
end)
local validate_gpu = schema.record { compute_units = gpu_figure, warp_size = gpu_figure }

---A large case on which the simulated device describes itself as another GPU, and runs no kernel.
---@param size Size
---@param gpu Gpu
---@return Size
function globals.other_gpu(size, gpu)
  local plan = plan_of(size, "the size given to other_gpu")
  plan.large, plan.gpu = true, validate_gpu(gpu, "the GPU given to other_gpu")
  return schema.seal("size", plan)
end

---Small cases first. Rules and counts need a large one, so the biggest runs twice if there is none.
local function order_cases(plans)
  local cases, biggest = {}, nil
  for _, large in ipairs { false, true } do
    for _, plan in ipairs(plans) do
      if plan.large == large then
        cases[#cases + 1] = plan
        biggest = (not biggest or plan.elements >= biggest.elements) and plan or biggest
      end
    end
  end
  if not cases[#cases].large then
    cases[#cases + 1] = { size = biggest.size, large = true, hidden = biggest.hidden }
  end
  return cases
end

local validate_edit = schema.record { schema.string, schema.string, file = schema.optional(schema.path) }

---Makes an answer from the solution, by replacing text that occurs in it exactly once.
---@param spec { [1]: string, [2]: string, file: string? } the old text, the new, and a project's file
function globals.edit(spec)
  local edit = validate_edit(spec, "the edit")
  return schema.seal("edit", { from = edit[1], to = edit[2], file = edit.file })
end

local validate_parts = schema.record({
  ask = schema.optional(schema.string),
  from = schema.optional(schema.such_that("'template' or 'solution'", function(value)
    return value == "template" or value == "solution"
  end)),
}, function(part, what) return schema.sealed(part, "edit") or schema.kind(part, what) end)

local function validate_answer(value, what)
  local lone = type(value) ~= "table" or schema.sealed(value)
  local given = validate_parts(lone and { value } or value, what)
  local answer = { kinds = {}, edits = {}, from_template = given.from == "template", ask = given.ask }
  for _, part in ipairs(given.items) do
    table.insert(type(part) == "string" and answer.kinds or answer.edits, part)
  end
  return answer
end

local function validate_wrong(value, what)
  local answers = {}
  for i, entry in ipairs(schema.map_of(schema.name, validate_answer)(value, what)) do
    answers[i] = entry[2]
    answers[i].name = entry[1]
    if #answers[i].kinds == 0 then
      schema.fail("the wrong answer '%s' must name the kind of finding that it fails with", entry[1])
    end
  end
  return answers
end

local function validate_right(value, what)
  local answers = {}
  local given = type(value) == "string" and { value } or schema.optional(schema.table, {})(value, what)
  for i, key in ipairs(schema.sorted_keys(given)) do
    local named = type(key) == "string"
    answers[i] = validate_answer(named and given[key] or {}, what)
    answers[i].right, answers[i].name = true, schema.name(named and key or given[key], "a name in " .. what)
  end
  return answers
end

---@class Need
---@field program string? a command that must be on the PATH
---@field header string? as in an #include, or the .mod file of a Fortran module
---@field library string? as after -l
---@field install string? what to install, as in "the package gfortran"
---@field stand_in string? a folder below kernels/ with headers to use when `header` is missing
---@field examines string? a flag with which `program` comments on the answer. It need not then be installed
local validate_need = schema.record {
  program = schema.optional(schema.matching("^[%w_][%w_.+-]*$", "the name of a program")),
  header = schema.optional(schema.path),
  library = schema.optional(schema.matching("^[%w_][%w_+-]*$", "the name of a library")),
  install = schema.optional(schema.string),
  stand_in = schema.optional(schema.path),
  examines = schema.optional(schema.matching("^%-[%w-]+$", "a flag")),
}

local function validate_variants(value, what)
  local word = schema.matching("^[%w_.]+$", "a number or a word")
  local macros = schema.map_of(schema.matching("^[%a_][%w_]*$", "a macro's name"),
    schema.list_of(function(item, place)
      return word(math.type(item) and tostring(item) or item, place)
    end))(value, what)
  if #macros > 1 or (macros[1] and #macros[1][2] == 0) then
    schema.fail("%s must give the values of one macro, as in { BLOCK_SIZE = { 64, 128 } }", what)
  end
  return macros[1] and { macro = macros[1][1], values = macros[1][2] }
end

---@class Tolerance
---@field relative number? by default 1e-12 for double and 1e-5 for float
---@field absolute number?
local validate_bounds = schema.record {
  relative = schema.optional(schema.amount),
  absolute = schema.optional(schema.amount),
}

local function validate_tolerance(value, what)
  return validate_bounds(type(value) == "number" and { relative = value } or value or {}, what)
end

---@class Project
---@field open string the file that the learner opens first
---@field program string the name of what is built
---@field build ("hipcc"|"make"|"cmake")?
---@field given string[]? files that a check takes from the template
---@field watched string[]? for make: a change to any of these must remake the program
---@field cleans boolean? for make: `make clean` must remove what was built
---@field ranks string? the parameter that says how many MPI ranks to start
---@field batch string? the Slurm script that starts the program
local validate_project_fields = schema.record {
  open = schema.path,
  program = schema.name,
  build = schema.optional(schema.such_that("'hipcc', 'make' or 'cmake'", function(value)
    return value == "hipcc" or value == "make" or value == "cmake"
  end), "hipcc"),
  given = schema.list_of(schema.path),
  watched = schema.list_of(schema.path),
  cleans = schema.optional(schema.boolean),
  ranks = schema.optional(schema.name),
  batch = schema.optional(schema.path),
}

local function validate_project(value, what)
  local project = validate_project_fields(value, what)
  if project.build ~= "make" and (project.cleans or project.watched[1]) then
    schema.fail("`watched` and `cleans` need build = 'make'")
  elseif project.ranks and (project.batch or project.build ~= "hipcc") then
    schema.fail("`ranks` goes with neither `batch` nor a `build` of make or cmake")
  end
  return project
end

local function validate_word(value, what)
  return schema.string(math.type(value) and tostring(value) or value, what)
end

---@class Run
---@field arguments (string|integer)[]?
---@field input string? one of the program's `files`, as its standard input
---@field large boolean? it is too slow without the optimiser, so it runs only with it
local validate_run_fields = schema.record {
  arguments = schema.list_of(validate_word),
  input = schema.optional(schema.path),
  large = schema.optional(schema.boolean, false),
}

local function validate_run(value, what)
  local marked = schema.sealed(value, "size")
  local run = validate_run_fields(marked and marked.size or value, what)
  run.hidden = marked and marked.hidden
  return run
end

---@class Program
---@field runs Run[]? each may be `hidden`; by default there is one, with no arguments
---@field defines string[]? as in "N=1000"
---@field files string? a folder below kernels/ whose files lie where the program runs
---@field compare ("memory"|"output"|"both")? by default both
---@field ignore string[]? buffers that are no result, by the name of the kernel's parameter
---@field unordered string[]? buffers whose values may come in any order
local validate_program = schema.record {
  runs = schema.list_of(validate_run),
  defines = schema.list_of(schema.matching("^[%a_][%w_]*=?[^\n]*$", "a macro, as in 'N=1000'")),
  files = schema.optional(schema.path),
  compare = schema.optional(schema.such_that("'memory', 'output' or 'both'", function(value)
    return value == "memory" or value == "output" or value == "both"
  end), "both"),
  ignore = schema.list_of(schema.string),
  unordered = schema.list_of(schema.string),
}

---Each run is a small case, for the strict checks, and then a large one, for the rules.
local function plan_runs(program)
  local cases = {}
  program.runs[1] = program.runs[1] or validate_run({}, "the run")
  for _, large in ipairs { false, true } do
    for i, run in ipairs(program.runs) do
      if run.input and not program.files then
        schema.fail("`input` names one of the program's `files`, but it has none")
      elseif large or not run.large then
        cases[#cases + 1] = { run = i - 1, large = large, hidden = run.hidden }
      end
    end
  end
  return cases
end

---@alias Arguments table<string, Values|Described|string[]> by parameter; lines of text for `printed`

---@class Exercise
---@field id string names templates/ID.cpp, kernels/ID.cpp and kernels/ID/
---@field program Program? makes it a lab: a whole program, held against its solution. It then has no `entry` or `case`
---@field entry string? the C declaration of the function that is called
---@field case (fun(size: Size, random: Random): Arguments, Arguments)? the inputs, and what is expected
---@field sizes Size[]?
---@field title string? by default the lesson's
---@field task string?
---@field hints string[]?
---@field explanation string?
---@field tolerance (number|Tolerance)?
---@field verify (fun(output: table, input: table): boolean, string?)?
---@field rules Rule[]?
---@field raise string[]? warnings that fail this exercise
---@field on_gpu boolean? false if kernels need not compute the outputs
---@field parallel boolean? false if one thread may do all the work
---@field amd_only boolean?
---@field devices integer? how many MI210s the answer sees; by default one
---@field needs Need[]?
---@field headers string? a folder below kernels/ that is searched before the system's headers
---@field variants table<string, (integer|string)[]>?
---@field compare_times boolean?
---@field speed_levels number[]? microseconds on the last case, falling; a pass is told which it has reached
---@field timed boolean? it is about speed; a `time_budget` implies it
---@field project Project? makes it a folder of files, built into a whole program
---@field template_fails (string|string[])? the finding that the untouched template gets
---@field right table? other right answers: names of files, or name = edits
---@field wrong table? name = finding kinds and edits
local validate_exercise = schema.record {
  id = schema.name,
  program = schema.optional(validate_program),
  entry = schema.optional(schema.string),
  case = schema.optional(schema.callable),
  sizes = schema.list_of(plan_of),
  title = schema.optional(schema.string),
  task = schema.optional(schema.string),
  hints = schema.list_of(schema.string),
  explanation = schema.optional(schema.string),
  tolerance = validate_tolerance,
  verify = schema.optional(schema.callable),
  rules = schema.list_of(schema.made_by("rule", "a rule or a budget")),
  raise = schema.list_of(schema.kind),
  on_gpu = schema.optional(schema.boolean, true),
  parallel = schema.optional(schema.boolean, true),
  amd_only = schema.optional(schema.boolean, false),
  devices = schema.optional(schema.such_that("an integer from 1 to 8", function(value)
    return math.type(value) == "integer" and value >= 1 and value <= 8
  end), 1),
  needs = schema.list_of(validate_need),
  headers = schema.optional(schema.path),
  variants = validate_variants,
  compare_times = schema.optional(schema.boolean, false),
  speed_levels = schema.list_of(schema.amount),
  timed = schema.optional(schema.boolean, false),
  project = schema.optional(validate_project),
  template_fails = schema.list_of(schema.kind),
  right = validate_right,
  wrong = validate_wrong,
}

local DEFAULT_SIZES <const> = { 1, 63, 64, 65, 1000, 300007 }

local function declare(spec, what, graded)
  local exercise = validate_exercise(spec, what)
  if exercise.project and exercise.variants then
    schema.fail("a project cannot have `variants`")
  end
  if not exercise.program then
    schema.callable(exercise.case, "`case` of " .. what)
    schema.string(exercise.entry, "`entry` of " .. what)
    exercise.cases = order_cases(exercise.sizes[1] and exercise.sizes or schema.list_of(plan_of)(DEFAULT_SIZES, what))
  elseif exercise.entry or exercise.case or exercise.verify or exercise.project or exercise.sizes[1] then
    schema.fail("`program` goes with none of `entry`, `case`, `sizes`, `verify` and `project`")
  else
    exercise.cases = plan_runs(exercise.program)
  end
  for _, plan in ipairs(exercise.cases) do
    if plan.gpu and (exercise.on_gpu or exercise.project) then
      schema.fail("`other_gpu` runs no kernel, so it needs `on_gpu = false`, and is not for a project")
    end
  end
  for i, level in ipairs(exercise.speed_levels) do
    exercise.timed = true
    if i > 1 and level >= exercise.speed_levels[i - 1] then
      schema.fail("each of `speed_levels` must be less than the one before")
    end
  end
  for _, rule in ipairs(exercise.rules) do
    exercise.timed = exercise.timed or rule.solution ~= nil
  end
  exercise.kind, exercise.graded, exercise.sizes = "exercise", graded, nil
  return schema.seal("step", exercise)
end

---@param spec Exercise
---@return Step
function globals.exercise(spec)
  return declare(spec, "the exercise", true)
end

---A finished program, kernels/ID.cpp, that the learner can read, change and check. It is not graded.
---@param spec Exercise
---@return Step
function globals.example(spec)
  return declare(spec, "the example", false)
end

return { globals = globals }
