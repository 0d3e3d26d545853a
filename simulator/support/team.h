/* Running one function on several cores at once. */
#ifndef SIMULATOR_SUPPORT_TEAM_H
#define SIMULATOR_SUPPORT_TEAM_H

#include <stdbool.h>

/* `member` counts from 0, which is the caller's own thread. */
typedef void team_work(void *context, unsigned member);

/* Returns when all have. Members whose thread cannot be started are left out. */
void team_run(unsigned members, team_work *work, void *context);

/* On another core, as member 1, without waiting for it. False if no thread could be started. */
bool team_run_aside(team_work *work, void *context);

#endif
