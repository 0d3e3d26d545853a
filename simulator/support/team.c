/* Threads for a piece of work that may last only milliseconds. */
#include "simulator/support/team.h"

#include "simulator/support/heap.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

struct member {
    team_work *work;
    void *context;
    unsigned number;
    cpu_set_t allowed;
};

static void *take_part(void *argument) {
    struct member *member = argument;
    sched_setaffinity(0, sizeof member->allowed, &member->allowed);
    member->work(member->context, member->number);
    free(member);
    return NULL;
}

/* Counting round the allowed ones, from the caller's. */
static int core_of(const struct member *member) {
    int core = sched_getcpu();
    for (unsigned left = CPU_COUNT(&member->allowed) ? member->number : 0; left > 0;) {
        core = (core + 1) % CPU_SETSIZE;
        left -= CPU_ISSET(core, &member->allowed);
    }
    return core;
}

/* Linux often queues a new thread behind its maker, and moves it only after the work is done. So
 * it is born on a core of its own, and is then free to move. */
static bool start(pthread_t *thread, team_work *work, void *context, unsigned number) {
    struct member *member = HEAP_NEW(struct member);
    *member = (struct member){.work = work, .context = context, .number = number};
    sched_getaffinity(0, sizeof member->allowed, &member->allowed);
    cpu_set_t only = {0};
    CPU_SET(core_of(member), &only);
    pthread_attr_t placed;
    pthread_attr_init(&placed);
    /* The program's signals are for its own threads. */
    sigset_t everything, before;
    sigfillset(&everything);
    sigdelset(&everything, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &everything, &before);
    bool started = (pthread_attr_setaffinity_np(&placed, sizeof only, &only) == 0 &&
                    pthread_create(thread, &placed, take_part, member) == 0) ||
                   pthread_create(thread, NULL, take_part, member) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&placed);
    if (!started)
        free(member);
    return started;
}

void team_run(unsigned members, team_work *work, void *context) {
    pthread_t *threads = heap_zeroed(members, sizeof *threads);
    unsigned started = 1;
    while (started < members && start(&threads[started], work, context, started))
        started++;
    work(context, 0);
    for (unsigned i = 1; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

bool team_run_aside(team_work *work, void *context) {
    pthread_t thread;
    bool started = start(&thread, work, context, 1);
    if (started)
        pthread_detach(thread);
    return started;
}
