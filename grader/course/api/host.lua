-- What C calls. Each function takes a script's source and a request, and runs the script afresh.
local run_script = require "environment"
local case = require "case"
local question = require "question"
local rules = require "rules"
local schema = require "schema"

local host = {}

function host.course(source)
  return run_script(source, "course")
end

function host.chapter(source)
  return run_script(source, "chapter")
end

function host.settings(source)
  return run_script(source, "settings")
end

function host.lesson(source)
  local lesson = run_script(source, "lesson")
  for _, step in ipairs(lesson.items) do
    -- A size is the script's own table, which only its `case` function reads.
    for _, plan in ipairs(step.cases or {}) do
      plan.size = nil
    end
    step.fixed = nil
  end
  return lesson
end

local function on_step(kind, work)
  return function(source, request)
    local lesson = run_script(source, "lesson")
    local step = lesson.items[request.step]
    if not step or step.kind ~= kind then
      schema.fail("step %d is not always a %s; a script must give the same lesson each time", request.step, kind)
    end
    return work(step, request, lesson)
  end
end

host.case = on_step("exercise", case.make)
host.verify = on_step("exercise", case.verify)
host.rules = on_step("exercise", rules.apply)
host.question = on_step("question", question.ask)
host.figure = on_step("figure", question.draw)

return host
