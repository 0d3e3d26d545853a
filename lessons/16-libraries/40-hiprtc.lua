local SHAPES = {
  { "x * x * %d - %d", function(x, a, b) return x * x * a - b end },
  { "sinf(%d * x) + fabsf(x) / %d", function(x, a, b) return math.sin(a * x) + math.abs(x) / b end },
  { "x < 0 ? expf(x) * %d : sqrtf(x + %d)",
    function(x, a, b) return x < 0 and math.exp(x) * a or math.sqrt(x + b) end },
}
local SHAPE_OF = { [300] = 1, [50021] = 2 }

local function c_string(text)
  return array("int8", #text + 1, function(i) return text:byte(i + 1) or 0 end)
end

return lesson {
  title = "Compile while you run, with hiprtc",
  page [[
    Sometimes the kernel is not known until the program runs: a user types a formula,
    or a size would be better as a constant. **hiprtc** is the compiler as a library.
    It takes source text, and gives machine code for the GPU that is present.

    ```text
    text ──► program ──► code ──► module ──► function ──► launch
         └──── hiprtc ────┘   └─────── the HIP runtime ────────┘
    ```

    ```cpp
    hiprtcProgram program;                         // <hip/hiprtc.h>
    hiprtcCreateProgram(&program, source.c_str(), "mine.hip",
                        0, nullptr, nullptr);      // no headers of ours
    hiprtcCompileProgram(program, 0, nullptr);     // no options
    size_t size;
    hiprtcGetCodeSize(program, &size);
    std::vector<char> code(size);
    hiprtcGetCode(program, code.data());
    hiprtcDestroyProgram(&program);
    ```

    Each call returns a `hiprtcResult`, which should be `HIPRTC_SUCCESS`. If compiling
    fails, `hiprtcGetProgramLogSize` and `hiprtcGetProgramLog` fetch the compiler's
    messages, just as the code is fetched here.

    The source needs no `#include` for `threadIdx` or `sinf`. Build it by joining
    `std::string`s with `+`. A raw string, `R"( ... )"`, may hold quotes and new lines.
  ]],
  page [[
    The runtime loads the code as a **module**, and finds a kernel in it by name. C++
    works the parameters' types into a name, so declare the kernel `extern "C"`:

    ```cpp
    // in the text:  extern "C" __global__ void fill(int *out, int n) {...}

    hipModule_t module;
    hipFunction_t kernel;
    hipModuleLoadData(&module, code.data());
    hipModuleGetFunction(&kernel, module, "fill");

    void *arguments[] = {&d_out, &n};
    hipModuleLaunchKernel(kernel, blocks, 1, 1,    // the grid, in blocks
                          256, 1, 1,               // the block
                          0, nullptr,              // shared bytes, stream
                          arguments, nullptr);
    // ... and once the kernel has finished:
    hipModuleUnload(module);
    ```

    `arguments` holds the **address of** each argument, even of one that is itself a
    pointer. Nothing checks their types or their order against the kernel's.
  ]],
  choice {
    ask = "A kernel takes `(float *data, float factor)`. The host has `float *d_data` and `double factor`. What "
      .. "does `void *arguments[] = {&d_data, &factor}` do?",
    answer = "The kernel takes half of the double's bytes for a float",
    wrong = {
      ["The double is converted to a float"] = "`<<< >>>` would convert it. Here the runtime sees only an address.",
      ["It does not compile"] = "Any address fits a `void *`, and hipcc never sees the kernel.",
      ["The launch returns an error"] = "The runtime knows how many bytes the kernel wants, but not what you have.",
    },
    explanation = "Give each argument a variable of exactly the parameter's type.",
  },
  exercise {
    id = "typed_formula",
    title = "A formula that the user typed",
    task = [[
      `formula` is a C string with an expression in the float `x`, such as
      `2 * x + sinf(x)`. Replace each of the `n` values by the formula's result for it,
      on the GPU and with many blocks. Then unload the module, and return 0.

      Users make mistakes. If the formula does not compile, leave the values alone
      and return 1. A failed check lists the formula as character codes, so print it
      with `puts` if you want to read it.
    ]],
    entry = "int apply_formula(const char *formula, float *values, int n)",
    needs = { { header = "hip/hiprtc.h", install = "the package libamdhip64-dev" } },
    headers = "typed_formula/headers",
    amd_only = true,
    sizes = { 300, 5, 1, 50021 },
    case = function(n, random)
      local values = random:floats(n)
      if n == 5 then
        local mistake = random:pick { "2 * y + 1", "sine(x)", "3 x + 1" }
        return { formula = c_string(mistake), values = values, n = n }, { values = values:copy(), returns = 1 }
      end
      local shape, a, b = SHAPES[SHAPE_OF[n] or 3], random:int(2, 9), random:int(2, 9)
      return { formula = c_string(shape[1]:format(a, b)), values = values, n = n },
        { values = values:map(function(x) return shape[2](x, a, b) end), returns = 0 }
    end,
    rules = {
      many_blocks(4),
      rule {
        "Every module that is loaded must be unloaded.",
        check = function(run)
          local loaded = run.calls.hipModuleLoadData + run.calls.hipModuleLoadDataEx + run.calls.hipModuleLoad
          local unloaded = run.calls.hipModuleUnload
          return unloaded >= loaded, ("It loaded %d, and unloaded %d."):format(loaded, unloaded)
        end,
      },
      checks_calls(),
    },
    hints = {
      "Write the kernel for one fixed formula first, on paper. Which part of its text changes from call to call?",
      "Join three strings: the kernel up to `float x = values[i]; values[i] =`, the formula, and the rest. "
        .. "Only the result of `hiprtcCompileProgram` decides whether you return 1.",
      "Declare the kernel `extern \"C\"`. Load the code, get the function, and launch `(n + 255) / 256` blocks "
        .. "with `void *arguments[] = {&d_values, &n}`.",
    },
    explanation = [[
      The formula became part of the kernel, so it runs as fast as one that you had
      written by hand. The compiler was also the parser: it knew every operator and
      function, and its log says what is wrong with a bad formula.
    ]],
    right = { "by_a_macro" },
    wrong = {
      mistake_not_reported = {
        "wrong-result", edit { "return 1;", "return 0;" },
        ask = "This formula is not valid C++. How does your caller get to know?",
      },
      module_kept = {
        "rule", edit { "CHECK(hipModuleUnload(module));", "" },
        ask = "A user tries a thousand formulas. What becomes of the code of the first 999?",
      },
      one_block = {
        "rule",
        edit { "if (i < n)", "for (; i < n; i += blockDim.x)" }, edit { "(n + 255) / 256", "1" },
        ask = "Which arguments of `hipModuleLaunchKernel` give the grid? How many compute units does yours use?",
      },
    },
  },
  page [[
    Compiling takes far longer than a launch, so keep the module for as long as the
    formula stays the same. And the text is *code*, which runs with your program's
    rights: do not compile what strangers send you.

    In a program of your own, link with `-lhiprtc`. On Debian 12 and 13 leave that out,
    since there hiprtc is part of the runtime. For a template kernel, which cannot be
    `extern "C"`, call `hiprtcAddNameExpression` before compiling, and
    `hiprtcGetLoweredName` afterwards gives the name to look up.
  ]],
  glossary = {
    hiprtc = "HIP's compiler as a library, which turns source text into kernels while a program runs.",
    ["HIP module"] = "Machine code for the GPU that a program has loaded, and whose kernels it finds by name.",
  },
  reference = {
    { "hiprtcCompileProgram(program, count, options)", "Compiles source text. The log says why it failed." },
    { "hipModuleLaunchKernel(f, gx, gy, gz, bx, by, bz, shared, stream, arguments, nullptr)",
      "Launches a module's kernel. `arguments` holds the address of each argument." },
  },
}
