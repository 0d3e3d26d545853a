/* An estimate as JSON. */
#include "simulator/protocol/estimate.h"

static const char *const limit_names[] = {
#define X(constant, name) name,
    LIMITS(X)
#undef X
};

const char *limit_name(enum limit limit) {
    return limit_names[limit];
}

SCHEMA_DEFINE_ENUM(limit, limit_names)

void limit_seconds_put(json_t *object, const char *key, const struct limit_seconds *seconds) {
    json_t *json = json_object();
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        real_put(json, limit_names[limit], &seconds->of[limit]);
    json_object_set_new(object, key, json);
}

void limit_seconds_get(const json_t *object, const char *key, struct limit_seconds *seconds) {
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        real_get(json_object_get(object, key), limit_names[limit], &seconds->of[limit]);
}

void limit_seconds_release(struct limit_seconds *seconds) {
    (void)seconds;
}

enum limit limit_seconds_largest(const struct limit_seconds *seconds) {
    enum limit largest = 0;
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        largest = seconds->of[limit] > seconds->of[largest] ? limit : largest;
    return largest;
}

SCHEMA_DEFINE(cause, CAUSE_FIELDS)
SCHEMA_DEFINE_ARRAY(cause)
SCHEMA_DEFINE(traffic, TRAFFIC_FIELDS)
SCHEMA_DEFINE(estimate, ESTIMATE_FIELDS)
SCHEMA_DEFINE_OPTIONAL(estimate)

void traffic_add(struct traffic *sum, const struct traffic *more) {
#define X(type, name) sum->name += more->name;
    TRAFFIC_FIELDS(X)
#undef X
}
