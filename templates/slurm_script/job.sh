#!/bin/bash
# Runs ./squares on a GPU node. On a cluster:
#   hipcc --offload-arch=gfx90a squares.cpp -o squares && sbatch job.sh

# TODO 1: name the job, and choose its partition.
# TODO 2: ask for one node, one task and one GPU.
# TODO 3: set a time limit, and the name of the log.

echo "Job $SLURM_JOB_ID is on $(hostname)"

# TODO 4: start the program as a step of the job.
