/* The learner's own editor. */
#include "tutor/ui/editor.h"

#include "grader/base/file.h"
#include "grader/base/words.h"
#include "tutor/ui/terminal.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

static bool is_installed(const char *program) {
    char *path = file_find_program(program);
    bool found = path != NULL;
    free(path);
    return found;
}

static const char *chosen_editor(void) {
    const char *const variables[] = {"VISUAL", "EDITOR"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && *value)
            return value;
    }
    return is_installed("nano") || !is_installed("vi") ? "nano" : "vi";
}

static bool takes_line(const char *program) {
    const char *const known[] = {"nano",  "pico", "vi",  "vim", "nvim",   "emacs", "emacsclient",
                                 "micro", "joe",  "kak", "mg",  "mcedit", "gedit"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(file_name(program), known[i]) == 0)
            return true;
    return false;
}

/* The setting may hold flags and quotes, as in `code --wait`, or be a path with spaces. */
static void add_editor(struct words *command, const char *editor) {
    wordexp_t split;
    if (!is_installed(editor) && wordexp(editor, &split, WRDE_NOCMD) == 0) {
        words_add_list(command, (const char *const *)split.we_wordv);
        wordfree(&split);
    }
    if (command->count == 0)
        words_add(command, editor);
}

bool editor_run(const char *path, int line, struct error *error) {
    struct words command = {0};
    add_editor(&command, chosen_editor());
    if (line > 0 && takes_line(command.items[0]))
        words_add_format(&command, "+%d", line);
    words_add(&command, path);
    terminal_lend();
    pid_t child;
    int failure = posix_spawnp(&child, command.items[0], NULL, NULL, command.items, environ);
    /* Even when we are told to end, the editor keeps the terminal until the work is saved. */
    while (!failure && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    terminal_reclaim();
    if (failure)
        error_trouble(error,
                      "Cannot start the editor '%s': %s. Set VISUAL or EDITOR to one that is "
                      "installed, or open %s in another window: the tutor checks it when you save.",
                      command.items[0], strerror(failure), path);
    words_free(&command);
    return !failure;
}
