-- Courses, chapters, lessons and pages.
local schema = require "schema"

local globals = {}

local function pair_of_strings(value, what)
  local pair = schema.list_of(schema.string)(value, what)
  return #pair == 2 and pair or schema.fail("%s must be { name, text }", what)
end

local glossary = schema.map_of(schema.string, schema.string)
local reference = schema.list_of(pair_of_strings)

---@class Step: table

---@class Lesson
---@field title string
---@field [integer] Step pages, questions, figures and exercises, in order
---@field teaches string[]? the finding kinds that this lesson explains
---@field glossary table<string, string>?
---@field reference [string, string][]? entries of the quick reference
local validate_lesson = schema.record({
  title = schema.string,
  teaches = schema.list_of(schema.kind),
  glossary = glossary,
  reference = reference,
}, schema.made_by("step", "a page, question, choice, figure, exercise or example"))

---@param spec Lesson
function globals.lesson(spec)
  local lesson = validate_lesson(spec, "the lesson")
  if #lesson.items == 0 then
    schema.fail("a lesson needs at least one page, question or exercise")
  end
  return schema.seal("lesson", lesson)
end

---@param text string Markdown; the indentation that all its lines share is removed
---@return Step
function globals.page(text)
  return schema.seal("step", { kind = "page", text = schema.string(text, "a page") })
end

---@class Chapter
---@field title string
---@field summary string?
---@field glossary table<string, string>?
---@field reference [string, string][]?
local validate_chapter = schema.record {
  title = schema.string,
  summary = schema.optional(schema.string),
  glossary = glossary,
  reference = reference,
}

---@param spec Chapter
function globals.chapter(spec)
  return schema.seal("chapter", validate_chapter(spec, "the chapter"))
end

---@param name string|integer a chapter of the built-in course, as "first-hour" or 1
function globals.builtin(name)
  local id = math.type(name) == "integer" and tostring(name) or schema.name(name, "a built-in chapter")
  return schema.seal("builtin", { name = id })
end

local function chosen_chapter(value, what)
  local builtin = schema.sealed(value, "builtin")
  return builtin and { name = builtin.name, builtin = true, line = builtin.line } or { name = schema.name(value, what) }
end

---@class Path
---@field id string
---@field title string
---@field summary string one line
---@field lessons string[] ids of chapters and of lessons
local validate_path = schema.record {
  id = schema.name,
  title = schema.string,
  summary = schema.string,
  lessons = schema.list_of(schema.string),
}

local function within(least, most, whole)
  local wanted = ("%s from %d to %d"):format(whole and "an integer" or "a number", least, most)
  return schema.such_that(wanted, function(value)
    return (whole and math.type(value) == "integer" or not whole and math.type(value)) and value >= least
      and value <= most
  end)
end

local MOST_LATE_DAYS <const> = 30

---@class LatePolicy
---@field grace_minutes integer? after the due time, in which work is still on time
---@field percent_a_day number? of its points, that each day costs once it has begun
---@field days integer? for which late work is taken; by default until it would earn nothing
local validate_late = schema.record {
  grace_minutes = schema.optional(within(0, 10080, true), 0),
  percent_a_day = schema.optional(within(0, 100), 0),
  days = schema.optional(within(0, MOST_LATE_DAYS, true)),
}

---@class Assignment
---@field id string
---@field title string?
---@field exercises string[]
---@field points (number|table<string, number>)? of each exercise, or by its id; by default 1
---@field release string? as in "2026-02-22"
---@field due string? as in "2026-03-01 17:00+01:00"
---@field late LatePolicy?
---@field over_budget_percent number? of its points, for a right result that misses a budget
local validate_assignment_fields = schema.record {
  id = schema.name,
  title = schema.optional(schema.string),
  exercises = schema.list_of(schema.name),
  points = function(value) return value or 1 end,
  release = schema.optional(schema.string),
  due = schema.optional(schema.string),
  late = function(value, what) return validate_late(value or {}, what) end,
  over_budget_percent = schema.optional(within(0, 100), 0),
}

local function validate_assignment(value, what)
  local assignment = validate_assignment_fields(value, what)
  local late, points, listed = assignment.late, assignment.points, {}
  for i, id in ipairs(assignment.exercises) do
    if listed[id] then
      schema.fail("the assignment '%s' lists %s twice", assignment.id, id)
    end
    local own = type(points) ~= "table" and points or points[id]
    listed[id] = true
    assignment.exercises[i] = { id = id, points = schema.amount(own, ("the points of %s"):format(id)) }
  end
  for _, id in ipairs(type(points) == "table" and schema.sorted_keys(points) or {}) do
    if not listed[id] then
      schema.fail("the assignment '%s' has points for %s, which is not among its exercises", assignment.id, id)
    end
  end
  if not assignment.exercises[1] then
    schema.fail("the assignment '%s' needs `exercises`", assignment.id)
  end
  late.days = late.days
    or late.percent_a_day > 0 and math.min(math.ceil(100 / late.percent_a_day) - 1, MOST_LATE_DAYS) or 0
  assignment.title, assignment.points = assignment.title or assignment.id, nil
  return assignment
end

---@class Course
---@field title string
---@field chapters (string|table)[]? folders of lessons/ and builtin(...) chapters; by default every folder
---@field paths Path[]?
---@field assignments Assignment[]?
local validate_course = schema.record {
  title = schema.string,
  chapters = schema.list_of(chosen_chapter),
  paths = schema.list_of(validate_path),
  assignments = schema.list_of(validate_assignment),
}

---@param spec Course
function globals.course(spec)
  return schema.seal("course", validate_course(spec, "the course"))
end

return { globals = globals }
