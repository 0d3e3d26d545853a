/* CSV files, read through libcsv with the place of each cell. */
#include "tutor/classroom/spreadsheet.h"

#include "grader/base/file.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/workbook.h"

#include <csv.h>
#include <string.h>
#include <uniconv.h>
#include <unictype.h>
#include <unistr.h>

enum { LARGEST_FILE = 16 << 20, LATEST_HEADING = 30 };

static const char byte_order_mark[] = "\uFEFF";

static const char *guess_encoding(const struct text *raw) {
    const unsigned char *bytes = (unsigned char *)raw->bytes;
    if (raw->length >= 4 && !bytes[2] && !bytes[3] && bytes[0])
        return "UTF-32LE";
    if (raw->length >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || !bytes[1]))
        return "UTF-16LE";
    if (raw->length >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || !bytes[0]))
        return "UTF-16BE";
    return u8_check(bytes, raw->length) ? "WINDOWS-1252" : "UTF-8";
}

static bool decode(struct spreadsheet *sheet, const struct text *raw, struct error *error) {
    if (text_starts_with(raw->bytes, "PK\3\4") ||
        text_starts_with(raw->bytes, "\xd0\xcf\x11\xe0")) {
        sheet->encoding = "UTF-8";
        return workbook_to_csv(raw, &sheet->text) ||
               error_refuse(error,
                            "%s is a workbook that cannot be read. Save it as .xlsx without a "
                            "password, or as CSV, and name that file.",
                            sheet->path);
    }
    sheet->encoding = guess_encoding(raw);
    size_t length = 0;
    char *decoded = (char *)u8_conv_from_encoding(sheet->encoding, iconveh_error, raw->bytes,
                                                  raw->length, NULL, NULL, &length);
    bool is_text = decoded && !memchr(decoded, 0, length);
    text_add_bytes(&sheet->text, is_text ? decoded : "", is_text ? length : 0);
    free(decoded);
    return is_text || raw->length == 0 ||
           error_refuse(error,
                        "%s is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.",
                        sheet->path);
}

struct parsing {
    struct spreadsheet *sheet;
    struct spreadsheet_row row;
    size_t start, at; /* of the present cell, and the byte that is being read */
    int line;
};

static char *trimmed(const char *bytes, size_t length) {
    size_t first = length, end = length;
    for (size_t at = 0, size; at < length; at += size ? size : 1) {
        uint32_t code = 0;
        size = text_decode(bytes + at, length - at, &code);
        if (!uc_is_property_white_space(code) && !uc_is_general_category(code, UC_FORMAT)) {
            first = at < first ? at : first;
            end = at + size;
        }
    }
    return text_format("%.*s", (int)(end - first), length ? bytes + first : "");
}

static void end_cell(void *bytes, size_t length, void *context) {
    struct parsing *parsing = context;
    ARRAY_PUSH(parsing->row.cells, (struct spreadsheet_cell){trimmed(bytes, length), parsing->start,
                                                             parsing->at, NULL});
    parsing->start = parsing->at + 1;
}

static void row_free(struct spreadsheet_row *row) {
    ARRAY_EACH(cell, row->cells) {
        free(cell->value);
        free(cell->replacement);
    }
    ARRAY_FREE(row->cells);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    struct parsing *parsing = context;
    bool holds_anything = false;
    ARRAY_EACH(cell, parsing->row.cells)
        holds_anything |= *cell->value != '\0';
    if (holds_anything)
        ARRAY_PUSH(parsing->sheet->rows, parsing->row);
    else
        row_free(&parsing->row);
    parsing->row = (struct spreadsheet_row){.line = parsing->line};
    parsing->start = parsing->at + 1;
}

static void clear_rows(struct spreadsheet *sheet) {
    ARRAY_EACH(row, sheet->rows)
        row_free(row);
    ARRAY_FREE(sheet->rows);
}

static int is_blank(unsigned char byte) {
    return byte == ' ';
}

/* A byte at a time, because libcsv does not say where a cell lay. Gives the line of a row with a
 * quote that never ends, or 0. */
static int parse(struct spreadsheet *sheet, char separator) {
    clear_rows(sheet);
    sheet->separator = separator;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_blank);
    const char *text = sheet->text.bytes;
    struct parsing parsing = {.sheet = sheet, .line = 1, .row.line = 1};
    parsing.start = text_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    for (parsing.at = parsing.start; parsing.at < sheet->text.length; parsing.at++) {
        const char *byte = text + parsing.at;
        parsing.line += *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
        csv_parse(&parser, byte, 1, end_cell, end_row, &parsing);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    int unclosed = csv_fini(&parser, end_cell, end_row, &parsing) != 0 ? parsing.row.line : 0;
    csv_free(&parser);
    row_free(&parsing.row);
    return unclosed;
}

bool spreadsheet_read(struct spreadsheet *sheet, const char *path,
                      int (*weigh)(const struct spreadsheet *sheet, size_t row), const char *wanted,
                      struct error *error) {
    *sheet = (struct spreadsheet){.path = text_copy(path)};
    struct text raw = {0};
    bool decoded = file_read(path, LARGEST_FILE, &raw, error) && decode(sheet, &raw, error);
    text_free(&raw);
    if (!decoded)
        return false;
    char best = ',';
    int heaviest = 0;
    for (const char *separator = ",;\t|:"; *separator; separator++) {
        parse(sheet, *separator);
        for (size_t row = 0; row < sheet->rows.count && row < LATEST_HEADING; row++) {
            int weight = weigh(sheet, row);
            if (weight > heaviest) {
                heaviest = weight;
                best = *separator;
                sheet->heading = row;
            }
        }
    }
    int unclosed = parse(sheet, best);
    if (unclosed)
        return error_refuse(error,
                            "%s:%d: a quotation mark is never closed. Close it or remove it.", path,
                            unclosed);
    return heaviest > 0 ||
           error_refuse(error, "%s has no row of headings. It needs %s.", path, wanted);
}

const char *spreadsheet_cell(const struct spreadsheet *sheet, size_t row, int column) {
    if (row >= sheet->rows.count || column < 0 ||
        (size_t)column >= sheet->rows.items[row].cells.count)
        return "";
    return sheet->rows.items[row].cells.items[column].value;
}

int spreadsheet_find(const struct spreadsheet *sheet, size_t row, const char *name) {
    int found = -1;
    for (size_t i = 0; found < 0 && i < sheet->rows.items[row].cells.count; i++) {
        char *squashed = name_squash(spreadsheet_cell(sheet, row, (int)i));
        found = strcmp(squashed, name) == 0 ? (int)i : -1;
        free(squashed);
    }
    return found;
}

void spreadsheet_set(struct spreadsheet *sheet, size_t row, int column, const char *value) {
    struct spreadsheet_row *line = &sheet->rows.items[row];
    size_t end = line->cells.items[line->cells.count - 1].end;
    /* A spreadsheet may leave out the empty cells at the end of a row. */
    while (line->cells.count <= (size_t)column)
        ARRAY_PUSH(line->cells, (struct spreadsheet_cell){text_copy(""), end + 1, end, NULL});
    text_replace(&line->cells.items[column].replacement, text_copy(value));
}

static void add_row(const struct spreadsheet *sheet, const struct spreadsheet_row *row,
                    struct text *out, size_t *copied) {
    ARRAY_EACH(cell, row->cells) {
        bool added = cell->start > cell->end;
        size_t kept_to = added || !cell->replacement ? cell->end : cell->start;
        text_add_bytes(out, sheet->text.bytes + *copied, kept_to - *copied);
        *copied = cell->end;
        if (added)
            text_add_bytes(out, &sheet->separator, 1);
        if (cell->replacement) {
            bool quoted = (!added && sheet->text.bytes[cell->start] == '"') ||
                          strchr(cell->replacement, sheet->separator);
            text_add_format(out, quoted ? "\"%s\"" : "%s", cell->replacement);
        }
    }
}

bool spreadsheet_write(const struct spreadsheet *sheet, const char *path, struct error *error) {
    struct text out = {0};
    size_t copied = 0, length = 0;
    ARRAY_EACH(row, sheet->rows)
        add_row(sheet, row, &out, &copied);
    text_add(&out, sheet->text.bytes + copied);
    char *encoded = u8_conv_to_encoding(sheet->encoding, iconveh_error, (uint8_t *)out.bytes,
                                        out.length, NULL, NULL, &length);
    bool done = encoded ? file_write(path, encoded, length, error)
                        : error_trouble(error, "Cannot write %s as %s.", path, sheet->encoding);
    free(encoded);
    text_free(&out);
    return done;
}

void spreadsheet_free(struct spreadsheet *sheet) {
    clear_rows(sheet);
    text_free(&sheet->text);
    text_replace(&sheet->path, NULL);
}
