-- Turns what an exercise's `case` function returns into one argument for each parameter.
local native = require "native"
local schema = require "schema"

local globals = {}

local RELATIVE <const> = { float = 1e-5, double = 1e-12 }

local values = schema.such_that("a number, an array or a list of numbers", function(value)
  local kind = type(value)
  return kind == "number" or kind == "boolean" or kind == "table" or native.array_type(value)
end)

-- The buffer is made outside the interpreter, where its memory is not bounded.
local modest = schema.such_that("from 0 to 2^28", function(value) return value >= 0 and value <= 1 << 28 end)

local function extent(value, what)
  return modest(schema.integer(value, what), what)
end

---@alias Values Array|(number|boolean)[]|number|boolean

---What `expect` and `matrix` give, to stand among the inputs or outputs of a case.
---@class Described: table

---@class Expectation
---@field [1] Values? the values; without them only `verify` looks at the output
---@field from_solution boolean? the values are what the solution gives
---@field terms Values? the sum of the magnitudes of the terms behind each element, or behind any
---@field relative number?
---@field absolute number?
---@field unordered boolean?
---@field room integer? the buffer's length, when the values fill only its start
---@field columns integer? of a row-major matrix
---@field picture boolean?
local validate_expectation = schema.record {
  schema.optional(values),
  from_solution = schema.optional(schema.boolean),
  terms = schema.optional(values),
  relative = schema.optional(schema.amount),
  absolute = schema.optional(schema.amount),
  unordered = schema.optional(schema.boolean),
  room = schema.optional(extent),
  columns = schema.optional(extent),
  picture = schema.optional(schema.boolean),
}

---@param spec Expectation
---@return Described
function globals.expect(spec)
  local expectation = validate_expectation(spec, "expect")
  if expectation.picture and (expectation.columns or 0) == 0 then
    schema.fail("a picture needs `columns`")
  elseif expectation.from_solution and expectation[1] ~= nil then
    schema.fail("an output takes values or `from_solution`, not both")
  elseif expectation.unordered and expectation.terms and type(expectation.terms) ~= "number" then
    schema.fail("an unordered output takes one number for `terms`")
  end
  return schema.seal("data", expectation)
end

---Marks an input or an output as a row-major matrix, so that it is shown as one.
---@param elements Values
---@param columns integer
---@return Described
function globals.matrix(elements, columns)
  return globals.expect { elements, columns = columns }
end

local function to_array(value, type_name, pointer, what)
  local scalar = type(values(value, what)) == "number" or type(value) == "boolean"
  if pointer == false and not scalar then
    schema.fail("%s must be one number, since it is not a pointer", what)
  end
  if native.array_type(value) == type_name then
    return value
  end
  local done, result = pcall(function()
    return native.array_type(value) and value:as(type_name) or native.array(type_name, scalar and { value } or value)
  end)
  return done and result or schema.fail("in %s, %s", what, (result:gsub("^[%w/]+:%d+: ", "")))
end

local function unwrap(value)
  return schema.sealed(value, "data") or { value }
end

local function largest(array)
  local size = native.largest(array)
  return size < math.huge and size or 0
end

local function add_expectation(argument, parameter, wanted, tolerance)
  local what = "the expected " .. parameter.name
  if parameter.constant and parameter.pointer then
    schema.fail("%s points to const, so it cannot be an output", parameter.name)
  end
  argument.expected = wanted[1] ~= nil and to_array(wanted[1], parameter.type, parameter.pointer, what) or nil
  local count = argument.expected and #argument.expected
  argument.room = argument.value and #argument.value or wanted.room or count
    or schema.fail("%s needs values or `room`", what)
  if (count or 0) > argument.room then
    schema.fail("%s has %d elements, but its buffer only %d", what, count, argument.room)
  end
  if wanted.terms then
    argument.terms = to_array(wanted.terms, "double", nil, "`terms` of " .. what)
    if #argument.terms ~= 1 and #argument.terms ~= (count or wanted.from_solution and argument.room) then
      schema.fail("`terms` of %s must be one number, or one for each element", what)
    end
  end
  if RELATIVE[parameter.type] then
    argument.relative = wanted.relative or tolerance.relative or RELATIVE[parameter.type]
    argument.absolute = wanted.absolute or tolerance.absolute
  else
    argument.relative, argument.absolute = wanted.relative, wanted.absolute
  end
  argument.output, argument.unordered, argument.picture = true, wanted.unordered, wanted.picture
  argument.columns, argument.from_solution = wanted.columns or argument.columns, wanted.from_solution
end

local function make_argument(parameter, input, output, tolerance)
  local argument = {}
  if input ~= nil then
    local given = unwrap(input)
    argument.value = to_array(given[1], parameter.type, parameter.pointer, "the input " .. parameter.name)
    argument.columns = given.columns
  elseif output == nil or not parameter.pointer then
    schema.fail("`case` gives no value for %s", parameter.name)
  end
  if output ~= nil and not parameter.pointer then
    schema.fail("%s is not a pointer, so it cannot be an output", parameter.name)
  elseif output ~= nil then
    add_expectation(argument, parameter, unwrap(output), tolerance)
  end
  return argument
end

---Without `terms`, an element may be the small difference of numbers as large as any in the case.
local function add_default_terms(arguments)
  local inputs = 0
  for _, argument in ipairs(arguments) do
    if argument.value and RELATIVE[argument.value:type()] then
      inputs = math.max(inputs, largest(argument.value))
    end
  end
  for _, argument in ipairs(arguments) do
    if (argument.expected or argument.from_solution) and not argument.terms then
      local own = argument.expected and largest(argument.expected) or 0
      argument.terms = native.array("double", { math.max(inputs, own) })
    end
  end
end

local function refuse_strangers(given, known, what)
  for _, name in ipairs(schema.sorted_keys(schema.table(given, what))) do
    if not known[name] then
      schema.fail("%s name '%s', which is not a parameter of `entry`", what, name)
    end
  end
end

local function assemble(exercise, request, inputs, outputs)
  local made, known = { arguments = {}, verified = exercise.verify ~= nil }, {}
  for _, parameter in ipairs(request.parameters) do
    known[parameter.name] = true
  end
  refuse_strangers(inputs, known, "the inputs that `case` returns")
  local checks_printed = not known.printed
  known.printed, known.returns = true, request.result ~= nil
  refuse_strangers(outputs, known, "the outputs that `case` returns")
  for i, parameter in ipairs(request.parameters) do
    made.arguments[i] = make_argument(parameter, inputs[parameter.name], outputs[parameter.name], exercise.tolerance)
  end
  if request.result then
    local result, wanted = {}, unwrap(outputs.returns)
    if wanted[1] == nil and not wanted.from_solution and not exercise.verify then
      schema.fail("`entry` returns a value, so the outputs of `case` need `returns`")
    end
    wanted.room = 1
    add_expectation(result, request.result, wanted, exercise.tolerance)
    table.insert(made.arguments, result)
  end
  if checks_printed and outputs.printed then
    made.printed = schema.list_of(schema.string)(outputs.printed, "`printed`")
  end
  for _, argument in ipairs(made.arguments) do
    if argument.from_solution and exercise.project then
      schema.fail("`from_solution` is not for a project")
    end
  end
  add_default_terms(made.arguments)
  return made
end

---@param size Size
---@param most integer? that no number in it is to exceed
---@return Size
local function within(size, most)
  if not most or type(size) ~= "table" then
    return most and math.type(size) == "integer" and math.min(size, most) or size
  end
  local smaller = {}
  for key, value in next, size do
    smaller[key] = math.type(value) == "integer" and math.min(value, most) or value
  end
  return smaller
end

---@param exercise table
---@param request { index: integer, seed: integer, parameters: table[], result: table?, extent: integer?,
--- readable: boolean }
local function make(exercise, request)
  local random = native.random(request.seed, ("%s %d"):format(exercise.id, request.index), request.readable)
  local inputs, outputs = exercise.case(within(exercise.cases[request.index].size, request.extent), random)
  return schema.at(native.line_of(exercise.case), assemble, exercise, request, inputs, outputs)
end

---@param given table<string, { values: Array, pointer: boolean }>
---@return table<string, Array|number>
local function by_name(given)
  local named = {}
  for name, item in pairs(given) do
    named[name] = item.pointer and item.values or item.values[0]
  end
  return named
end

---@param exercise table
---@param request { inputs: table, outputs: table }
local function verify(exercise, request)
  local right, complaint = exercise.verify(by_name(request.outputs), by_name(request.inputs))
  return schema.at(native.line_of(exercise.verify), function()
    if schema.boolean(right, "what `verify` returns") then
      return {}
    end
    return { complaint = schema.optional(schema.string, "The result is not right.")(complaint, "the complaint") }
  end)
end

return { globals = globals, make = make, verify = verify, by_name = by_name }
