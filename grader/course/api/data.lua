-- Arrays and random numbers: their types, and the methods that need no C.
local native = require "native"
local schema = require "schema"

---@alias ElementType
---| "double" | "float" | "int" | "bool"
---| "int8" | "int16" | "int32" | "int64" | "uint8" | "uint16" | "uint32" | "uint64"

---Numbers of one C type, indexed from 0. `#a` is their count.
---@class Array
---@field [integer] number
---@field abs fun(self: Array): Array as doubles
---@field as fun(self: Array, type: ElementType): Array
---@field copy fun(self: Array): Array
---@field map fun(self: Array, f: (fun(value: number, index: integer): number), type: ElementType?): Array
---@field max fun(self: Array): number, integer
---@field min fun(self: Array): number, integer
---@field slice fun(self: Array, first: integer, count: integer?): Array
---@field sorted fun(self: Array): Array
---@field sum fun(self: Array): number
---@field times fun(self: Array, other: Array, inner: integer): Array the matrix product, as doubles
---@field transposed fun(self: Array, columns: integer): Array
---@field type fun(self: Array): ElementType
local Array = native.array_methods

---@type fun(type: ElementType, count: integer|number[], fill: (number|boolean|fun(index: integer): number)?): Array
local array = native.array

---@param other Array
---@param combine fun(mine: number, theirs: number): number
---@param type ElementType?
---@return Array
function Array:zip(other, combine, type)
  if #other ~= #self then
    schema.fail("zip needs arrays of one length, not %d and %d", #self, #other)
  end
  return self:map(function(value, i) return combine(value, other[i]) end, type)
end

---@param other Array
---@return number
function Array:dot(other)
  if #other ~= #self then
    schema.fail("dot needs arrays of one length, not %d and %d", #self, #other)
  end
  return #self > 0 and self:times(other, #self)[0] or 0
end

---@param keep fun(value: number, index: integer): boolean
---@return Array
function Array:filter(keep)
  local kept, count = self:copy(), 0
  for i = 0, #self - 1 do
    if keep(self[i], i) then
      kept[count], count = self[i], count + 1
    end
  end
  return kept:slice(0, count)
end

---@param type ElementType?
---@return Array sums each element plus all those before it
function Array:running_sum(type)
  local sum = 0
  return self:map(function(value)
    sum = sum + value
    return sum
  end, type)
end

---@return number[] list an ordinary Lua list, from 1
function Array:list()
  local list = {}
  for i = 1, #self do
    list[i] = self[i - 1]
  end
  return list
end

---Seeded random numbers. Integer ranges include both ends; real ones default to -1 up to 1.
---@class Random
---@field array fun(self: Random, type: ElementType, count: integer, least: number?, most: number?): Array
local Random = native.random_methods

for name, type in pairs { int = "int32", float = "float", double = "double" } do
  Random[name .. "s"] = function(self, count, least, most)
    return self:array(type, count, least, most)
  end
  Random[name] = function(self, least, most)
    return self:array(name == "int" and "int64" or type, 1, least, most)[0]
  end
end

---@class Random
---@field int fun(self: Random, least: integer, most: integer): integer
---@field float fun(self: Random, least: number?, most: number?): number
---@field double fun(self: Random, least: number?, most: number?): number
---@field ints fun(self: Random, count: integer, least: integer, most: integer): Array
---@field floats fun(self: Random, count: integer, least: number?, most: number?): Array
---@field doubles fun(self: Random, count: integer, least: number?, most: number?): Array

---@generic T
---@param list T[]
---@return T
function Random:pick(list)
  return list[self:int(1, #list)]
end

---@param count integer
---@return Array order the numbers from 0 to count - 1, shuffled
function Random:permutation(count)
  local order, draws = array("int", count), self:ints(count, 0, 0x7fffffff)
  for i = 0, count - 1 do
    local j = draws[i] % (i + 1)
    order[i] = order[j]
    order[j] = i
  end
  return order
end

schema.frame_all(Array)
schema.frame_all(Random)

local globals = {}

---@param count integer
---@param size integer
---@return integer groups how many groups of `size` cover `count`
function globals.ceil_div(count, size)
  return (count + size - 1) // size
end

return { globals = globals }
