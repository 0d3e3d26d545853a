-- Rules and budgets.
local schema = require "schema"
local case = require "case"
local runs = require "run"

local globals = {}

---@class Rule: table

local validate_rule = schema.record { schema.string, check = schema.callable }

---`check` returns whether the rule is kept and, if not, what happened and the record to point at.
---@param spec { [1]: string, check: (fun(run: Run, input: table): boolean, string?, Record?) }
---@return Rule
function globals.rule(spec)
  local rule = validate_rule(spec, "the rule")
  return schema.seal("rule", { statement = rule[1], judge = rule.check })
end

local function show(number)
  return (math.tointeger(number) and "%d" or math.abs(number) >= 1000 and "%.1f" or "%.4g"):format(number)
end

local function limit(value, what)
  return type(value) == "function" and value or schema.number(value, what)
end

---@class Budget
---@field [1] string the figure's name
---@field measure string|(fun(run: Run, input: table): number, Record?) a count to total, or a function
---@field at_most (number|fun(input: table): number)?
---@field at_least (number|fun(input: table): number)?
---@field in_words string? a limit that is a function, as the task shows it: "one for every 16 elements"
---@field advice string? said when it is broken
local validate_budget = schema.record {
  schema.string,
  measure = schema.such_that("a count's name or a function", function(value)
    return type(value) == "string" or type(value) == "function"
  end),
  at_most = schema.optional(limit),
  at_least = schema.optional(limit),
  in_words = schema.optional(schema.string),
  advice = schema.optional(schema.string),
}

---@param spec Budget
---@return Rule
function globals.budget(spec)
  local budget = validate_budget(spec, "the budget")
  if (budget.at_most == nil) == (budget.at_least == nil) then
    schema.fail("a budget needs either `at_most` or `at_least`")
  end
  local amount = budget.at_most or budget.at_least
  local words = budget.in_words or type(amount) == "number" and show(amount)
  local bound = words and (budget.at_most and "at most " or "at least ") .. words or nil
  return schema.seal("rule", { statement = budget[1], budget = true, judge = budget.measure, advice = budget.advice,
    limit = amount, at_least = budget.at_least ~= nil, bound = bound })
end

local positive = schema.such_that("a number above 0", function(value) return type(value) == "number" and value > 0 end)

---@class TimeBudget
---@field solution number the solution's microseconds on the last case; `course check` says what they are
---@field times number how many times as long an answer may take
---@field advice string? said when it is broken
local validate_time_budget = schema.record {
  solution = positive,
  times = schema.such_that("a number of 1.25 or more", function(value)
    return type(value) == "number" and value >= 1.25
  end),
  advice = schema.optional(schema.string),
}

---The solution's time is stated, so that the limit is the same everywhere, and holds in an export.
---@param spec TimeBudget
---@return Rule
function globals.time_budget(spec)
  local budget = validate_time_budget(spec, "the time budget")
  local most = budget.times * budget.solution
  return schema.seal("rule", {
    statement = "Estimated microseconds of the kernels, on the largest case",
    budget = true,
    judge = function(run) return run:microseconds() end,
    advice = budget.advice,
    limit = most,
    at_least = false,
    bound = ("at most %s, which is %s times the solution's"):format(show(most), show(budget.times)),
    solution = budget.solution,
  })
end

local function point_at(record, outcome)
  if type(record) == "table" and math.type(record.line) == "integer" then
    outcome.line, outcome.file = record.line, type(record.file) == "string" and record.file or nil
  end
  return outcome
end

local function apply_rule(rule, run, input)
  local kept, detail, record = rule.judge(run, input)
  return schema.at(rule.line, function()
    if schema.boolean(kept, "what `check` returns") then
      return { kept = true }
    end
    local message = detail and rule.statement .. " " .. schema.string(detail, "the detail") or rule.statement
    return point_at(record, { message = message })
  end)
end

-- A ratio comes out infinite, or as no number, for an answer that launched or copied nothing.
local measured = schema.such_that("a number", function(value) return type(value) == "number" end)

local function apply_budget(budget, run, input)
  local figure, record
  if type(budget.judge) == "string" then
    figure = schema.at(budget.line, run.total, run, budget.judge)
    record = select(2, run:most(budget.judge))
  else
    figure, record = budget.judge(run, input)
  end
  local bound = type(budget.limit) == "function" and budget.limit(input) or budget.limit
  schema.at(budget.line, measured, figure, "the measure")
  schema.at(budget.line, schema.number, bound, "the limit")
  local finite = math.abs(figure + 0.0) < math.huge
  local outcome = { figure = finite and figure or nil, limit = bound, at_least = budget.at_least }
  outcome.kept = budget.at_least and figure >= bound or not budget.at_least and figure <= bound
  if not outcome.kept then
    point_at(record, outcome)
    outcome.message = ("%s: %s, but it must be at %s %s.%s"):format(budget.statement,
      finite and show(figure) or "nothing to measure", budget.at_least and "least" or "most", show(bound),
      budget.advice and " " .. budget.advice or "")
  end
  return outcome
end

---@param exercise table
---@param request { index: integer, records: table[], inputs: table, variant: string? }
local function apply(exercise, request)
  local run = runs.make(request, exercise.cases[request.index].gpu)
  local input, outcomes = case.by_name(request.inputs), {}
  for i, rule in ipairs(exercise.rules) do
    if rule.solution and request.index < #exercise.cases then
      outcomes[i] = { kept = true, skipped = true }
    else
      outcomes[i] = (rule.budget and apply_budget or apply_rule)(rule, run, input)
    end
    -- A ceiling is not broken by what the optimiser takes away.
    outcomes[i].may_be_folded = runs.take_asked_foldable() and not outcomes[i].kept
      and (rule.at_least or not rule.budget)
  end
  return outcomes
end

return { globals = globals, apply = apply }
