/* Looks on this machine for the programs and libraries that an exercise needs. */
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "grader/base/file.h"
#include "grader/base/words.h"
#include "grader/course/exercise.h"

static bool holds_header(const char *folder, const char *header) {
    char *path = text_format("%s/%s", folder, header);
    bool found = access(path, R_OK) == 0 && !file_is_folder(path);
    free(path);
    return found;
}

/* The first of the colon-separated folders that holds it, or NULL. */
static char *find_header(const char *folders, const char *header) {
    struct words list = {0};
    char *found = NULL;
    words_split(&list, folders, ":");
    ARRAY_EACH(folder, list)
        if (!found && holds_header(*folder, header))
            found = text_copy(*folder);
    words_free(&list);
    return found;
}

static bool has_program(const char *name) {
    char *path = file_find_program(name);
    bool found = path != NULL;
    free(path);
    return found;
}

static void add_folder(struct text *folders, const char *variable, const char *suffix) {
    const char *value = getenv(variable);
    if (value && *value)
        text_add_format(folders, "%s%s:", value, suffix);
}

/* Adds the flags that reach a header, if it is installed. */
static bool provide_header(const char *header, struct provision *provision) {
    struct text folders = {0};
    add_folder(&folders, "ROCM_PATH", "/include");
    add_folder(&folders, "CPATH", "");
    add_folder(&folders, "CPLUS_INCLUDE_PATH", "");
    text_add(&folders, "/usr/local/include:/usr/include:/opt/rocm/include");
    char *folder = find_header(folders.bytes, header);
    text_free(&folders);
    if (!folder)
        return false;
    if (strcmp(folder, "/usr/include") != 0 && strcmp(folder, "/usr/local/include") != 0) {
        ARRAY_PUSH(provision->compile_flags, text_format("-I%s", folder));
        ARRAY_PUSH(provision->link_flags, text_format("-L%s/../lib", folder));
        ARRAY_PUSH(provision->link_flags, text_format("-Wl,-rpath,%s/../lib", folder));
    }
    free(folder);
    return true;
}

static void add_sentence(char **sentences, char *sentence) {
    char *joined =
        text_format("%s%s%s", *sentences ? *sentences : "", *sentences ? " " : "", sentence);
    free(*sentences);
    free(sentence);
    *sentences = joined;
}

static void lack(struct provision *provision, const struct need *need, const char *what) {
    add_sentence(&provision->missing, text_format("%s is missing: install %s.", what,
                                                  need->install ? need->install : "it"));
}

/* The folder of the first file of that name in ROCm's tree or in Debian's, or NULL. */
static char *find_for_fortran(const char *in_rocm, const char *in_debian, const char *name) {
    const char *rocm = getenv("ROCM_PATH");
    char *patterns[] = {text_format("%s/%s/%s", rocm && *rocm ? rocm : "/opt/rocm", in_rocm, name),
                        text_format("/usr/lib/*/fortran/%s/%s", in_debian, name)};
    char *folder = NULL;
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        glob_t found;
        if (!folder && glob(patterns[i], 0, NULL, &found) == 0) {
            folder = file_folder(found.gl_pathv[0]);
            globfree(&found);
        }
        free(patterns[i]);
    }
    return folder;
}

/* For NAME.mod, our stand-in is NAME.f90. */
static void provide_module(const struct need *need, struct provision *provision) {
    int length = (int)strcspn(need->header, ".");
    char *archive = text_format("lib%s.a", need->library ? need->library : "");
    char *modules = find_for_fortran("include/*/amdgcn", "gfortran-mod-*/amdgcn", need->header),
         *libraries = find_for_fortran("lib", "gnu", archive),
         *folder = file_installed("share/hiptutor/harness/stand-ins"),
         *stand_in = text_format("%s/%.*s.f90", folder, length, need->header);
    if (modules && libraries) {
        ARRAY_PUSH(provision->compile_flags, text_format("-I%s", modules));
        ARRAY_PUSH(provision->link_flags, text_format("-L%s", libraries));
        ARRAY_PUSH(provision->link_flags, text_format("-l%s", need->library));
        add_sentence(&provision->note,
                     text_format("Built with the installed %.*s.", length, need->header));
    } else if (file_exists(stand_in)) {
        ARRAY_PUSH(provision->fortran_sources, text_copy(stand_in));
        add_sentence(&provision->note,
                     text_format("%.*s is not installed, so a small stand-in was used, not the "
                                 "real library.",
                                 length, need->header));
    } else {
        lack(provision, need, need->header);
    }
    free(stand_in);
    free(folder);
    free(libraries);
    free(modules);
    free(archive);
}

static bool provide_stand_in(const struct need *need, struct provision *provision) {
    char *ours = file_installed("share/hiptutor/harness/stand-ins");
    const char *folder =
        need->stand_in && holds_header(need->stand_in, need->header) ? need->stand_in : ours;
    bool found = holds_header(folder, need->header);
    if (found) {
        ARRAY_PUSH(provision->compile_flags, text_format("-I%s", folder));
        add_sentence(&provision->note,
                     text_format("<%s> is not installed, so a small stand-in was used, not the "
                                 "real library.",
                                 need->header));
    }
    free(ours);
    return found;
}

void need_provide(const struct need *need, struct provision *provision) {
    if (need->program && !need->examines && !has_program(need->program)) {
        lack(provision, need, need->program);
    } else if (need->header && text_ends_with(need->header, ".mod")) {
        provide_module(need, provision);
    } else if (!need->header || provide_header(need->header, provision)) {
        if (need->library)
            ARRAY_PUSH(provision->link_flags, text_format("-l%s", need->library));
        if (need->header)
            add_sentence(&provision->note,
                         text_format("Built with the installed <%s>.", need->header));
    } else if (!provide_stand_in(need, provision)) {
        lack(provision, need, need->header);
    }
}

struct provision exercise_provision(const struct exercise *exercise) {
    struct provision provision = {0};
    if (exercise->headers)
        ARRAY_PUSH(provision.compile_flags, text_format("-I%s", exercise->headers));
    ARRAY_EACH(need, exercise->needs)
        need_provide(need, &provision);
    return provision;
}

void provision_free(struct provision *provision) {
    string_list_free(&provision->compile_flags);
    string_list_free(&provision->link_flags);
    string_list_free(&provision->fortran_sources);
    free(provision->missing);
    free(provision->note);
    *provision = (struct provision){0};
}
