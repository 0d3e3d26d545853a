/* Takes a launch's counts as its wavefronts run. */
#ifndef SIMULATOR_CHECK_COUNTS_H
#define SIMULATOR_CHECK_COUNTS_H

#include "simulator/protocol/counts.h"

struct access;
struct step;
struct wave;

/* Where the counts of this step go. */
struct counts *counts_for(struct wave *wave, struct step *step);

/* After any instruction; `exec` is the mask from before it. */
void counts_step(struct wave *wave, struct step *step, uint64_t exec);
void counts_global(const struct access *access, uint64_t lanes);
void counts_shared(const struct access *access, uint64_t lanes);
void counts_wave_end(struct wave *wave);

#endif
