/* A course's declarations, as one entry of the cache. */
#include "grader/course/recall.h"

#include "grader/base/cache.h"

#include <stdlib.h>

void recall_open(struct recall *recall, const char *course_folder) {
    *recall = (struct recall){.now = json_object()};
    digest_add(&recall->key, "declarations");
    digest_add(&recall->key, course_folder);
    struct text entry = {0};
    if (cache_get(&recall->key, &entry))
        recall->before = json_loadb(text_string(&entry), entry.length, 0, NULL);
    text_free(&entry);
}

json_t *recall_find(const struct recall *recall, const struct digest *script) {
    return json_incref(json_object_get(recall->before, script->hex));
}

void recall_note(struct recall *recall, const struct digest *script, json_t *declared) {
    if (recall->now && declared)
        json_object_set(recall->now, script->hex, declared);
}

void recall_close(struct recall *recall) {
    char *encoded = recall->now && !json_equal(recall->now, recall->before)
                        ? json_dumps(recall->now, JSON_COMPACT)
                        : NULL;
    if (encoded) {
        struct text entry = {0};
        struct words depends = {0};
        text_add(&entry, encoded);
        /* The lesson API is part of the program. */
        words_add(&depends, "/proc/self/exe");
        cache_put(&recall->key, &entry, &depends);
        words_free(&depends);
        text_free(&entry);
    }
    free(encoded);
    json_decref(recall->before);
    json_decref(recall->now);
}
