/* Running one function on several cores at once. */
#ifndef SIMULATOR_SUPPORT_TEAM_H
#define SIMULATOR_SUPPORT_TEAM_H

/* `member` counts from 0, which is the caller's own thread. */
typedef void team_work(void *context, unsigned member);

/* Returns when all have. Members whose thread cannot be started are left out. */
void team_run(unsigned members, team_work *work, void *context);

#endif
