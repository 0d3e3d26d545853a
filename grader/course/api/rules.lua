-- Rules and budgets, and the view of a run that they judge.
local schema = require "schema"
local case = require "case"

local globals = {}

---@alias Operation table a launch, copy or fill record of simulator/protocol/README.md

---@class Run
---@field launches Operation[]
---@field copies Operation[]
---@field fills Operation[]
---@field operations Operation[] all three, in the order in which they were issued
---@field waits table[]
---@field allocations table[]
---@field frees table[]
---@field timings table[] one for each hipEventElapsedTime
---@field returned number? what the entry function returned, if that is finite
---@field calls table<string, integer> by HIP function; 0 for one that was never called
---@field ignored { call: string, file: string?, line: integer? }[] calls whose result the program dropped
---@field gpu Gpu what the device said of itself
---@field job table<string, { value: string|number, file: string, line: integer }>? what a Slurm script asks for
---@field steps table[] one for each srun of a Slurm script
---@field variant (integer|string)? the value of the exercise's macro in this build
local Run = {}
Run.__index, Run.__metatable = Run, false

local function figure_of(launch, name)
  local figure = launch.counts and launch.counts[name] or launch[name]
  return type(figure) == "number" and figure or schema.fail("a launch has no count named '%s'", name)
end

---@param ... string names of counts
---@return number total over all launches
function Run:total(...)
  local total = 0
  for _, name in ipairs { ... } do
    for _, launch in ipairs(self.launches) do
      total = total + figure_of(launch, name)
    end
  end
  return total
end

---@param name string a count, or a number of the launch itself such as "shared_bytes"
---@return number most 0 if nothing was launched
---@return Operation? launch
function Run:most(name)
  local most, found = 0, nil
  for _, launch in ipairs(self.launches) do
    if not found or figure_of(launch, name) > most then
      most, found = figure_of(launch, name), launch
    end
  end
  return most, found
end

---@param direction ("h2d"|"d2h"|"d2d"|"h2h")?
---@return integer bytes
---@return integer copies
function Run:copied(direction)
  local bytes, copies = 0, 0
  for _, copy in ipairs(self.copies) do
    if direction == nil or copy.direction == direction then
      bytes, copies = bytes + copy.bytes, copies + 1
    end
  end
  return bytes, copies
end

---@param later Operation
---@param earlier Operation
---@return boolean waits whether `later` cannot start before `earlier` has ended
function Run:waits_for(later, earlier)
  local pending, seen = { later }, {}
  while #pending > 0 do
    for _, number in ipairs(table.remove(pending).after or {}) do
      if number == earlier.operation then
        return true
      elseif number > earlier.operation and not seen[number] then
        seen[number] = true
        pending[#pending + 1] = self.numbered[number]
      end
    end
  end
  return false
end

---@param a Operation
---@param b Operation
---@return boolean unordered whether neither waits for the other
function Run:can_overlap(a, b)
  return a ~= b and not self:waits_for(a, b) and not self:waits_for(b, a)
end

---@param these Operation[]
---@param those Operation[]
---@return integer count how many of `these` can overlap one of `those`
function Run:overlapping(these, those)
  local count = 0
  for _, a in ipairs(these) do
    for _, b in ipairs(those) do
      if self:can_overlap(a, b) then
        count = count + 1
        break
      end
    end
  end
  return count
end

schema.frame_all(Run)

local LISTS <const> = { launch = "launches", copy = "copies", fill = "fills", wait = "waits",
  allocate = "allocations", free = "frees", timing = "timings", step = "steps" }

local function make_run(request, gpu)
  local run = { operations = {}, numbered = {}, ignored = {}, gpu = gpu or { compute_units = 104, warp_size = 64 },
    variant = tonumber(request.variant or "") or request.variant }
  run.calls = setmetatable({}, { __index = function() return 0 end })
  for _, list in pairs(LISTS) do
    run[list] = {}
  end
  for _, record in ipairs(request.records) do
    if LISTS[record.record] then
      table.insert(run[LISTS[record.record]], record)
    end
    run.job = record.record == "job" and record or run.job
    run.returned = record.record == "value" and record.value or run.returned
    if record.operation then
      table.insert(run.operations, record)
      run.numbered[record.operation] = record
    end
    for name, count in pairs(record.record == "calls" and record.names or {}) do
      run.calls[name] = run.calls[name] + count
    end
    for _, call in ipairs(record.record == "calls" and record.ignored or {}) do
      table.insert(run.ignored, call)
    end
  end
  for _, list in ipairs { run.operations, run.launches, run.copies, run.fills } do
    table.sort(list, function(a, b) return (a.operation or 0) < (b.operation or 0) end)
  end
  return setmetatable(run, Run)
end

---@class Rule: table

local vet_rule = schema.record { schema.string, check = schema.callable }

---`check` returns whether the rule is kept and, if not, what happened and the record to point at.
---@param spec { [1]: string, check: fun(run: Run, input: table): boolean, string?, table? }
---@return Rule
function globals.rule(spec)
  local rule = vet_rule(spec, "the rule")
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
---@field measure string|fun(run: Run, input: table): number, table? a count to total, or a function
---@field at_most (number|fun(input: table): number)?
---@field at_least (number|fun(input: table): number)?
---@field advice string? said when it is broken
local vet_budget = schema.record {
  schema.string,
  measure = schema.such_that("a count's name or a function", function(value)
    return type(value) == "string" or type(value) == "function"
  end),
  at_most = schema.optional(limit),
  at_least = schema.optional(limit),
  advice = schema.optional(schema.string),
}

---@param spec Budget
---@return Rule
function globals.budget(spec)
  local budget = vet_budget(spec, "the budget")
  if (budget.at_most == nil) == (budget.at_least == nil) then
    schema.fail("a budget needs either `at_most` or `at_least`")
  end
  local amount = budget.at_most or budget.at_least
  local bound = type(amount) == "number" and (budget.at_most and "at most " or "at least ") .. show(amount) or nil
  return schema.seal("rule", { statement = budget[1], budget = true, judge = budget.measure, advice = budget.advice,
    limit = amount, at_least = budget.at_least ~= nil, bound = bound })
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

local function apply_budget(budget, run, input)
  local figure, record
  if type(budget.judge) == "string" then
    figure = schema.at(budget.line, run.total, run, budget.judge)
    record = select(2, run:most(budget.judge))
  else
    figure, record = budget.judge(run, input)
  end
  local bound = type(budget.limit) == "function" and budget.limit(input) or budget.limit
  schema.at(budget.line, schema.number, figure, "the measure")
  schema.at(budget.line, schema.number, bound, "the limit")
  local outcome = { figure = figure, limit = bound, at_least = budget.at_least }
  outcome.kept = budget.at_least and figure >= bound or not budget.at_least and figure <= bound
  if not outcome.kept then
    point_at(record, outcome)
    outcome.message = ("%s: %s, but it must be at %s %s.%s"):format(budget.statement, show(figure),
      budget.at_least and "least" or "most", show(bound), budget.advice and " " .. budget.advice or "")
  end
  return outcome
end

---@param exercise table
---@param request { index: integer, records: table[], inputs: table, variant: string? }
local function apply(exercise, request)
  local run = make_run(request, exercise.cases[request.index].gpu)
  local input, outcomes = case.by_name(request.inputs), {}
  for i, rule in ipairs(exercise.rules) do
    outcomes[i] = (rule.budget and apply_budget or apply_rule)(rule, run, input)
  end
  return outcomes
end

return { globals = globals, apply = apply }
