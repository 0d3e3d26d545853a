/* Clang's offload bundles, as its ClangOffloadBundler document lays them out. */
#include "simulator/loader/bundle.h"

#include "simulator/support/heap.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

static const char BUNDLE_MAGIC[] = "__CLANG_OFFLOAD_BUNDLE__";
static const char COMPRESSED_MAGIC[] = "CCOB";

enum { METHOD_ZLIB, METHOD_ZSTD };
enum { LARGEST_BUNDLE = 1 << 30, LONGEST_ENTRY_NAME = 200 };

/* Reading past the end gives zeros and sets `overrun`. */
struct cursor {
    const uint8_t *bytes;
    size_t size, at;
    bool overrun;
};

static const uint8_t *take(struct cursor *cursor, uint64_t size) {
    if (size > cursor->size - cursor->at) {
        cursor->overrun = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->bytes + cursor->at - size;
}

static uint64_t take_number(struct cursor *cursor, size_t size) {
    uint64_t number = 0;
    const uint8_t *bytes = take(cursor, size);
    if (bytes)
        memcpy(&number, bytes, size);
    return number;
}

static bool take_magic(struct cursor *cursor, const char *magic) {
    size_t length = strlen(magic);
    return length <= cursor->size - cursor->at &&
           memcmp(cursor->bytes + cursor->at, magic, length) == 0 && take(cursor, length);
}

static struct code_object *refuse(char **problem, const char *why) {
    *problem = heap_format("%s", why);
    return NULL;
}

/* An MI210 usually has sramecc on and xnack off, but the other settings simulate just as well. */
static int preference(const char *target) {
    if (strcspn(target, ":") != strlen("gfx90a") ||
        strncmp(target, "gfx90a", strlen("gfx90a")) != 0)
        return 0;
    return 1 + !strstr(target, "xnack+") + !strstr(target, "sramecc-");
}

static struct code_object *open_entries(struct cursor *cursor, char **problem) {
    struct cursor chosen = {0};
    int best = 0;
    char others[LONGEST_ENTRY_NAME] = "";
    for (uint64_t left = take_number(cursor, 8); left; left--) {
        uint64_t offset = take_number(cursor, 8), size = take_number(cursor, 8);
        uint64_t length = take_number(cursor, 8);
        const uint8_t *id = take(cursor, length);
        if (cursor->overrun || length >= LONGEST_ENTRY_NAME || offset > cursor->size ||
            size > cursor->size - offset)
            return refuse(problem, "its list of targets is damaged");
        char name[LONGEST_ENTRY_NAME] = "";
        memcpy(name, id, length);
        const char *target = strstr(name, "-gfx");
        if (!target)
            continue;
        target++;
        size_t used = strlen(others);
        snprintf(others + used, sizeof others - used, "%s%s", used ? ", " : "", target);
        if (preference(target) > best) {
            best = preference(target);
            chosen = (struct cursor){.bytes = cursor->bytes + offset, .size = size};
        }
    }
    if (best)
        return code_object_open(chosen.bytes, chosen.size, problem);
    *problem = heap_format("it has no code for gfx90a%s%s", *others ? ", only for " : "", others);
    return NULL;
}

static bool expand(uint64_t method, const uint8_t *from, size_t size, uint8_t *to, size_t wanted) {
    if (method == METHOD_ZLIB) {
        uLongf made = wanted;
        return uncompress(to, &made, from, size) == Z_OK && made == wanted;
    }
    size_t frame = ZSTD_findFrameCompressedSize(from, size);
    return !ZSTD_isError(frame) && ZSTD_decompress(to, wanted, from, frame) == wanted;
}

static struct code_object *open_compressed(struct cursor *cursor, char **problem) {
    uint64_t version = take_number(cursor, 2), method = take_number(cursor, 2);
    if (version < 1 || version > 3 || method > METHOD_ZSTD)
        return refuse(problem, "it is compressed in a way that the simulator does not know");
    size_t width = version == 3 ? 8 : 4;
    uint64_t total = version == 1 ? cursor->size : take_number(cursor, width);
    uint64_t size = take_number(cursor, width);
    take(cursor, 8); /* a hash */
    if (cursor->overrun || total > cursor->size || total < cursor->at || size > LARGEST_BUNDLE)
        return refuse(problem, "its compression header is damaged");
    uint8_t *bytes = heap_map(size);
    struct cursor inner = {.bytes = bytes, .size = size};
    bool whole = expand(method, cursor->bytes + cursor->at, total - cursor->at, bytes, size) &&
                 take_magic(&inner, BUNDLE_MAGIC);
    struct code_object *object =
        whole ? open_entries(&inner, problem) : refuse(problem, "its compressed data is damaged");
    heap_unmap(bytes, size);
    return object;
}

struct code_object *bundle_open(const uint8_t *bytes, size_t size, char **problem) {
    struct cursor cursor = {.bytes = bytes, .size = size};
    if (take_magic(&cursor, BUNDLE_MAGIC))
        return open_entries(&cursor, problem);
    if (take_magic(&cursor, COMPRESSED_MAGIC))
        return open_compressed(&cursor, problem);
    if (take_magic(&cursor, ELFMAG))
        return code_object_open(bytes, size, problem);
    return refuse(problem, "it is neither an offload bundle nor a code object");
}

bool bundle_is_recognised(const uint8_t *bytes, size_t size) {
    struct cursor cursor = {.bytes = bytes, .size = size};
    return take_magic(&cursor, BUNDLE_MAGIC) || take_magic(&cursor, COMPRESSED_MAGIC) ||
           take_magic(&cursor, ELFMAG);
}
