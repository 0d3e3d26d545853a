/* Any bytes, as what a tool printed: a compiler's messages, commands and rule, make's
 * complaint, Slurm's answers, and the monitor's dumps. */
#include "grader/base/file.h"
#include "grader/compile/diagnose.h"
#include "grader/compile/recipe.h"
#include "grader/course/signature.h"
#include "grader/judge/provenance.h"
#include "grader/project/tool.h"
#include "grader/slurm/duration.h"
#include "grader/slurm/status.h"
#include "simulator/protocol/goal.h"
#include "tests/fuzz/input.h"

#include <locale.h>
#include <string.h>

static const char source[] = "__global__ void k() { __shared__ int s[9]; __ballot(1); }\n"
                             "void f(int n) {}\n";

static void read_as_diagnostics(const char *printed) {
    static struct stage stage;
    static struct signature entry;
    struct error error;
    if (!stage.folder) {
        input_file((const uint8_t *)source, strlen(source));
        stage.folder = text_copy(input_folder());
        words_add(&stage.sources, "input.cpp");
        require(signature_parse("void f(int n)", &entry, &error));
    }
    struct result result = {0};
    diagnose_errors(&(struct build_request){.stage = &stage, .entry = &entry}, printed, &result);
    require(findings_find(&result.findings, FINDING_COMPILE_ERROR));
    diagnose_warnings(&stage, printed, &result);
    diagnose_is_about_source(printed);
    diagnose_is_about_machine(&stage, printed);
    char *raw = diagnose_raw_output(printed);
    require(input_is_utf8(raw, strlen(raw)) && !strchr(raw, '\033'));
    free(raw);
    free(tool_complaint(printed));
    result_free(&result);
}

static void read_as_commands(const char *printed) {
    struct recipe recipe;
    if (recipe_parse(&(struct toolchain){.program = "hipcc", .architecture = "gfx90a"}, printed,
                     &recipe))
        recipe_free(&recipe);
}

static void read_as_rule(const uint8_t *bytes, size_t size) {
    char *path = text_format("%s/rule.d", input_folder());
    struct words paths = {0};
    struct error error;
    require(file_write(path, (const char *)bytes, size, &error));
    compile_read_depends(path, NULL, &paths);
    ARRAY_EACH(header, paths)
        require(**header == '/');
    words_free(&paths);
    free(path);
}

static void read_as_slurms(const char *printed) {
    struct job_id id = job_id_parse(printed);
    require(!id.number[strspn(id.number, "0123456789")]);
    require(duration_seconds(printed) >= -1);
    struct job_status status = job_status_parse(printed);
    require(status.phase != JOB_UNKNOWN && !strchr(status.reason, '\033'));
}

static void read_as_dumps(const uint8_t *bytes, size_t size) {
    struct text dumps = {0};
    struct probe_dump dump;
    struct typed_array memory = {.type = ELEMENT_DOUBLE};
    text_add_bytes(&dumps, (const char *)bytes, size);
    for (size_t at = 0; provenance_next_dump(&dumps, &at, &dump, &memory);)
        require((char *)memory.bytes + typed_array_size(&memory) <= dumps.bytes + size);
    text_free(&dumps);
}

static void read_as_goal(const char *typed) {
    struct goal goal = goal_parse(typed);
    struct wave_view view = {.frames = &(struct recorded_frame_array){0},
                             .locals = &(struct locals){0}};
    require(goal.count <= GOAL_MOST_COMPARISONS && strlen(goal.name) < sizeof goal.name);
    if (goal.kind == GOAL_CONDITION && goal_unknown_name(&goal, view.frames))
        require(!goal_lanes(&goal, &view, UINT64_MAX));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    setlocale(LC_CTYPE, "C.UTF-8");
    char *printed = input_string(bytes, size);
    read_as_diagnostics(printed);
    read_as_commands(printed);
    read_as_rule(bytes, size);
    read_as_goal(printed);
    read_as_slurms(printed);
    read_as_dumps(bytes, size);
    free(printed);
    return 0;
}
