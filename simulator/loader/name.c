/* Interning names, and making mangled ones plain. */
#include "simulator/loader/name.h"

#include "simulator/support/heap.h"

#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stdbool.h>
#include <string.h>

struct name {
    const char *text;
    size_t length;
    const char *_Atomic plain; /* once name_of_symbol() has been asked */
};

static int compare(const void *left, const void *right) {
    const struct name *a = left, *b = right;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->text, b->text, a->length);
}

static struct name *intern(const char *text, size_t length) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *names;
    struct name key = {.text = text, .length = length};
    pthread_mutex_lock(&lock);
    struct name **found = tfind(&key, &names, compare);
    struct name *name = found ? *found : HEAP_NEW(struct name);
    if (!found) {
        name->text = memcpy(heap_zeroed(length + 1, 1), text, length);
        name->length = length;
        tsearch(name, &names, compare);
    }
    pthread_mutex_unlock(&lock);
    return name;
}

const char *name_intern(const char *text, size_t length) {
    return length ? intern(text, length)->text : "";
}

/* The C++ library is loaded only for the few names that need it. */
static char *demangle(const char *mangled) {
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    char *(*function)(const char *, char *, size_t *, int *) =
        library ? dlsym(library, "__cxa_demangle") : NULL;
    return function ? function(mangled, NULL, NULL, NULL) : NULL;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

/* The last identifier outside all brackets. */
static const char *last_identifier(const char *text) {
    const char *last = text;
    size_t last_length = strlen(text);
    int depth = 0;
    for (const char *at = text; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] < 0)
            length++;
        if (!length) {
            depth += !!strchr("<([{", *at) - !!strchr(">)]}", *at);
            at++;
            continue;
        }
        if (!depth && !is_word(at, length, "const") && !is_word(at, length, "volatile")) {
            last = at;
            last_length = length;
            if (is_word(at, length, "operator"))
                break;
        }
        at += length;
    }
    return name_intern(last, last_length);
}

static const char *make_plain(const char *symbol) {
    const char *mangled = name_intern(symbol, strcspn(symbol, "."));
    if (strncmp(mangled, "_Z", 2) != 0)
        return *mangled ? mangled : symbol;
    const char *digits = mangled + 2 + (mangled[2] == 'L');
    if (isdigit((unsigned char)*digits)) {
        char *start;
        size_t length = strtoul(digits, &start, 10);
        return length <= strlen(start) ? name_intern(start, length) : mangled;
    }
    char *full = demangle(mangled);
    const char *plain = full ? last_identifier(full) : mangled;
    free(full);
    return plain;
}

const char *name_of_symbol(const char *mangled) {
    struct name *name = intern(mangled, strlen(mangled));
    if (!name->plain)
        name->plain = make_plain(name->text);
    return name->plain;
}
