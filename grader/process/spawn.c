/* Starts the child of a process request. */
#include "grader/process/spawn.h"

#include "grader/base/file.h"
#include "grader/base/memory.h"
#include "grader/process/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { NAMESPACE_DESCRIPTOR = PROCESS_FIRST_FILE + PROCESS_MOST_FILES, SPARE_DESCRIPTORS = 220 };

struct handover {
    int from, to;
};

/* All that the child needs, made before the fork: another thread may hold the allocator's lock. */
struct plan {
    struct words command, environment;
    ARRAY(struct handover) handovers;
    ARRAY(int) to_close; /* by the parent, once the child has them */
    char *program;
    pid_t parent;
};

static bool names_variable(const char *setting, const char *variable) {
    size_t length = strcspn(setting, "=");
    return strncmp(setting, variable, length) == 0 && variable[length] == '=';
}

static bool is_changed(const struct words *changes, const char *variable) {
    ARRAY_EACH(change, *changes)
        if (names_variable(*change, variable))
            return true;
    return false;
}

static struct words changed_environment(const struct words *changes) {
    struct words environment = {0}, none = {0};
    changes = changes ? changes : &none;
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(changes, *variable))
            words_add(&environment, *variable);
    ARRAY_EACH(change, *changes)
        if (strchr(*change, '='))
            words_add(&environment, *change);
    return environment;
}

static void hand_over_and_close(struct plan *plan, int from, int to) {
    ARRAY_PUSH(plan->handovers, (struct handover){from, to});
    ARRAY_PUSH(plan->to_close, from);
}

/* Unlike a pipe, a socket cannot be opened by another process through /proc. */
static bool add_pipe(struct plan *plan, int *ours, int theirs) {
    int ends[2];
    if (theirs == PROCESS_RECORD_DESCRIPTOR
            ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
            : pipe2(ends, O_CLOEXEC))
        return false;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    *ours = ends[0];
    hand_over_and_close(plan, ends[1], theirs);
    return true;
}

static bool plan_descriptors(const struct process_request *request, struct plan *plan,
                             struct child *child) {
    for (int i = 0; i < PROCESS_MOST_FILES && request->files[i]; i++)
        ARRAY_PUSH(plan->handovers, (struct handover){request->files[i], PROCESS_FIRST_FILE + i});
    if (request->on_record &&
        !add_pipe(plan, &child->pipes[PIPE_RECORDS], PROCESS_RECORD_DESCRIPTOR))
        return false;
    if (request->attached)
        return true;
    int input = open(request->input ? request->input : "/dev/null", O_RDONLY | O_CLOEXEC);
    if (input >= 0)
        hand_over_and_close(plan, input, STDIN_FILENO);
    return input >= 0 && add_pipe(plan, &child->pipes[PIPE_OUTPUT], STDOUT_FILENO) &&
           add_pipe(plan, &child->pipes[PIPE_ERRORS], STDERR_FILENO);
}

static bool plan_command(const struct process_request *request, struct plan *plan,
                         struct error *error) {
    plan->environment = changed_environment(request->environment);
    if (request->sandbox) {
        int namespace = -1;
        if (!sandbox_wrap(request, NAMESPACE_DESCRIPTOR, &plan->command, &namespace, error))
            return false;
        if (namespace >= 0)
            hand_over_and_close(plan, namespace, NAMESPACE_DESCRIPTOR);
        words_free(&plan->environment);
        words_add(&plan->environment, "LC_ALL=C");
    } else {
        words_add_all(&plan->command, request->command);
    }
    const char *name = plan->command.items[0];
    plan->program = strchr(name, '/') ? text_copy(name) : file_find_program(name);
    return plan->program || error_trouble(error, "There is no program %s on the PATH.", name);
}

static void reset_signals(void) {
    for (int number = 1; number < SIGRTMIN; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 &&
            (action.sa_handler != SIG_IGN || number == SIGPIPE || number == SIGTERM))
            signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* close_range() by its number: glibc has it from 2.34, and Linux has its flag from 5.11. */
static void close_others_on_exec(void) {
    enum { CLOSE_RANGE_CALL = 436, ON_EXEC = 4, USUAL_DESCRIPTORS = 1024 };
    if (syscall(CLOSE_RANGE_CALL, STDERR_FILENO + 1, ~0u, ON_EXEC) != 0)
        for (int fd = STDERR_FILENO + 1; fd < USUAL_DESCRIPTORS; fd++)
            fcntl(fd, F_SETFD, FD_CLOEXEC);
}

static bool place_descriptors(const struct plan *plan, bool attached) {
    if (!attached)
        close_others_on_exec();
    /* In two steps, since one's place may be where another now is. */
    ARRAY_EACH(handover, plan->handovers)
        handover->from = fcntl(handover->from, F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
    ARRAY_EACH(handover, plan->handovers)
        if (dup2(handover->from, handover->to) < 0)
            return false;
    return true;
}

/* Returns only if it fails, with the cause in errno. */
static void become(const struct process_request *request, const struct plan *plan) {
    enum { BUSY_TRIES = 500, BUSY_PAUSE = 2000000 };
    reset_signals();
    if (!request->attached)
        setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != plan->parent || !place_descriptors(plan, request->attached) ||
        (request->folder && chdir(request->folder) != 0))
        return;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    rlim_t file_bytes = request->limits.file_bytes;
    if (file_bytes)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_bytes, file_bytes});
    char *no_variables[] = {NULL};
    /* Another thread's child may hold a just-written program open until its own exec. */
    for (int i = 0; i < BUSY_TRIES; i++) {
        execve(plan->program, plan->command.items,
               plan->environment.items ? plan->environment.items : no_variables);
        if (errno != ETXTBSY)
            return;
        nanosleep(&(struct timespec){0, BUSY_PAUSE}, NULL);
    }
}

/* With vfork, since a copy of a grader that holds large cases would cost more than a small case's
 * whole run. No handler of ours may run on the borrowed stack. */
static bool fork_and_exec(const struct process_request *request, const struct plan *plan,
                          pid_t *pid) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    volatile int cause = 0;
    pid_t child = vfork();
    if (child == 0) {
        become(request, plan);
        cause = errno ? errno : ECHILD;
        _exit(EXIT_FAILURE);
    }
    if (child < 0)
        cause = errno;
    else if (cause)
        waitpid(child, NULL, 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    *pid = child;
    errno = cause;
    return cause == 0;
}

bool spawn_child(const struct process_request *request, struct child *child, struct error *error) {
    /* If whoever started us ignores SIGCHLD, every exit status would be lost. */
    struct sigaction on_child;
    if (sigaction(SIGCHLD, NULL, &on_child) == 0 && on_child.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
    struct plan plan = {.parent = getpid()};
    *child = (struct child){.pipes = {-1, -1, -1}};
    bool done = plan_command(request, &plan, error);
    if (done &&
        !(plan_descriptors(request, &plan, child) && fork_and_exec(request, &plan, &child->pid)))
        done = error_trouble(error, "Cannot start %s: %s.", plan.program, strerror(errno));
    ARRAY_EACH(descriptor, plan.to_close)
        close(*descriptor);
    for (int i = 0; !done && i < PIPE_COUNT; i++)
        if (child->pipes[i] >= 0)
            close(child->pipes[i]);
    ARRAY_FREE(plan.to_close);
    ARRAY_FREE(plan.handovers);
    words_free(&plan.command);
    words_free(&plan.environment);
    free(plan.program);
    return done;
}
