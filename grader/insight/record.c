/* Making recordings. */
#include "grader/insight/record.h"

#include "grader/base/json.h"
#include "grader/insight/choice.h"
#include "grader/insight/map.h"
#include "grader/insight/wrong_value.h"
#include "grader/judge/driver_run.h"
#include "grader/judge/rerun.h"
#include "grader/source/encoding.h"

#include <inttypes.h>
#include <nettle/base16.h>
#include <string.h>

static struct options options_for(struct record_wish wish) {
    struct options options = options_usual();
    options.map = wish.map;
    options.profile = wish.counts;
    options.trace = (struct optional_trace_options){
        wish.steps,
        {(uint64_t)wish.launch,
         {(uint32_t)wish.block[0], (uint32_t)wish.block[1], (uint32_t)wish.block[2]},
         wish.goal,
         wish.backwards}};
    return options;
}

static void put_source(json_t *sources, const char *name, const char *bytes, size_t length) {
    struct text clean = {0};
    encoding_clean(bytes, length, &clean);
    json_object_set_new(sources, name, json_string(text_string(&clean)));
    text_free(&clean);
}

static void rename_file(const struct stage *stage, json_t *object, json_t *sources) {
    const char *seen = json_key_string(object, "file");
    if (!*seen)
        return;
    char *raw = stage_show(stage, seen), *shown = text_printable(raw, strlen(raw));
    if (!json_object_get(sources, shown)) {
        char *text = stage_read(stage, seen);
        put_source(sources, shown, text, strlen(text));
        free(text);
    }
    json_object_set_new(object, "file", json_string(shown));
    free(shown);
    free(raw);
}

static void take_execution(json_t *recording, const struct stage *stage,
                           const struct execution *execution, bool optimised) {
    static const char *const lists[] = {"buffers", "steps", "lines", "related", "frames"};
    json_t *sources = json_object(), *record, *item;
    size_t index, at;
    json_array_foreach(execution->records, index, record) {
        rename_file(stage, record, sources);
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            json_array_foreach(json_object_get(record, lists[i]), at, item)
                rename_file(stage, item, sources);
        json_array_foreach(json_object_get(json_object_get(record, "estimate"), "causes"), at, item)
            rename_file(stage, item, sources);
    }
    json_object_set(recording, "records", execution->records);
    json_object_set_new(recording, "sources", sources);
    json_object_set_new(recording, "optimised", json_boolean(optimised));
    json_object_set_new(recording, "cut", json_boolean(execution->records_cut));
}

static void put_array(json_t *object, const char *key, const struct typed_array *array) {
    char *digits = memory_zeroed(BASE16_ENCODE_LENGTH(typed_array_size(array)) + 1, 1);
    base16_encode_update(digits, typed_array_size(array), array->bytes);
    json_object_set_new(object, key, json_string(digits));
    free(digits);
}

static void put_comparison(json_t *json, const struct argument *argument,
                           const struct typed_array *actual) {
    struct typed_array marks = typed_array_new(ELEMENT_UINT8, argument->expected.count);
    bool wrong = false;
    for (size_t i = 0; i < marks.count; i++) {
        marks.bytes[i] =
            argument_accepts(argument, actual, i) ? MARK_RIGHT
            : argument->direction == DIRECTION_OUT && driver_left_alone(argument, actual, i)
                ? MARK_UNTOUCHED
                : MARK_WRONG;
        wrong |= marks.bytes[i] != MARK_RIGHT;
    }
    put_array(json, "expected", &argument->expected);
    put_array(json, "marks", &marks);
    json_put_nonzero(json, "disorder", wrong ? compare_disorder(argument, actual) : DISORDER_NONE);
    typed_array_free(&marks);
}

static json_t *arrays_of(const struct case_result *judged, bool with_values, bool with_inputs) {
    const struct test_case *test_case = &judged->test_case;
    json_t *arrays = json_array();
    for (size_t i = 0; i < case_slot_count(test_case); i++) {
        const struct argument *argument = case_slot(test_case, i);
        /* Integers are in the case's label. */
        if (!argument->parameter->pointer && argument->direction == DIRECTION_IN &&
            !(with_inputs && element_is_real(argument->value.type)))
            continue;
        json_t *json =
            json_pack("{ss si sI sI sb}", "name", argument->parameter->name, "type",
                      argument->value.type, "count", (json_int_t)argument->value.count, "columns",
                      (json_int_t)argument->columns, "picture", argument->picture);
        json_array_append_new(arrays, json);
        if (with_inputs && argument->direction != DIRECTION_OUT)
            put_array(json, "given", &argument->value);
        if (!with_values || !judged->run.returned)
            continue;
        put_array(json, "actual", &judged->run.outputs.items[i]);
        if (argument->comparison == COMPARE_IN_ORDER)
            put_comparison(json, argument, &judged->run.outputs.items[i]);
    }
    return arrays;
}

struct taking {
    const struct check_request *request;
    struct record_wish wish;
    json_t *recording;
};

static void see_case(void *context, const struct stage *stage, const struct case_result *judged) {
    const struct taking *taking = context;
    json_t *recording = taking->recording;
    take_execution(recording, stage, &judged->run.execution,
                   judged->program.flavour == FLAVOUR_PLAIN);
    /* The staged copy ends with the driver's glue. */
    ARRAY_EACH(file, taking->request->answer->files)
        put_source(json_object_get(recording, "sources"), file->name, text_string(&file->contents),
                   file->contents.length);
    json_put_text(recording, "case", judged->label);
    json_object_set_new(recording, "arrays",
                        arrays_of(judged, !taking->wish.counts && !judged->test_case.plan.hidden,
                                  taking->request->limits.extent));
}

static const char *why_not(const struct trouble *trouble) {
    return trouble->cancelled ? "The recording was cancelled."
           : trouble->reason  ? trouble->reason
                              : "It does not compile, so there is nothing to look at yet.";
}

static json_t *record_case(const struct check_request *request, const struct choice *choice,
                           struct record_wish wish) {
    struct taking taking = {request, wish, json_object()};
    struct options options = options_for(wish);
    struct trouble trouble =
        rerun_case(request, &(struct rerun){.index = choice->index,
                                            .variant = choice->variant,
                                            .plain = wish.counts || wish.picture,
                                            .options = &options,
                                            .see = see_case,
                                            .context = &taking});
    if (trouble.cancelled || !json_object_get(taking.recording, "records"))
        json_put_text(taking.recording, "trouble", why_not(&trouble));
    json_put_text(taking.recording, "remark", choice->remark);
    trouble_free(&trouble);
    return taking.recording;
}

/* The first error in a kernel, or else the first warning. `block.present` says if there is one. */
static struct finding_record finding_in_kernel(const json_t *recording,
                                               const struct record_wish *wish) {
    struct finding_record found = {0};
    const json_t *record;
    size_t index;
    json_array_foreach(json_object_get(recording, "records"), index, record) {
        struct finding_record finding = {0};
        if (record_kind_of(record) == RECORD_FINDING)
            finding_record_read(record, &finding);
        finding_record_release(&finding); /* frees only its related places */
        if (!finding.block.present || (wish->has_launch && finding.launch.value != wish->launch))
            continue;
        if (finding.severity == SEVERITY_ERROR)
            return finding;
        found = found.block.present ? found : finding;
    }
    return found;
}

/* True if that changes what is to be recorded. */
static bool follow_finding(const json_t *recording, struct record_wish *wish) {
    struct finding_record finding = finding_in_kernel(recording, wish);
    if (!finding.block.present)
        return false;
    bool moved = finding.launch.value != wish->launch;
    wish->launch = finding.launch.value;
    for (size_t axis = 0; axis < RECORDING_AXES; axis++) {
        wish->block[axis] = finding.block.value[axis];
        moved |= wish->block[axis] != 0;
    }
    return moved;
}

/* Moves the wish on to the block that a search has found. False if it found none. */
static bool follow_goal(const json_t *recording, struct record_wish *wish) {
    const json_t *record;
    size_t index;
    wish->goal = NULL;
    json_array_foreach(json_object_get(recording, "records"), index, record) {
        struct trace_record trace = {0};
        if (record_kind_of(record) != RECORD_TRACE)
            continue;
        trace_record_read(record, &trace);
        for (size_t axis = 0; axis < RECORDING_AXES; axis++)
            wish->block[axis] = trace.index[axis];
        trace_record_release(&trace);
        return true;
    }
    return false;
}

/* What is recorded: a case of an answer, or else a program. */
struct subject {
    const struct check_request *request;
    const struct choice *choice;
    const struct program_request *program;
};

static json_t *record_once(const struct subject *subject, struct record_wish wish) {
    if (subject->request)
        return record_case(subject->request, subject->choice, wish);
    struct program_request request = *subject->program;
    struct result result;
    struct error error;
    json_t *recording = json_object();
    record_program(&request, wish, recording);
    if (!program_run(&request, &result, &error))
        result_give_up(&result, "%s", error.message);
    json_object_set_new(recording, "result", result_to_json(&result));
    result_free(&result);
    return recording;
}

/* The block to step through may be known only after a first run. */
static json_t *record_subject(const struct subject *subject, struct record_wish wish) {
    json_t *recording = record_once(subject, wish);
    bool seeks = wish.goal != NULL, missed = seeks && !follow_goal(recording, &wish);
    if (seeks || (wish.steps && !wish.has_block && follow_finding(recording, &wish))) {
        json_decref(recording);
        recording = record_once(subject, wish);
    }
    json_object_set_new(recording, "goal_missed", json_boolean(missed));
    return recording;
}

json_t *record_program_again(struct program_request request, struct record_wish wish) {
    return record_subject(&(struct subject){.program = &request}, wish);
}

/* Wishes for the steps of the block that last wrote the first wrong element, and names that; or
 * gives NULL. */
static char *find_writer(const struct recording *recording, struct record_wish *wish) {
    char *element = NULL;
    for (size_t launch = map_count(recording); !element && launch-- > 0;) {
        struct map map = map_make(recording, launch, 0);
        ARRAY_EACH(buffer, map.buffers)
            for (int64_t i = 0;
                 !element && buffer->on_device && buffer->totals[MAP_WRONG] && i < buffer->end;
                 i++) {
                struct map_cell cell = map_cell_at(buffer, i);
                if (cell.state != MAP_WRONG || cell.thread < 0)
                    continue;
                *wish = (struct record_wish){.steps = true, .launch = map.shape.number};
                position_split(cell.thread / map.shape.block_size, map.shape.grid, wish->block);
                element = text_format("%s[%" PRId64 "]", buffer->name, i);
            }
        map_free(&map);
    }
    return element;
}

/* NULL if no smaller case will do. */
static json_t *record_smallest(struct check_request request, const struct choice *choice) {
    struct record_wish wish = {.map = true};
    request.limits = wrong_value_shrink(&request, choice);
    if (!request.limits.extent)
        return NULL;
    struct recording mapped = recording_open(record_case(&request, choice, wish));
    char *element = find_writer(&mapped, &wish);
    json_t *recording = element ? record_case(&request, choice, wish) : json_incref(mapped.json);
    json_put_text(recording, "element", element);
    free(element);
    recording_free(&mapped);
    return recording;
}

json_t *record_answer(const struct check_request *request, const struct result *checked,
                      struct record_wish wish) {
    struct choice choice;
    struct error error;
    enum choice_size size = wish.counts    ? CHOICE_LARGE
                            : wish.picture ? CHOICE_FINEST
                                           : CHOICE_SMALL;
    if (!choice_make(request, checked, size, &choice, &error))
        return json_pack("{so}", "trouble", json_printable(error.message));
    json_t *recording = record_subject(&(struct subject){request, &choice, NULL}, wish);
    if (wish.explains && !choice.remark) {
        json_object_set_new(recording, "smallest", record_smallest(*request, &choice));
        json_put_text(recording, "question", wrong_value_question(request, &choice));
    }
    return recording;
}

bool record_merits_preview(const struct result *checked) {
    return checked->findings.count && checked->backend == BACKEND_SIM &&
           checked->findings.items[0].kind == FINDING_WRONG_RESULT;
}

bool record_has_picture(const struct exercise *exercise, uint64_t seed) {
    struct test_case first;
    struct error ignored;
    bool found = false;
    if (!exercise_is_function(exercise) || !case_make(exercise, 0, seed, &first, &ignored))
        return false;
    ARRAY_EACH(argument, first.arguments)
        found |= argument->picture;
    case_free(&first);
    return found;
}

static void see_program(void *context, const struct stage *stage, const struct execution *execution,
                        bool optimised) {
    take_execution(context, stage, execution, optimised);
    json_object_del(context, "trouble");
}

void record_program(struct program_request *request, struct record_wish wish, json_t *recording) {
    json_put_text(recording, "trouble", "The program did not run, so there is nothing to look at.");
    request->prefers_plain = wish.counts;
    request->observer = (struct program_observer){options_for(wish), see_program, recording};
}
