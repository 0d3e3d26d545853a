/* hiptutor open */
#include "grader/base/file.h"
#include "simulator/protocol/device.h"
#include "tutor/cli/command.h"
#include "tutor/ui/tutor.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The program runs many times, so input from a pipe or a `<` is kept. The keys then come from the
 * terminal itself. Gives a path that children can open. */
static char *keep_input(struct error *error) {
    enum { LARGEST_INPUT = 256 << 20 };
    int kept = memfd_create("input", MFD_CLOEXEC);
    char chunk[BUFSIZ];
    ssize_t got = 0;
    size_t total = 0;
    while (kept >= 0 && total <= LARGEST_INPUT &&
           (got = read(STDIN_FILENO, chunk, sizeof chunk)) > 0 &&
           write(kept, chunk, (size_t)got) == got)
        total += (size_t)got;
    if (total > LARGEST_INPUT)
        error_refuse(error, "The input is over %d MiB. Put it in a file, and use --input.",
                     LARGEST_INPUT >> 20);
    else if (kept < 0 || got != 0 || !freopen("/dev/tty", "r", stdin))
        error_trouble(error, "Cannot keep the input: %s. Put it in a file, and use --input.",
                      strerror(errno));
    else
        return text_format("/proc/self/fd/%d", kept);
    return NULL;
}

static bool can_read(const char *path, struct error *error) {
    if (file_is_folder(path))
        return error_refuse(error, "%s is a folder. Name the source files in it.", path);
    return access(path, R_OK) == 0 ||
           error_refuse(error, "Cannot read %s: %s.", path, strerror(errno));
}

static enum status run(const struct invocation *invocation, struct error *error) {
    enum { MOST_BUDGET = 1000000 };
    const char *input = invocation_value(invocation, FLAG_INPUT);
    uint64_t budget = 0, devices = 0;
    if (!invocation_number(invocation, FLAG_BUDGET, 1, MOST_BUDGET, &budget, error) ||
        !invocation_number(invocation, FLAG_DEVICES, 1, MOST_DEVICES, &devices, error) ||
        (input && !can_read(input, error)))
        return error->status;
    ARRAY_EACH(path, invocation->operands)
        if (!can_read(*path, error))
            return error->status;
    if (!isatty(STDOUT_FILENO)) {
        error_refuse(error,
                     "`open` needs a terminal. `hiptutor run` takes the same files and flags.");
        return error->status;
    }
    char *kept = isatty(STDIN_FILENO) ? NULL : keep_input(error);
    struct program_request request = {.files = invocation->operands.items,
                                      .flags = invocation->compiler_flags.items,
                                      .arguments = invocation->arguments.items,
                                      .budget = (double)budget,
                                      .devices = (unsigned)devices,
                                      .input = input ? input : kept};
    bool done = (kept || isatty(STDIN_FILENO)) && tutor_open_program(&request, error);
    free(kept);
    return done ? STATUS_SUCCESS : error->status;
}

const struct command command_open = {
    .name = "open",
    .operands = "FILE... [-- ARGS]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "Look at any HIP program in the tutor's screens",
    .details =
        "It takes the files and the compiler's flags that `run` takes, and shows the findings, "
        "the index map, the debugger, the profile and the timeline. The program runs on the "
        "simulator, again at each save and for each screen.",
    .flags =
        (const struct flag[]){
            {FLAG_INPUT, "F", "Give the program F as its input, as `< F` does"},
            {FLAG_BUDGET, "N", "Let it run N times longer before that counts as a hang"},
            {FLAG_DEVICES, "N", "Simulate N MI210s, not one"},
            {0},
        },
    .runs_program = true,
    .run = run,
};
