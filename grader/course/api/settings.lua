-- What a settings file returns. docs/gpus-and-slurm.md describes each field.
local schema = require "schema"

local optional = schema.optional
local path = optional(schema.matching("^[^%c]+$", "a path"))
local word = schema.matching("^[%w_][%w_.,:/+=@()-]*$", "a name without spaces or quotes")

local function one_of(wanted, choices)
  return optional(schema.such_that(wanted, function(value) return choices[value] end))
end

---Slurm takes a bare number for minutes, so Lua's numbers will do too.
local function time_limit(value, what)
  local text = math.type(value) == "integer" and tostring(value) or value
  return schema.matching("^%d[%d:-]*$", 'minutes, or a time such as "1:30:00"')(text, what)
end

---A list, with a mark that tells an empty one from none.
local function modules(value, what)
  return { names = schema.list_of(word)(value, what) }
end

---@class Settings
---@field on? "sim"|"gpu"|"slurm"
---@field job_on? "sim"|"gpu"
---@field hipcc? string
---@field nvcc? string
---@field architecture? string
---@field partition? string
---@field account? string
---@field reservation? string
---@field gres? string
---@field time? string|integer
---@field modules? string[]
---@field job_folder? string
local vet = schema.record {
  on = one_of('"sim", "gpu" or "slurm"', { sim = true, gpu = true, slurm = true }),
  job_on = one_of('"sim" or "gpu"', { sim = true, gpu = true }),
  hipcc = path,
  nvcc = path,
  architecture = optional(schema.matching("^[gs][fm][x_]%w+$", 'a name such as "gfx90a" or "sm_90"')),
  partition = optional(word),
  account = optional(word),
  reservation = optional(word),
  gres = optional(word),
  time = optional(time_limit),
  modules = optional(modules),
  job_folder = path,
}

local globals = {}

---@param spec Settings
function globals.settings(spec)
  return schema.seal("settings", vet(spec, "the settings"))
end

return { globals = globals }
