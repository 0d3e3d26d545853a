/* Threads for a piece of work that may last only milliseconds. */
#include "simulator/support/team.h"

#include "simulator/support/heap.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>

struct member {
    team_work *work;
    void *context;
    unsigned number;
    cpu_set_t allowed;
    pthread_t thread;
};

static void *take_part(void *argument) {
    const struct member *member = argument;
    sched_setaffinity(0, sizeof member->allowed, &member->allowed);
    member->work(member->context, member->number);
    return NULL;
}

static int next_core(const cpu_set_t *allowed, int core) {
    for (int step = 1; step < CPU_SETSIZE; step++)
        if (CPU_ISSET((core + step) % CPU_SETSIZE, allowed))
            return (core + step) % CPU_SETSIZE;
    return core;
}

/* Linux often queues a new thread behind its maker, and moves it only after the work is done. So
 * it is born on a core of its own, and is then free to move. */
static bool start_on(struct member *member, int core) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    pthread_attr_t placed;
    pthread_attr_init(&placed);
    bool started = pthread_attr_setaffinity_np(&placed, sizeof only, &only) == 0 &&
                   pthread_create(&member->thread, &placed, take_part, member) == 0;
    pthread_attr_destroy(&placed);
    return started || pthread_create(&member->thread, NULL, take_part, member) == 0;
}

void team_run(unsigned members, team_work *work, void *context) {
    struct member *team = heap_zeroed(members, sizeof *team);
    cpu_set_t allowed = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    /* The program's signals are for its own threads. */
    sigset_t everything, before;
    sigfillset(&everything);
    sigdelset(&everything, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &everything, &before);
    unsigned started = 1;
    for (int core = sched_getcpu(); started < members; started++) {
        team[started] = (struct member){
            .work = work, .context = context, .number = started, .allowed = allowed};
        core = next_core(&allowed, core);
        if (!start_on(&team[started], core))
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    work(context, 0);
    for (unsigned i = 1; i < started; i++)
        pthread_join(team[i].thread, NULL);
    free(team);
}
