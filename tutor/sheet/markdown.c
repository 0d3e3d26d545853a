/* Markdown on a sheet, through md4c. */
#include "tutor/sheet/markdown.h"

#include "grader/base/text.h"
#include "tutor/sheet/highlight.h"
#include "tutor/sheet/table.h"

#include <md4c.h>
#include <string.h>

/* The document, a quotation or a list item. Its lines join the one around it when it ends. */
struct container {
    struct sheet sheet;
    struct line first, rest;
};

struct list {
    unsigned next; /* the next item's number */
    bool ordered, tight;
};

struct renderer {
    ARRAY(struct container) containers;
    ARRAY(struct list) lists;
    ARRAY(enum role) roles;
    struct line words; /* of the paragraph or cell being read */
    struct text code;  /* of the code block being read */
    bool in_code;
    struct table table;
    size_t column;
};

static struct sheet *current(struct renderer *renderer) {
    return &renderer->containers.items[renderer->containers.count - 1].sheet;
}

static void end_paragraph(struct renderer *renderer) {
    if (renderer->words.cells.count > 0)
        sheet_wrap(current(renderer), NULL, NULL, &renderer->words);
    line_free(&renderer->words);
}

static void open_container(struct renderer *renderer, enum role role, const char *mark,
                           bool repeat) {
    struct container container = {0};
    line_add(&container.first, role, mark);
    if (repeat)
        line_add(&container.rest, role, mark);
    line_fill(&container.rest, ROLE_TEXT, " ", line_width(&container.first));
    container.sheet.width = current(renderer)->width - line_width(&container.first);
    ARRAY_PUSH(renderer->containers, container);
}

static void close_container(struct renderer *renderer) {
    struct container container = renderer->containers.items[--renderer->containers.count];
    sheet_nest(current(renderer), &container.first, &container.rest, &container.sheet);
    line_free(&container.first);
    line_free(&container.rest);
}

static void open_item(struct renderer *renderer) {
    struct list *list = &renderer->lists.items[renderer->lists.count - 1];
    if (!list->tight)
        sheet_gap(current(renderer));
    char *mark = list->ordered ? text_format("%2u. ", list->next++) : text_copy(" • ");
    open_container(renderer, ROLE_ACCENT, mark, false);
    free(mark);
}

static void open_list(struct renderer *renderer, struct list list) {
    if (renderer->lists.count == 0)
        sheet_gap(current(renderer));
    ARRAY_PUSH(renderer->lists, list);
}

/* A block gives up its indent before it lets a line wrap, since wrapping ruins a diagram. */
static void add_code_block(struct renderer *renderer, const MD_BLOCK_CODE_DETAIL *detail) {
    enum { INDENT = 2, CONTINUATION = 8 };
    struct sheet *sheet = current(renderer), code = {0};
    char *language =
        text_format("%.*s", (int)detail->lang.size, detail->lang.text ? detail->lang.text : "");
    highlight_add(&code, language, text_string(&renderer->code));
    int indent = INDENT;
    ARRAY_EACH(line, code.lines)
        if (line_width(line) > sheet->width - indent && line_width(line) <= sheet->width)
            indent = sheet->width - line_width(line);
    struct line first = {0}, rest = {0};
    line_fill(&first, ROLE_TEXT, " ", indent);
    line_fill(&rest, ROLE_TEXT, " ", CONTINUATION);
    line_add(&rest, ROLE_QUIET, "↪ ");
    ARRAY_EACH(line, code.lines)
        sheet_wrap(sheet, &first, &rest, line);
    line_free(&first);
    line_free(&rest);
    sheet_free(&code);
    free(language);
    text_free(&renderer->code);
}

static void close_cell(struct renderer *renderer, const MD_BLOCK_TD_DETAIL *detail) {
    if (renderer->column < renderer->table.columns) {
        renderer->table.right_aligned[renderer->column] = detail->align == MD_ALIGN_RIGHT;
        line_add_line(table_cell(&renderer->table), &renderer->words);
    }
    renderer->column++;
    line_free(&renderer->words);
}

static void open_table(struct renderer *renderer, const MD_BLOCK_TABLE_DETAIL *detail) {
    size_t columns =
        detail->col_count < TABLE_MOST_COLUMNS ? detail->col_count : TABLE_MOST_COLUMNS;
    renderer->table = (struct table){.columns = columns, .has_heading = true};
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context) {
    struct renderer *renderer = context;
    end_paragraph(renderer); /* the items of a tight list have no paragraphs of their own */
    if (type == MD_BLOCK_P || type == MD_BLOCK_H || type == MD_BLOCK_CODE ||
        type == MD_BLOCK_QUOTE || type == MD_BLOCK_TABLE || type == MD_BLOCK_HR)
        sheet_gap(current(renderer));
    const MD_BLOCK_UL_DETAIL *bullets = detail;
    const MD_BLOCK_OL_DETAIL *numbers = detail;
    switch (type) {
    case MD_BLOCK_QUOTE: open_container(renderer, ROLE_ACCENT, "│ ", true); break;
    case MD_BLOCK_UL: open_list(renderer, (struct list){.tight = bullets->is_tight}); break;
    case MD_BLOCK_OL:
        open_list(renderer, (struct list){numbers->start, true, numbers->is_tight});
        break;
    case MD_BLOCK_LI: open_item(renderer); break;
    case MD_BLOCK_HR:
        line_fill(sheet_line(current(renderer)), ROLE_QUIET, "─", current(renderer)->width);
        break;
    case MD_BLOCK_H: ARRAY_PUSH(renderer->roles, ROLE_HEADING); break;
    case MD_BLOCK_CODE: renderer->in_code = true; break;
    case MD_BLOCK_TABLE: open_table(renderer, detail); break;
    case MD_BLOCK_TR: renderer->column = 0; break;
    case MD_BLOCK_TH: ARRAY_PUSH(renderer->roles, ROLE_STRONG); break;
    default: break;
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *context) {
    struct renderer *renderer = context;
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
        close_cell(renderer, detail);
    renderer->roles.count = 1;
    end_paragraph(renderer);
    switch (type) {
    case MD_BLOCK_QUOTE:
    case MD_BLOCK_LI: close_container(renderer); break;
    case MD_BLOCK_UL:
    case MD_BLOCK_OL: renderer->lists.count--; break;
    case MD_BLOCK_CODE:
        add_code_block(renderer, detail);
        renderer->in_code = false;
        break;
    case MD_BLOCK_TABLE: table_finish(&renderer->table, current(renderer)); break;
    default: break;
    }
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *context) {
    (void)detail;
    struct renderer *renderer = context;
    ARRAY_PUSH(renderer->roles, type == MD_SPAN_STRONG ? ROLE_STRONG
                                : type == MD_SPAN_CODE ? ROLE_CODE
                                : type == MD_SPAN_A    ? ROLE_LINK
                                                       : ROLE_EMPHASIS);
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *context) {
    struct renderer *renderer = context;
    /* In tangled markup, md4c ends spans that it never started. */
    renderer->roles.count -= renderer->roles.count > 1;
    const MD_SPAN_A_DETAIL *link = detail;
    if (type != MD_SPAN_A || !link->href.text)
        return 0;
    struct line address = {0};
    line_add_bytes(&address, ROLE_QUIET, link->href.text, link->href.size);
    if (line_find(&renderer->words, &address, 0) < 0)
        line_add_format(&renderer->words, ROLE_QUIET, " (%.*s)", (int)link->href.size,
                        link->href.text);
    line_free(&address);
    return 0;
}

static const char *entity_text(const char *text, size_t size) {
    static const char *const entities[][2] = {
        {"&lt;", "<"},    {"&gt;", ">"},        {"&amp;", "&"},  {"&quot;", "\""},
        {"&times;", "×"}, {"&nbsp;", "\u00a0"}, {"&#124;", "|"}, {"&mdash;", "—"},
    };
    for (size_t i = 0; i < COUNT_OF(entities); i++)
        if (strncmp(entities[i][0], text, size) == 0)
            return entities[i][1];
    return NULL;
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *context) {
    struct renderer *renderer = context;
    const char *instead = type == MD_TEXT_SOFTBR   ? " "
                          : type == MD_TEXT_ENTITY ? entity_text(text, size)
                                                   : NULL;
    if (renderer->in_code)
        text_add_bytes(&renderer->code, text, size);
    else
        line_add_prose(&renderer->words, renderer->roles.items[renderer->roles.count - 1],
                       instead ? instead : text, instead ? strlen(instead) : size);
    return 0;
}

void markdown_add(struct sheet *sheet, const char *markdown) {
    static const MD_PARSER parser = {.flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                                     .enter_block = enter_block,
                                     .leave_block = leave_block,
                                     .enter_span = enter_span,
                                     .leave_span = leave_span,
                                     .text = add_text};
    struct renderer renderer = {0};
    ARRAY_PUSH(renderer.containers, (struct container){.sheet.width = sheet->width});
    ARRAY_PUSH(renderer.roles, ROLE_TEXT);
    md_parse(markdown, (MD_SIZE)strlen(markdown), &parser, &renderer);
    sheet_nest(sheet, NULL, NULL, current(&renderer));
    ARRAY_FREE(renderer.containers);
    ARRAY_FREE(renderer.lists);
    ARRAY_FREE(renderer.roles);
}

void markdown_add_labelled(struct sheet *sheet, enum role role, const char *label,
                           const char *markdown) {
    struct line first = {0}, rest = {0};
    line_add(&first, role, label);
    line_fill(&rest, ROLE_TEXT, " ", line_width(&first));
    struct sheet inner = {.width = sheet->width - line_width(&first)};
    markdown_add(&inner, markdown);
    if (inner.lines.count == 0)
        sheet_line(&inner);
    sheet_nest(sheet, &first, &rest, &inner);
    line_free(&first);
    line_free(&rest);
}
