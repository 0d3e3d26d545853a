/* Stopping a check or a run from outside. */
#include "grader/process/cancel.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int requested;

static void note_signal(int number) {
    /* A closing terminal sends SIGHUP first, and whatever follows must not cancel a Slurm job. */
    int none = 0;
    atomic_compare_exchange_strong(&requested, &none, number);
}

void cancel_on_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, before;
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    /* Under nohup, a hang-up is not meant for us. */
    if (sigaction(SIGHUP, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

int cancel_requested(void) {
    return requested;
}
