#!/bin/sh
# The same request in short options, leaving the numbers of nodes and tasks at their defaults.
#SBATCH -J squares -p mi2101x
#SBATCH -G 1 -t2   # two minutes
#SBATCH -o "%x-%j.out"

set -e
cd "$SLURM_SUBMIT_DIR"
srun -n 1 --unbuffered ./squares input.txt output.txt
