return lesson {
  title = "When the fault is not in your code",
  teaches = { "unsupported" },
  page [[
    Between your source and the card stands **ROCm**, AMD's software for it.
    Each layer can be the wrong version, or missing, and each has a way to ask.

    ```text
    your shell     which ROCm is on the PATH?     module list, which hipcc
        ▼
    hipcc          how is it set up?              hipconfig --full
        ▼
    clang          what was it really told?       HIPCC_VERBOSE=1
        ▼
    HIP runtime    which calls, which results?    AMD_LOG_LEVEL=3
        ▼
    driver, GPU    is there one at all?           rocminfo
    ```

    A cluster keeps several versions side by side, as **modules**. Loading one
    only sets variables such as `PATH`, and only in the present shell. So load
    the same one when you build and in the job that runs the program.

    ```sh
    module avail rocm      # what is there? Some sites call it hip
    module load rocm
    module list            # what have I loaded?
    hipconfig --version
    hipconfig --platform   # amd, or nvidia where hipcc calls nvcc
    ```
  ]],
  page [[
    Two variables make the tools talk. Written before a command, a variable
    holds for that command alone; in a batch script, `export` it.

    ```sh
    HIPCC_VERBOSE=1 hipcc --offload-arch=gfx90a program.cpp
    AMD_LOG_LEVEL=3 ./program 2> log.txt
    ```

    The first acts while **building**. It prints the whole clang command, with
    every folder and option that hipcc added.

    The second acts while **running**, on a real AMD GPU, with no rebuild:

    | `AMD_LOG_LEVEL` | Prints |
    | --- | --- |
    | 0 | Nothing, which is the default |
    | 1 | Errors |
    | 2 | Warnings too |
    | 3 | Every HIP call too, with its arguments and result |
    | 4 | The runtime's inner workings too |

    Each line starts with its level, so `grep '^:1:' log.txt` finds the errors.
    A failure of `hsa_init` near the top means that the runtime could not reach
    a GPU: you are on a node without one, or may not use it.
  ]],
  choice(function(random)
    local tools = {
      ["`HIPCC_VERBOSE=1`"] = "That shows the compiler's command, during a build.",
      ["`AMD_LOG_LEVEL=3`"] = "That lists the HIP calls of a running program.",
      ["`module list`"] = "That shows which software this shell has loaded.",
      ["`rocminfo`"] = "That lists the GPUs, and their architectures.",
    }
    local trouble = random:pick {
      { "A build picks up a header from the wrong folder.", "`HIPCC_VERBOSE=1`" },
      { "A program whose source you lack gives up, and you want to know which HIP call failed.", "`AMD_LOG_LEVEL=3`" },
      { "You do not know what to put after `--offload-arch=` for this node.", "`rocminfo`" },
    }
    return {
      ask = trouble[1] .. " What do you try first?",
      answer = trouble[2],
      wrong = tools,
      explanation = tools[trouble[2]],
    }
  end),
  choice {
    ask = "Yesterday you built a program. Today, in a new shell, it cannot find `libamdhip64.so`. What is likeliest?",
    answer = "The ROCm module is not loaded in this shell",
    wrong = {
      ["It was built for the wrong architecture"] = "That shows later, once the runtime has been found and started.",
      ["The node has no GPU"] = "Then the library would load, and the first HIP call would fail.",
    },
    explanation = "That library is the HIP runtime, and the module is what tells the system where it is.",
  },
  page [[
    Work from the top of the ladder down, and keep the output of `hipconfig`
    and `module list` for when you ask for help.

    Here, `hiptutor doctor` makes such checks for you. The simulator takes the
    place of the runtime, so `AMD_LOG_LEVEL` does nothing on it. It also lacks
    a few of HIP's features, such as textures. It then says **unsupported**,
    which is its own limit and never counts against you.
  ]],
  glossary = {
    module = "A named set of environment variables that selects one version of some software on a cluster.",
    ROCm = "AMD's open-source software for GPU computing: driver, runtime, compiler, libraries and tools.",
  },
  reference = {
    { "hipconfig --full", "Shows HIP's version, platform and folders." },
    { "HIPCC_VERBOSE=1", "Makes hipcc print the compiler command that it runs." },
    { "AMD_LOG_LEVEL=3", "Makes AMD's runtime log every call. 1 logs only errors." },
    { "module avail, module load NAME, module list", "Finds, selects and lists software on a cluster." },
  },
}
