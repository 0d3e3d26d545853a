/* Git's index.
 *
 * libgit2 would take index.lock only while it writes, and anonymously. So we hold that lock, and
 * let it work on a copy. The copy leaves out the record's entries, which are nearly all of a
 * well-used index and never change: libgit2 spends 3 microseconds on each. They are put back as
 * bytes. */
#include "tutor/progress/staging.h"

#include "grader/base/file.h"
#include "tutor/progress/workspace.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <nettle/sha1.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* From gitformat-index(5), for versions 2 and 3. */
enum {
    WORD = 4,
    HEADER_BYTES = 3 * WORD, /* "DIRC", the version, the number of entries */
    FLAGS_AT = 60,           /* in an entry; its path follows them */
    FLAG_BYTES = 2,
    EXTENDED_BIT = 0x40, /* these two are in the first byte of the flags */
    STAGE_BITS = 0x30,
    ENTRY_ALIGNMENT = 8,
};

struct span {
    const char *start, *end;
};

/* An index file, cut into its parts. */
struct layout {
    uint32_t version, count;
    struct span entries, extensions;
    struct span record; /* among the entries */
    uint32_t record_count;
};

struct staging {
    char *real, *copy;
    struct span file;     /* the real one, mapped */
    struct layout layout; /* of that; zero if the copy holds all of it */
    git_index *index;
};

static size_t length_of(struct span span) {
    return (size_t)(span.end - span.start);
}

/* Empty if it cannot be read. */
static struct span map_file(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    const char *bytes = MAP_FAILED;
    if (fd >= 0 && fstat(fd, &status) == 0)
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    if (fd >= 0)
        close(fd);
    return bytes == MAP_FAILED ? (struct span){0} : (struct span){bytes, bytes + status.st_size};
}

static void unmap_file(struct span file) {
    if (file.start)
        munmap((char *)file.start, length_of(file));
}

static uint32_t word_at(const char *at) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return ntohl(word);
}

static const char *path_of(const char *entry) {
    return entry + FLAGS_AT + (entry[FLAGS_AT] & EXTENDED_BIT ? 2 * FLAG_BYTES : FLAG_BYTES);
}

/* NULL if the entry does not end by `end`. */
static const char *after_entry(const char *entry, const char *end) {
    if (end - entry < FLAGS_AT + 2 * FLAG_BYTES)
        return NULL;
    const char *path = path_of(entry);
    size_t length = (size_t)(path - entry) + strnlen(path, (size_t)(end - path));
    length = (length / ENTRY_ALIGNMENT + 1) * ENTRY_ALIGNMENT;
    return length <= (size_t)(end - entry) ? entry + length : NULL;
}

/* False for another version, for damage, and for a conflict in the record. */
static bool cut_up(struct span file, struct layout *layout) {
    if (length_of(file) < HEADER_BYTES + SHA1_DIGEST_SIZE || memcmp(file.start, "DIRC", WORD) != 0)
        return false;
    const char *at = file.start + HEADER_BYTES, *end = file.end - SHA1_DIGEST_SIZE;
    *layout = (struct layout){.version = word_at(file.start + WORD),
                              .count = word_at(at - WORD),
                              .entries = {at, at},
                              .record = {at, at}};
    if (layout->version != 2 && layout->version != 3)
        return false;
    for (uint32_t i = 0; i < layout->count; i++) {
        const char *entry = at;
        if (!(at = after_entry(entry, end)))
            return false;
        if (!text_starts_with(path_of(entry), RECORD_FOLDER "/"))
            continue;
        if (layout->record_count++ == 0)
            layout->record = (struct span){entry, entry};
        if (entry != layout->record.end || entry[FLAGS_AT] & STAGE_BITS)
            return false;
        layout->record.end = at;
    }
    layout->entries.end = at;
    layout->extensions = (struct span){at, end};
    return true;
}

/* An index file to be written, as pieces of others. */
struct assembly {
    uint32_t version, count;
    ARRAY(struct span) pieces;
};

/* Empties the assembly. */
static bool write_assembly(const char *path, struct assembly *assembly) {
    FILE *stream = fopen(path, "we");
    const uint32_t header[] = {htonl(word_at("DIRC")), htonl(assembly->version),
                               htonl(assembly->count)};
    struct sha1_ctx hash;
    uint8_t sum[SHA1_DIGEST_SIZE];
    sha1_init(&hash);
    sha1_update(&hash, sizeof header, (const uint8_t *)header);
    bool done = stream && fwrite(header, sizeof header, 1, stream) == 1;
    ARRAY_EACH(piece, assembly->pieces) {
        sha1_update(&hash, length_of(*piece), (const uint8_t *)piece->start);
        done = done && fwrite(piece->start, 1, length_of(*piece), stream) == length_of(*piece);
    }
    sha1_digest(&hash, sizeof sum, sum);
    done = done && fwrite(sum, sizeof sum, 1, stream) == 1;
    ARRAY_FREE(assembly->pieces);
    return stream && fclose(stream) == 0 && done;
}

/* The cache of trees is as large as the record, and git makes it again when it needs it. Only a
 * table of offsets, which libgit2 drops anyway, comes before it. */
static struct span after_tree_cache(struct span extensions) {
    const size_t head = WORD + sizeof(uint32_t);
    for (const char *at = extensions.start; (size_t)(extensions.end - at) >= head;) {
        size_t length = head + word_at(at + WORD);
        if (length > (size_t)(extensions.end - at) ||
            (memcmp(at, "IEOT", WORD) != 0 && memcmp(at, "TREE", WORD) != 0))
            break;
        extensions.start = at += length;
    }
    return extensions;
}

/* libgit2 allocates for as many entries as the header claims. */
static bool has_room_for_its_entries(struct span file) {
    return length_of(file) >= HEADER_BYTES &&
           word_at(file.start + HEADER_BYTES - WORD) <= length_of(file) / FLAGS_AT;
}

static bool write_copy(struct staging *staging) {
    struct layout layout;
    if (!has_room_for_its_entries(staging->file))
        return false;
    if (!cut_up(staging->file, &layout))
        return file_write(staging->copy, staging->file.start, length_of(staging->file),
                          &(struct error){0});
    staging->layout = layout;
    struct assembly copy = {.version = layout.version, .count = layout.count - layout.record_count};
    ARRAY_PUSH(copy.pieces, (struct span){layout.entries.start, layout.record.start});
    ARRAY_PUSH(copy.pieces, (struct span){layout.record.end, layout.entries.end});
    ARRAY_PUSH(copy.pieces, after_tree_cache(layout.extensions));
    return write_assembly(staging->copy, &copy);
}

struct staging *staging_open(const struct workspace *workspace) {
    struct staging *staging = NEW(struct staging);
    staging->real = text_format("%sindex", git_repository_path(workspace->repository));
    staging->copy = workspace_local_path(workspace, "index");
    char *copy_lock = text_format("%s.lock", staging->copy);
    unlink(copy_lock);
    free(copy_lock);
    unlink(staging->copy);
    staging->file = map_file(staging->real);
    if ((!file_exists(staging->real) || write_copy(staging)) &&
        git_index_open(&staging->index, staging->copy) == 0)
        return staging;
    staging_free(staging);
    return NULL;
}

bool staging_has_conflicts(const struct staging *staging) {
    return git_index_has_conflicts(staging->index);
}

void staging_follow(struct staging *staging, const struct difference *difference) {
    const git_index_entry *staged = git_index_get_bypath(staging->index, difference->path, 0);
    if (staged && !git_oid_equal(&staged->id, &difference->before))
        return;
    git_index_entry entry = {
        .path = difference->path, .id = difference->after, .mode = difference->mode};
    if (git_oid_is_zero(&difference->after))
        git_index_remove(staging->index, difference->path, 0);
    else
        git_index_add(staging->index, &entry);
}

/* The copy's entries and the record's, in the order of their paths. A path that both have is kept
 * as the record had it. */
static struct assembly merge(const struct layout *copy, const struct layout *old) {
    struct assembly whole = {.version = copy->version > old->version ? copy->version : old->version,
                             .count = old->record_count};
    struct span rest = old->record;
    for (const char *entry = copy->entries.start, *next; entry < copy->entries.end; entry = next) {
        struct span earlier = {rest.start, rest.start};
        int order = 1;
        while (rest.start < rest.end && (order = strcmp(path_of(rest.start), path_of(entry))) < 0)
            earlier.end = rest.start = after_entry(rest.start, rest.end);
        ARRAY_PUSH(whole.pieces, earlier);
        next = after_entry(entry, copy->entries.end);
        if (order != 0) {
            ARRAY_PUSH(whole.pieces, (struct span){entry, next});
            whole.count++;
        }
    }
    ARRAY_PUSH(whole.pieces, rest);
    ARRAY_PUSH(whole.pieces, copy->extensions);
    return whole;
}

static bool put_record_back(const struct staging *staging) {
    struct span file = map_file(staging->copy);
    struct layout copy;
    /* The mapping outlasts the name. */
    bool done = cut_up(file, &copy) && unlink(staging->copy) == 0;
    if (done) {
        struct assembly whole = merge(&copy, &staging->layout);
        done = write_assembly(staging->copy, &whole);
    }
    unmap_file(file);
    return done;
}

bool staging_save(struct staging *staging) {
    return git_index_write(staging->index) == 0 &&
           (staging->layout.record_count == 0 || put_record_back(staging)) &&
           repository_sync_file(staging->copy) && rename(staging->copy, staging->real) == 0;
}

void staging_free(struct staging *staging) {
    if (!staging)
        return;
    git_index_free(staging->index);
    unmap_file(staging->file);
    free(staging->real), free(staging->copy);
    free(staging);
}
