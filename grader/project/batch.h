/* Reads a batch script's #SBATCH lines as sbatch does, without a Slurm. */
#ifndef GRADER_PROJECT_BATCH_H
#define GRADER_PROJECT_BATCH_H

#include "grader/verdict/finding.h"

/* Gives a `job` record for the exercise's rules. Each of name, partition, account, reservation,
 * output, error, nodes, tasks, gpus and minutes (0 for no limit) that the script sets is an object
 * with `value`, `file` and `line`. What sbatch would refuse, or silently ignore, is a finding. */
json_t *batch_read(const char *file, const char *script, struct findings *findings);

#endif
