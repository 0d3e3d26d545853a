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

---@class Course
---@field title string
---@field chapters (string|table)[]? folders of lessons/ and builtin(...) chapters; by default every folder
---@field paths Path[]?
local validate_course = schema.record {
  title = schema.string,
  chapters = schema.list_of(chosen_chapter),
  paths = schema.list_of(validate_path),
}

---@param spec Course
function globals.course(spec)
  return schema.seal("course", validate_course(spec, "the course"))
end

return { globals = globals }
