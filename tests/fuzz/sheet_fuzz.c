/* Any bytes, as Markdown, as code to highlight and as a diff: none of it can steer a terminal. */
#include "tests/fuzz/input.h"
#include "tutor/sheet/highlight.h"
#include "tutor/sheet/markdown.h"
#include "tutor/sheet/source.h"

#include <locale.h>
#include <wctype.h>

enum { NARROWEST = 20, WIDTHS = 100 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const languages[] = {"cpp", "lua", "sh", "a.f90", "Makefile", "cmake"};
    setlocale(LC_CTYPE, size % 2 ? "C.UTF-8" : "C");
    char *text = input_string(bytes, size);
    struct sheet sheet = {.width = NARROWEST + (int)(size % WIDTHS)};
    markdown_add(&sheet, text);
    highlight_add(&sheet, languages[size / 2 % COUNT_OF(languages)], text);
    source_add_diff(&sheet, text);
    ARRAY_EACH(line, sheet.lines)
        ARRAY_EACH(cell, line->cells)
            require(!iswcntrl((wint_t)cell->code));
    sheet_free(&sheet);
    free(text);
    return 0;
}
