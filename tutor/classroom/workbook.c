/* A workbook in the .xlsx format, through libarchive and libxml2. */
#include "tutor/classroom/workbook.h"

#include "grader/base/memory.h"
#include "grader/base/words.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>
#include <libxml/parser.h>
#include <libxml/tree.h>
#include <string.h>

enum { LARGEST_PART = 64 << 20, LARGEST_CSV = 16 << 20, MOST_COLUMNS = 16384, MOST_ROWS = 1 << 20 };

static xmlDoc *read_part(const struct text *file, const char *name) {
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    struct text part = {0};
    archive_read_support_format_zip_seekable(archive);
    bool found = false,
         is_open = archive_read_open_memory(archive, file->bytes, file->length) == ARCHIVE_OK;
    for (int status = 0; is_open && !found &&
                         ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
                          status == ARCHIVE_WARN);)
        found = archive_entry_pathname(entry) && strcmp(archive_entry_pathname(entry), name) == 0;
    char block[1 << 14];
    for (la_ssize_t got; found && part.length <= LARGEST_PART &&
                         (got = archive_read_data(archive, block, sizeof block)) > 0;)
        text_add_bytes(&part, block, (size_t)got);
    archive_read_free(archive);
    xmlDoc *document =
        part.length && part.length <= LARGEST_PART
            ? xmlReadMemory(part.bytes, (int)part.length, name, NULL,
                            XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING)
            : NULL;
    text_free(&part);
    return document;
}

/* The first element of that name from `node` on, among its siblings. */
static xmlNode *named(xmlNode *node, const char *name) {
    while (node && (node->type != XML_ELEMENT_NODE || strcmp((const char *)node->name, name) != 0))
        node = node->next;
    return node;
}

static xmlNode *child(const xmlNode *parent, const char *name) {
    return parent ? named(parent->children, name) : NULL;
}

#define EACH_CHILD(node, parent, name) \
    for (xmlNode *node = child(parent, name); node; (node) = named((node)->next, name))

static xmlNode *root_of(xmlDoc *document) {
    return document ? xmlDocGetRootElement(document) : NULL;
}

/* Borrowed; "" if there is none. */
static const char *text_in(const xmlNode *first) {
    return first && first->type == XML_TEXT_NODE ? (const char *)first->content : "";
}

static const char *attribute(const xmlNode *node, const char *name) {
    for (const xmlAttr *each = node ? node->properties : NULL; each; each = each->next)
        if (strcmp((const char *)each->name, name) == 0)
            return text_in(each->children);
    return "";
}

static const char *text_of(const xmlNode *parent, const char *name) {
    const xmlNode *node = child(parent, name);
    return text_in(node ? node->children : NULL);
}

/* A string is plain, or is runs of formatted text. */
static char *string_in(const xmlNode *string) {
    struct text text = {0};
    text_add(&text, text_of(string, "t"));
    EACH_CHILD(run, string, "r")
    text_add(&text, text_of(run, "t"));
    return text_take(&text);
}

static char *first_sheet(const struct text *file) {
    xmlDoc *workbook = read_part(file, "xl/workbook.xml"),
           *links = read_part(file, "xl/_rels/workbook.xml.rels");
    const char *id = attribute(child(child(root_of(workbook), "sheets"), "sheet"), "id");
    char *name = NULL;
    EACH_CHILD(link, root_of(links), "Relationship") {
        const char *target = attribute(link, "Target");
        if (!name && strcmp(attribute(link, "Id"), id) == 0)
            name = *target == '/' ? text_copy(target + 1) : text_format("xl/%s", target);
    }
    xmlFreeDoc(workbook), xmlFreeDoc(links);
    return name;
}

static char *value_of(const xmlNode *cell, const struct words *strings) {
    const char *type = attribute(cell, "t"), *value = text_of(cell, "v");
    size_t index = strtoul(value, NULL, 10);
    if (strcmp(type, "s") == 0)
        return text_copy(index < strings->count ? strings->items[index] : "");
    if (*value && (!*type || strcmp(type, "n") == 0))
        return text_format("%.15g", strtod(value, NULL));
    return strcmp(type, "inlineStr") == 0 ? string_in(child(cell, "is")) : text_copy(value);
}

static void add_row(const xmlNode *row, const struct words *strings, struct text *csv) {
    long commas = 0, next = 0;
    EACH_CHILD(cell, row, "c") {
        long column = 0;
        for (const char *letter = attribute(cell, "r");
             isupper((unsigned char)*letter) && column < MOST_COLUMNS; letter++)
            column = column * ('Z' - 'A' + 1) + *letter - 'A' + 1;
        next = column > next ? column : next + 1;
        for (; commas < next - 1 && csv->length <= LARGEST_CSV; commas++)
            text_add(csv, ",");
        char *value = value_of(cell, strings);
        const char *quote = strpbrk(value, ",\"\r\n") ? "\"" : "";
        text_add(csv, quote);
        for (const char *at = value; *at && csv->length <= LARGEST_CSV; at++)
            text_add_bytes(csv, *at == '"' ? "\"\"" : at, 1 + (*at == '"'));
        text_add(csv, quote);
        free(value);
    }
}

bool workbook_to_csv(const struct text *file, struct text *csv) {
    char *name = first_sheet(file);
    xmlDoc *sheet = name ? read_part(file, name) : NULL,
           *shared = read_part(file, "xl/sharedStrings.xml");
    struct words strings = {0};
    EACH_CHILD(item, root_of(shared), "si") {
        char *string = string_in(item);
        words_add(&strings, string);
        free(string);
    }
    long line = 1;
    text_add(csv, "");
    EACH_CHILD(row, child(root_of(sheet), "sheetData"), "row") {
        for (long number = strtol(attribute(row, "r"), NULL, 10); line < number && line < MOST_ROWS;
             line++)
            text_add(csv, "\n");
        add_row(row, &strings, csv);
        text_add(csv, "\n");
        line++;
    }
    bool done = sheet && csv->length <= LARGEST_CSV;
    words_free(&strings);
    xmlFreeDoc(sheet), xmlFreeDoc(shared);
    free(name);
    return done;
}
