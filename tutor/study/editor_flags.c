/* Flags for clangd. */
#include "tutor/study/editor_flags.h"

#include "grader/base/file.h"
#include "grader/settings/toolchain.h"

#include <string.h>

#define FLAGS_FILE "compile_flags.txt"
/* The format has no comments. A file without this line is the learner's. */
#define OUR_MARK "-DHIPTUTOR_REWRITES_THIS_FILE\n"

enum { LARGEST_FILE = 1 << 20 };

static void add_flag(struct text *flags, const char *start, const char *rest) {
    char *line = text_format("\n%s%s\n", start, rest);
    if (!strstr(text_string(flags), line) && !strchr(rest, '\n'))
        text_add(flags, line + 1);
    free(line);
}

static void add_hip(struct text *flags) {
    struct words trees = toolchain_trees(NULL);
    words_add(&trees, "/usr");
    ARRAY_EACH(tree, trees) {
        char *header = text_format("%s/include/hip/hip_runtime.h", *tree);
        bool found = file_exists(header);
        free(header);
        if (found) {
            add_flag(flags, "--rocm-path=", *tree);
            break;
        }
    }
    words_free(&trees);
}

/* The host's view of a file has the kernels too, and needs no device libraries. */
static char *flags_for(const struct course *course) {
    struct text flags = {0};
    text_add(
        &flags, OUR_MARK
        "-xhip\n-std=c++17\n--cuda-host-only\n-nogpulib\n--offload-arch=" SIMULATED_ARCHITECTURE
        "\n-Wno-unused-result\n-Wno-unused-value\n");
    add_hip(&flags);
    ARRAY_EACH(exercise, course->exercises) {
        struct provision provision = exercise_provision(*exercise);
        ARRAY_EACH(flag, provision.compile_flags)
            if (text_starts_with(*flag, "-I"))
                add_flag(&flags, "", *flag);
        provision_free(&provision);
    }
    return text_take(&flags);
}

static void hide_from_git(const struct workspace *workspace) {
    char *folder = workspace_path(workspace, ".git/info"),
         *path = text_format("%s/exclude", folder);
    struct text lines = {0};
    struct error ignored;
    if ((!file_exists(path) || file_read(path, LARGEST_FILE, &lines, &ignored)) &&
        !strstr(text_string(&lines), "/" FLAGS_FILE) && file_make_folder(folder, &ignored)) {
        text_add(&lines, "\n/" FLAGS_FILE "\n/.cache/\n");
        file_write(path, lines.bytes, lines.length, &ignored);
    }
    text_free(&lines);
    free(path);
    free(folder);
}

void editor_flags_write(const struct study *study, bool afresh) {
    char *path = workspace_path(study->workspace, FLAGS_FILE);
    struct text old = {0};
    struct error ignored;
    if (workspace_is_own(workspace_folder(study->workspace)) &&
        (!file_exists(path) || (afresh && file_read(path, LARGEST_FILE, &old, &ignored) &&
                                strstr(text_string(&old), OUR_MARK)))) {
        char *flags = flags_for(study->course);
        if (strcmp(flags, text_string(&old)) != 0) {
            hide_from_git(study->workspace);
            file_write(path, flags, strlen(flags), &ignored);
        }
        free(flags);
    }
    text_free(&old);
    free(path);
}
