-- Budgets that many exercises need, against the usual ways round their subject.
local schema = require "schema"
local budget, rule = require("rules").globals.budget, require("rules").globals.rule

local globals = {}

---Against one block that does the whole job. A launch takes as long as its busiest block, so idle
---blocks and token launches earn nothing, and a small last step in one block costs little.
---@param least number well under the blocks of 1024 threads that cover the largest case
---@return Rule
function globals.many_blocks(least)
  return budget {
    "Blocks that share the work",
    measure = function(run)
      local most, launch = run:most("busiest_block_bytes")
      -- Atomics, and reads of __device__ variables, count no bytes.
      if most == 0 then
        return run:blocks() / #run.launches, launch
      end
      return run:total("load_bytes", "store_bytes") / run:total("busiest_block_bytes"), launch
    end,
    at_least = schema.number(least, "the number of blocks"),
    advice = "A block runs on one compute unit, and the others stand idle. Give each block a part of the data.",
  }
end

---Against one lane that works while the rest of its wavefront waits.
---@param least number of 64
---@param advice string?
---@return Rule
function globals.busy_lanes(least, advice)
  return budget {
    "Active lanes in the average instruction",
    measure = function(run)
      return run:total("active_lanes") / math.max(1, run:total("vector_instructions")), run.launches[1]
    end,
    at_least = schema.number(least, "the number of lanes"),
    advice = advice,
  }
end

---Against threads that each fetch what they should get from one another.
---@param input string the parameter whose elements are counted
---@param most number
---@param advice string?
---@return Rule
function globals.few_reads(input, most, advice)
  local bytes = { double = 8, float = 4, int = 4, bool = 1 }
  schema.string(input, "the parameter's name")
  return budget {
    "Global reads for each element",
    measure = function(run, inputs)
      local values = inputs[input] or schema.fail("the case has no input named '%s'", input)
      local size = bytes[values:type()] or tonumber(values:type():match("%d+")) // 8
      return (run:total("load_bytes") / size + run:total("constant_loads")) / #values, select(2, run:most("load_bytes"))
    end,
    at_most = schema.number(most, "the number of reads"),
    advice = advice,
  }
end

---Against a reduction with no tree, in which a thread loops over the values of its whole block. The limit
---leaves room for a last wavefront that needs no barriers, and for a tree of two wide levels.
---@param bytes integer of one value
---@return Rule
function globals.short_steps(bytes)
  schema.integer(bytes, "the size of a value")
  return budget {
    "Values that a thread reads from shared memory between two barriers",
    measure = function(run)
      local most, launch = run:most("longest_shared_read")
      return most / bytes, launch
    end,
    at_most = 40,
    advice = "That is a loop over the block. In one level of a tree, a thread combines two values.",
  }
end

---Against a reduction in which each thread hands its own result on.
---@param bytes integer of one value
---@return Rule
function globals.few_results(bytes)
  schema.integer(bytes, "the size of a value")
  return budget {
    "Results that a wavefront hands on, by atomics or to the host",
    measure = function(run)
      local results = run:total("global_atomics", "shared_atomics") + run:copied("d2h") / bytes
      return results / run:total("waves"), run.launches[1]
    end,
    at_most = 16,
    advice = "Let the threads of a block combine their values, and only one of them hand the result on.",
  }
end

---Against an answer that would go on with a buffer which it never got, or a copy which never came.
---@return Rule
function globals.checks_calls()
  return rule {
    "Every allocation and copy must have its result looked at.",
    check = function(run)
      for _, dropped in ipairs(run.ignored) do
        if dropped.call:find("Malloc") or dropped.call:find("^hipMemcpy") then
          return false, ("If this %s failed, nothing would notice."):format(dropped.call), dropped
        end
      end
      return true
    end,
  }
end

return { globals = globals }
