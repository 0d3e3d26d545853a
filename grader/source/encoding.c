/* Source files as editors really save them. */
#include "grader/source/encoding.h"

#include "grader/base/memory.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static const char utf8_mark[] = "\xef\xbb\xbf";

/* The name that iconv knows, or NULL for an encoding of single bytes. */
static const char *wide_encoding(const char *bytes, size_t length) {
    static const struct {
        const char *mark, *name;
        size_t length;
    } marks[] = {{"\xff\xfe\0\0", "UTF-32LE", 4},
                 {"\0\0\xfe\xff", "UTF-32BE", 4},
                 {"\xff\xfe", "UTF-16LE", 2},
                 {"\xfe\xff", "UTF-16BE", 2}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (length >= marks[i].length && memcmp(bytes, marks[i].mark, marks[i].length) == 0)
            return marks[i].name;
    /* Code is mostly ASCII, so without a mark every other byte is 0. */
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == '\0';
    if (zeros[1] > length / 4 && zeros[0] <= zeros[1] / 8)
        return "UTF-16LE";
    return zeros[0] > length / 4 && zeros[1] <= zeros[0] / 8 ? "UTF-16BE" : NULL;
}

struct converter {
    iconv_t iconv;
    bool known; /* to this machine's iconv */
    size_t unit;
};

static struct converter open_converter(const char *encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    size_t unit = strstr(encoding, "32") ? 4 : strstr(encoding, "16") ? 2 : 1;
    return (struct converter){opened, (intptr_t)opened != -1, unit};
}

static void close_converter(struct converter converter) {
    if (converter.known)
        iconv_close(converter.iconv);
}

/* A unit that means nothing in the encoding becomes U+FFFD. */
static void convert(struct converter converter, const char *bytes, size_t length,
                    struct text *utf8) {
    char *in = (char *)bytes;
    while (length >= converter.unit) {
        char chunk[4096], *out = chunk;
        size_t room = sizeof chunk;
        bool stuck =
            !converter.known ||
            (iconv(converter.iconv, &in, &length, &out, &room) == SIZE_MAX && errno != E2BIG);
        text_add_bytes(utf8, chunk, sizeof chunk - room);
        if (stuck && length >= converter.unit) {
            text_add(utf8, "\xef\xbf\xbd");
            in += converter.unit;
            length -= converter.unit;
        }
    }
}

static void convert_wide(const char *encoding, const char *bytes, size_t length,
                         struct text *utf8) {
    struct converter converter = open_converter(encoding);
    convert(converter, bytes, length, utf8);
    close_converter(converter);
}

/* Byte by byte, since pasting mixes UTF-8 with older text in one file. */
static void mend_utf8(const char *bytes, size_t length, struct text *utf8) {
    struct converter older = {0};
    size_t start = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code;
        size_t step = text_decode(bytes + at, length - at, &code);
        if (step == 0) {
            older = older.unit ? older : open_converter("WINDOWS-1252");
            text_add_bytes(utf8, bytes + start, at - start);
            convert(older, bytes + at, 1, utf8);
            start = at + 1;
        }
        at += step ? step : 1;
    }
    text_add_bytes(utf8, bytes + start, length - start);
    close_converter(older);
}

void encoding_clean(const char *bytes, size_t length, struct text *clean) {
    text_add(clean, "");
    if (length == 0)
        return;
    struct text utf8 = {0};
    const char *wide = wide_encoding(bytes, length);
    if (wide)
        convert_wide(wide, bytes, length, &utf8);
    else
        mend_utf8(bytes, length, &utf8);
    const char *at = text_string(&utf8), *end = at + utf8.length;
    while (text_starts_with(at, utf8_mark))
        at += strlen(utf8_mark);
    for (const char *next; (next = memchr(at, '\r', (size_t)(end - at)));) {
        text_add_bytes(clean, at, (size_t)(next - at));
        text_add(clean, "\n");
        /* A file converted twice ends its lines with CR CR LF. */
        size_t returns = strspn(next, "\r");
        at = next + (returns <= 2 && next[returns] == '\n' ? returns + 1 : 1);
    }
    text_add_bytes(clean, at, (size_t)(end - at));
    text_free(&utf8);
}
