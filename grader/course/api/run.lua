-- The view of a run that rules and budgets judge.
local schema = require "schema"

---A record of simulator/protocol/README.md, which has the other fields.
---@class Record
---@field file string?
---@field line integer?
---@field [string] any

---A launch, a copy or a fill.
---@class Operation: Record
---@field operation integer its serial number
---@field stream integer 0 for the null stream
---@field device integer the GPU that its stream belongs to, from 0
---@field peer boolean? of a copy: it goes from one GPU to another
---@field after integer[] the operations that it directly waits for
---@field counts table<string, integer>? of a launch
---@field estimate { seconds: number, limits: table<string, number> }? of a launch, if the exercise is timed
---@field library boolean? of a launch: its kernel is not the learner's
---@field bytes integer? of a copy or a fill
---@field direction ("h2d"|"d2h"|"d2d"|"h2h")? of a copy

---@class Run
---@field launches Operation[]
---@field copies Operation[]
---@field fills Operation[]
---@field operations Operation[] all three, in the order in which they were issued
---@field waits Record[]
---@field allocations Record[]
---@field frees Record[]
---@field timings Record[] one for each hipEventElapsedTime
---@field returned number? what the entry function returned, if that is finite
---@field calls table<string, integer> by HIP function; 0 for one that was never called
---@field ignored { call: string, file: string?, line: integer? }[] calls whose result the program dropped
---@field gpu Gpu what the device said of itself
---@field job table<string, { value: string|number, file: string, line: integer }>? what a Slurm script asks for
---@field steps Record[] one for each srun of a Slurm script
---@field variant (integer|string)? the value of the exercise's macro in this build
local Run = {}
Run.__index, Run.__metatable = Run, false

-- The optimiser may drop these, or put something else in their place: a ballot in which every active
-- lane votes yes, a shuffle of a value that all lanes hold, the barrier of a block of one wavefront.
local FOLDABLE <const> = { ballots = true, shuffles = true, barriers = true, global_atomics = true,
  shared_atomics = true }
local asked_foldable = false

local function figure_of(launch, name)
  asked_foldable = asked_foldable or FOLDABLE[name] or false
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

---@return number microseconds the time model's estimate for all launches; it needs `timed = true`
---@return Operation? launch the longest
function Run:microseconds()
  local seconds, longest = 0, nil
  for _, launch in ipairs(self.launches) do
    local estimate = launch.estimate or schema.fail("times are estimated only in an exercise with `timed = true`")
    seconds = seconds + estimate.seconds
    longest = longest and longest.estimate.seconds >= estimate.seconds and longest or launch
  end
  return seconds * 1e6, longest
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

---@return integer blocks over all launches
function Run:blocks()
  local blocks = 0
  for _, launch in ipairs(self.launches) do
    blocks = blocks + launch.grid[1] * launch.grid[2] * launch.grid[3]
  end
  return blocks
end

---@param memory ("device"|"pinned"|"managed")? by default, all of them
---@param largest integer? leaves out the allocations of more bytes than this
---@return integer bytes that kernels loaded from such allocations, and stored to them
function Run:traffic(memory, largest)
  local counted, bytes = {}, 0
  for _, made in ipairs(self.allocations) do
    counted[made.allocation] = made.memory == (memory or made.memory) and made.bytes <= (largest or made.bytes)
  end
  for _, launch in ipairs(self.launches) do
    for _, buffer in ipairs(launch.buffers or {}) do
      bytes = bytes + (counted[buffer.allocation] and buffer.load_bytes + buffer.store_bytes or 0)
    end
  end
  return bytes
end

local function bytes_of(operation)
  return operation.counts and operation.counts.load_bytes + operation.counts.store_bytes or operation.bytes
end

---Leaves out the operations that move less than an eighth of what the typical byte's operation moves.
---@param operations Operation[] launches, or else copies and fills
---@return Operation[]
function Run:without_tokens(operations) -- luacheck: ignore 212
  local bytes, squares, kept = 0, 0.0, {}
  for _, operation in ipairs(operations) do
    bytes, squares = bytes + bytes_of(operation), squares + bytes_of(operation) ^ 2
  end
  for _, operation in ipairs(operations) do
    kept[#kept + 1] = 8 * bytes_of(operation) >= squares / bytes and operation or nil
  end
  return kept
end

-- A set of operations has a bit for each one's place in the order of issue, counted from 0. Following
-- the waits anew for each pair would run out of time on an answer with some hundred launches.
local function add(set, place)
  set[place // 64] = (set[place // 64] or 0) | 1 << place % 64
end

local function has(set, place)
  return place ~= nil and (set[place // 64] or 0) >> place % 64 & 1 == 1
end

local orders = setmetatable({}, { __mode = "k" })

---@return table<integer, integer> places by serial number
---@return table<integer, integer[]> waits by place: the set that it waits for, directly or not
local function order_of(run)
  if not orders[run] then
    local places, waits = {}, {}
    for i, operation in ipairs(run.operations) do
      local set = {}
      for _, number in ipairs(operation.after or {}) do
        if places[number] and not has(set, places[number]) then
          for word, bits in next, waits[places[number]] do
            set[word] = (set[word] or 0) | bits
          end
          add(set, places[number])
        end
      end
      places[operation.operation], waits[i - 1] = i - 1, set
    end
    orders[run] = { places, waits }
  end
  return table.unpack(orders[run])
end

---@param later Operation
---@param earlier Operation
---@return boolean waits whether `later` cannot start before `earlier` has ended
function Run:waits_for(later, earlier)
  local places, waits = order_of(self)
  local set = later and waits[places[later.operation]]
  return set ~= nil and has(set, earlier and places[earlier.operation])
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
  local places, waits = order_of(self)
  local others, overlap = {}, {}
  for _, other in ipairs(those) do
    add(others, places[other.operation])
  end
  for place = 0, #self.operations - 1 do
    local is_other = has(others, place)
    for word = 0, place // 64 do
      local earlier = word < place // 64 and -1 or (1 << place % 64) - 1
      local unordered = earlier & ~(waits[place][word] or 0)
      if unordered & (others[word] or 0) ~= 0 then
        add(overlap, place)
      end
      if is_other then
        overlap[word] = (overlap[word] or 0) | unordered
      end
    end
  end
  local count = 0
  for _, operation in ipairs(these) do
    count = count + (has(overlap, places[operation.operation]) and 1 or 0)
  end
  return count
end

schema.frame_all(Run)

local LISTS <const> = { launch = "launches", copy = "copies", fill = "fills", wait = "waits",
  allocate = "allocations", free = "frees", timing = "timings", step = "steps" }
local OPERATIONS <const> = { launch = true, copy = true, fill = true }

---@return Run
local function make_run(request, gpu)
  local run = { operations = {}, ignored = {}, gpu = gpu or request.gpu,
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
    if OPERATIONS[record.record] then
      table.insert(run.operations, record)
    end
    for _, made in ipairs(record.record == "calls" and record.made or {}) do
      run.calls[made.call] = run.calls[made.call] + made.count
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

---@return boolean asked whether a rule has asked for a count that the optimiser can lower, since the last call
local function take_asked_foldable()
  local asked = asked_foldable
  asked_foldable = false
  return asked
end

return { make = make_run, take_asked_foldable = take_asked_foldable }
