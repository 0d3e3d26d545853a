#!/bin/bash
#SBATCH --job-name=squares
#SBATCH --partition=mi2101x
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --gres=gpu:1
#SBATCH --time=00:05:00
#SBATCH --output=squares-%j.out

echo "Job $SLURM_JOB_ID is on $(hostname)"

srun ./squares input.txt output.txt
