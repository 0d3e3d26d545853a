/* Builds a project with make, with CMake, or with hipcc and gfortran. */
#include "grader/project/construct.h"

#include "grader/base/file.h"
#include "grader/project/tool.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_PROGRAM = 256 << 20, ASKING_SECONDS = 60 };

static bool require(const struct site *site, const char *const *command_words) {
    struct words command = {0};
    words_add_list(&command, command_words);
    watcher_tell(&site->request->watcher, WATCHER_COMPILING, "Running %s", command_words[0]);
    bool succeeded = tool_require(site, &command);
    words_free(&command);
    return succeeded;
}

#define REQUIRE(site, ...) require(site, (const char *const[]){__VA_ARGS__, NULL})

static bool has_code_for_mi210(const struct site *site, const struct text *program) {
    static const char any[] = "amdgcn-amd-amdhsa--gfx";
    static const char ours[] = "amdgcn-amd-amdhsa--" SIMULATED_ARCHITECTURE;
    if (memmem(program->bytes, program->length, ours, strlen(ours)) ||
        !memmem(program->bytes, program->length, any, strlen(any)))
        return true;
    site_finding(site, FINDING_INVALID_LAUNCH,
                 text_format("%s was built, but for another GPU: an MI210 could launch none of its "
                             "kernels.",
                             site->project->program))
        ->advice =
        text_copy("Where is the compiler told the architecture, " SIMULATED_ARCHITECTURE "?");
    return false;
}

/* The build may have left a link to something that it could not see itself. */
static bool lies_in_site(const struct site *site, const char *path) {
    char *real = realpath(path, NULL), *folder = realpath(site->stage.folder, NULL);
    bool inside = real && folder && text_starts_with(real, folder) && real[strlen(folder)] == '/';
    free(folder);
    free(real);
    return inside;
}

/* Out of reach of the program, which could otherwise put such a link there between two cases. */
static bool keep_product(struct site *site, const struct text *program) {
    struct error error;
    site->product = text_format("%s/product", site->stage.scratch);
    bool kept = file_write(site->product, program->bytes, program->length, &error) &&
                (chmod(site->product, 0755) == 0 ||
                 error_trouble(&error, "cannot make %s a program: %m", site->product));
    if (!kept)
        result_give_up(site->result, "%s", error.message);
    return kept;
}

static bool find_product(struct site *site, const char *folder) {
    char *name = text_format("%s%s", folder, site->project->program);
    struct text program = {0};
    struct error ignored;
    site->program = site_path(site, name);
    bool found = lies_in_site(site, site->program) &&
                 file_read(site->program, LARGEST_PROGRAM, &program, &ignored) &&
                 text_starts_with(text_string(&program), "\177ELF");
    if (!found)
        site_finding(site, FINDING_COMPILE_ERROR,
                     text_format("The build ended, but it made no program %s.", name));
    found = found && has_code_for_mi210(site, &program) && keep_product(site, &program);
    text_free(&program);
    free(name);
    return found;
}

static bool build_with_cmake(struct site *site) {
    char *compiler = text_format("-DCMAKE_CXX_COMPILER=%s", site->toolchain.program);
    bool built = REQUIRE(site, "cmake", "-B", "build", compiler) &&
                 REQUIRE(site, "cmake", "--build", "build") && find_product(site, "build/");
    free(compiler);
    return built;
}

/* What an installed compiler's wrapper says that it would pass on. */
static bool ask_tool(const struct site *site, const char *tool, const char *question,
                     struct words *answer) {
    struct words command = {0};
    WORDS_ADD(&command, tool, question);
    struct process_outcome outcome = process_run_tool(&command, ASKING_SECONDS);
    bool answered = process_succeeded(&outcome);
    if (answered)
        words_split(answer, text_string(&outcome.output), " \n");
    else
        result_give_up(site->result, "`%s %s` failed. This exercise needs %s.", tool, question,
                       strcmp(tool, "mpicxx") == 0 ? "Open MPI" : tool);
    process_outcome_free(&outcome);
    words_free(&command);
    return answered;
}

static bool add_fortran_runtime(struct site *site) {
    struct words library = {0};
    bool known = ask_tool(site, "gfortran", "-print-file-name=libgfortran.so", &library);
    if (library.count == 1) {
        char *folder = file_folder(library.items[0]);
        words_add_format(&site->flags, "-L%s", folder);
        free(folder);
    }
    words_add(&site->flags, "-lgfortran");
    words_free(&library);
    return known;
}

static bool add_source(struct site *site, const char *name) {
    if (text_ends_with(name, ".cpp") || text_ends_with(name, ".hip"))
        words_add(&site->stage.sources, name);
    if (!text_ends_with(name, ".f90"))
        return true;
    char *object = text_format("%s.o", name);
    words_add(&site->stage.objects, object);
    bool compiled = REQUIRE(site, "gfortran", "-fPIC", "-fcheck=bounds",
                            "-fno-diagnostics-show-caret", "-c", name, "-o", object);
    free(object);
    return compiled;
}

static bool add_sources(struct site *site) {
    /* A given Fortran program may use the learner's modules, so those are compiled first. */
    ARRAY_EACH(name, site->own)
        if (!add_source(site, *name))
            return false;
    ARRAY_EACH(name, site->project->given)
        if (!add_source(site, *name))
            return false;
    return site->stage.objects.count == 0 || add_fortran_runtime(site);
}

static bool start_hipcc(struct site *site, const struct provision *provision) {
    if (!add_sources(site))
        return false;
    if (site->project->ranks) {
        words_add(&site->flags, "-DOMPI_SKIP_MPICXX");
        if (!ask_tool(site, "mpicxx", "--showme:compile", &site->flags) ||
            !ask_tool(site, "mpicxx", "--showme:link", &site->flags))
            return false;
    }
    ARRAY_EACH(flag, provision->compile_flags)
        words_add(&site->flags, *flag);
    ARRAY_EACH(flag, provision->link_flags)
        words_add(&site->flags, *flag);
    struct build_request request = {.toolchain = &site->toolchain,
                                    .stage = &site->stage,
                                    .flags = &site->flags,
                                    .sandbox = site->request->sandbox};
    if (!site->request->exercise->cases.items[0].large)
        request.flavours[request.flavour_count++] = FLAVOUR_STRICT;
    site->plain_index = request.flavour_count;
    request.flavours[request.flavour_count++] = FLAVOUR_PLAIN;
    watcher_tell(&site->request->watcher, WATCHER_COMPILING, "Compiling");
    site->build = build_start(&request);
    return true;
}

bool construct_start(struct site *site, const struct provision *provision) {
    switch (site->project->build) {
    case PROJECT_MAKE: return REQUIRE(site, "make") && find_product(site, "");
    case PROJECT_CMAKE: return build_with_cmake(site);
    default: return start_hipcc(site, provision);
    }
}

const char *construct_program(struct site *site, bool large) {
    return site->build ? build_wait(site->build, large ? site->plain_index : 0, site->result)
                       : site->product;
}

enum flavour construct_flavour(const struct site *site, bool large) {
    return site->build ? build_flavour(site->build, large ? site->plain_index : 0) : FLAVOUR_PLAIN;
}
