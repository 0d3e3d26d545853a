/* Noticing that the learner has saved an exercise. */
#include "tutor/study/saves.h"

#include <string.h>

/* FNV-1a. */
static uint64_t mix(uint64_t digest, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        digest = (digest ^ (unsigned char)bytes[i]) * 0x100000001b3;
    return digest;
}

uint64_t saves_digest(const struct snapshot *files) {
    uint64_t sum = 0; /* so that the order of the files does not matter */
    ARRAY_EACH(file, files->files)
        sum += mix(mix(0xcbf29ce484222325, file->name, strlen(file->name) + 1),
                   file->contents.bytes, file->contents.length);
    return sum ? sum : 1;
}

/* 0 if the files cannot be read. */
static uint64_t look(const struct study *study, const struct exercise *exercise) {
    struct snapshot files = {0};
    struct error ignored;
    uint64_t digest = study_read(study, exercise, &files, &ignored) ? saves_digest(&files) : 0;
    snapshot_free(&files);
    return digest;
}

struct saves saves_start(const struct study *study, const struct exercise *exercise) {
    uint64_t digest = look(study, exercise);
    return (struct saves){exercise, digest, digest};
}

bool saves_poll(struct saves *saves, const struct study *study) {
    return saves_note(saves, look(study, saves->exercise));
}

bool saves_note(struct saves *saves, uint64_t now) {
    bool saved = now != 0 && now == saves->last && now != saves->known;
    saves->last = now;
    if (saved)
        saves->known = now;
    return saved;
}
