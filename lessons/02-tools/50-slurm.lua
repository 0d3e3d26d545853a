---A rule on one thing that the script asks Slurm for.
local function asks(statement, name, test, shown)
  return rule {
    statement,
    check = function(run)
      local option = run.job[name]
      if not option then
        return test(nil, run.job), "The script does not say."
      end
      return test(option.value, run.job), shown:format(option.value), option
    end,
  }
end

local function is_one(count)
  return (count or 1) == 1
end

return lesson {
  title = "A job for Slurm",
  page [[
    On a cluster you log in to a machine that has a compiler and no GPU. The
    GPUs are in the **compute nodes**, and a scheduler, usually **Slurm**,
    lends them out. You tell it what you need and for how long, and wait.

    ```text
     login node                 Slurm               compute node
    ┌─────────────┐  sbatch  ┌───────────┐        ┌─────────────────┐
    │ edit, hipcc │ ───────► │ the queue │ ─────► │ your script, on │
    └──────▲──────┘          └───────────┘        │ an MI210        │
           └───────────── a log file ─────────────┴─────────────────┘
    ```

    For a quick try, `srun` queues one command and shows its output:

    ```sh
    srun --partition=mi2101x --gres=gpu:1 --time=2:00 ./program
    ```

    A **partition** is a named group of nodes; `sinfo` lists your site's.
    `--gres=gpu:1` asks for one GPU. On many sites a job that does not ask
    sees none, even on a node that has eight.
  ]],
  page [[
    For anything that you will run twice, write a **batch script**: a shell
    script whose opening comments are the options.

    ```sh
    #!/bin/bash
    #SBATCH --job-name=demo
    #SBATCH --partition=gpu
    #SBATCH --nodes=1
    #SBATCH --ntasks=1
    #SBATCH --gres=gpu:1
    #SBATCH --time=00:30:00
    #SBATCH --output=demo-%j.log

    module load rocm
    srun ./demo
    ```

    Slurm stops reading `#SBATCH` lines at the first command, and says nothing
    about any that follow. In the log's name, `%j` becomes the job's number
    and `%x` its name. Some sites also want `--account` or `--reservation`.

    | Command | Does |
    | --- | --- |
    | `sbatch job.sh` | Queues the script and prints the job's number |
    | `squeue --me` | Lists your jobs: `PD` is waiting and `R` running |
    | `scancel 1234` | Withdraws or stops job 1234 |
  ]],
  page [[
    A job is killed when its time is up, and a short one starts sooner,
    because it fits into the gaps. So ask for a little more than you need, and
    mind how Slurm reads it:

    ```text
    --time=5          5 minutes         --time=5:00:00    5 hours
    --time=5:30       5 min 30 s        --time=1-5        1 day and 5 hours
    ```
  ]],
  question(function(random)
    local first = random:int(2, 9)
    return {
      ask = ("For how many minutes does `--time=0%d:00` ask?"):format(first),
      answer = first,
      wrong = { [60 * first] = "With one colon it is minutes and seconds. Hours need two colons." },
      explanation = "Many a long run has been killed early by that. Writing all three parts avoids the doubt.",
    }
  end),
  exercise {
    id = "slurm_script",
    title = "Write a batch script",
    task = [[
      The program `squares` is written, and the check builds it for you. Finish
      `job.sh`, so that it keeps the rules below and runs

      ```sh
      ./squares input.txt output.txt
      ```

      You need no cluster: the check reads the options as `sbatch` does, then
      runs the script here, with stand-ins for `srun` and `module`. On a cluster,
      `hiptutor check slurm_script --on slurm` also submits it for real.
    ]],
    project = { open = "job.sh", program = "squares", batch = "job.sh", given = { "squares.cpp" } },
    entry = "void squares(int n, const double *x, double *y)",
    sizes = { large(3001) },
    case = function(n, random)
      local x = random:doubles(n)
      return { n = n, x = x }, { y = x:map(function(v) return v * v end) }
    end,
    rules = {
      asks("The job must be named squares.", "name", function(name) return name == "squares" end,
        "It is named %s."),
      asks("It must run in the partition mi2101x.", "partition", function(name) return name == "mi2101x" end,
        "It asks for %s."),
      asks("It must have one node.", "nodes", is_one, "It asks for %s."),
      asks("It must have one task.", "tasks", is_one, "It asks for %s, and srun would start the program that often."),
      asks("It must have one GPU.", "gpus", function(count) return count == 1 end, "It asks for %s."),
      asks("Its time limit must be from 1 to 10 minutes.", "minutes",
        function(minutes) return minutes ~= nil and minutes >= 1 and minutes <= 10 end,
        "It asks for %s minutes (0 is no limit)."),
      asks("Its log must be squares-NUMBER.out, with the job's number.", "output",
        function(pattern) return pattern == "squares-%j.out" or pattern == "%x-%j.out" end, "It is %s."),
      rule { "The program must be started with srun.", check = function(run) return #run.steps > 0 end },
    },
    hints = {
      "Each rule but the last is one `#SBATCH` line. Where in the script must those lines stand?",
      "The options are `--job-name`, `--partition`, `--nodes`, `--ntasks`, `--gres`, `--time` and `--output`.",
      "One GPU is `--gres=gpu:1`, five minutes `--time=00:05:00`, and the log `--output=squares-%j.out`. The last "
        .. "line is `srun` and then the command.",
    },
    explanation = [[
      To the shell the `#SBATCH` lines are comments; only `sbatch` reads them.
      The script then runs on the node, in the folder that you submitted from.
      `srun` starts the program once for each task, with the job's GPU, and
      `%j` keeps one run's log from overwriting the last.
    ]],
    right = { "short_options" },
    wrong = {
      five_hours = { "rule", edit { "00:05:00", "05:00:00" } },
      no_gpu = { "rule", edit { "#SBATCH --gres=gpu:1\n", "" } },
      command_first = { "rule", edit { "#SBATCH --job-name", "set -e\n#SBATCH --job-name" } },
      misspelt = { "compile-error", edit { "--ntasks", "--tasks-count" } },
    },
  },
  page [[
    Partitions, accounts and module names differ from site to site, and the
    rest of the script does not. Keep this one, and change those three.
  ]],
  glossary = {
    ["batch script"] = "A shell script for `sbatch`, with the job's needs in `#SBATCH` lines before its first command.",
    partition = "A named group of a cluster's nodes, with its own queue and limits.",
    Slurm = "The scheduler that lends out the nodes of most clusters.",
  },
  reference = {
    { "sbatch FILE, squeue --me, scancel JOB", "Queues a batch script, lists your jobs, and stops one." },
    { "srun --partition=P --gres=gpu:1 --time=2:00 COMMAND", "Runs one command on a GPU node, and waits for it." },
  },
}
