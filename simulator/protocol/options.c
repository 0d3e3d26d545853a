/* The options as JSON. */
#include "simulator/protocol/options.h"

#include "simulator/protocol/device.h"

#include <sched.h>
#include <string.h>

enum { MOST_THREADS = 64 };

static const char *const build_names[] = {"foreign", "plain", "strict"};
static const char *const probe_names[] = {"off",     "skip", "spoil",  "watch",
                                          "excerpt", "zero", "poison", "deliveries"};

SCHEMA_DEFINE_ENUM(program_build, build_names)
SCHEMA_DEFINE_ENUM(probe_mode, probe_names)
SCHEMA_DEFINE(trace_options, TRACE_OPTIONS_FIELDS)
SCHEMA_DEFINE_OPTIONAL(trace_options)
SCHEMA_DEFINE(probe_options, PROBE_OPTIONS_FIELDS)
SCHEMA_DEFINE(options, OPTIONS_FIELDS)

struct options options_usual(void) {
    return (struct options){.report = -1,
                            .checks = true,
                            .shortcuts = true,
                            .warm_up = 32,
                            .budget = 1,
                            .devices = 1,
                            .memory = UINT64_MAX};
}

static bool is_option(const char *key) {
#define X(type, name) strcmp(key, #name) == 0 ||
    return OPTIONS_FIELDS(X) false;
#undef X
}

static unsigned cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

const char *options_from_json(const json_t *json, struct options *options) {
    *options = options_usual();
    options_read(json, options);
    options->counts |= options->profile;
    options->timed |= options->profile;
    options->skip_launches |= options->probe.mode == PROBE_SKIP;
    options->threads = options->threads ? options->threads : cores();
    options->threads = options->threads < MOST_THREADS ? options->threads : MOST_THREADS;
    options->devices = options->devices ? options->devices : 1;
    options->devices = options->devices < MOST_DEVICES ? options->devices : MOST_DEVICES;
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)json, key, value)
        if (!is_option(key))
            return key;
    return NULL;
}

char *options_to_text(const struct options *options) {
    json_t *json = json_object();
    options_write(json, options);
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    return text;
}
