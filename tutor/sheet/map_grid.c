/* Drawing a buffer's elements as a grid or a strip. */
#include "tutor/sheet/map_sheet.h"

#include <inttypes.h>
#include <string.h>

static const struct sign {
    const char *unicode, *ascii, *words;
    enum role role; /* ROLE_ACCENT changes from block to block */
} signs[MAP_STATES] = {
    [MAP_ABSENT] = {" ", " ", "outside the buffer", ROLE_TEXT},
    [MAP_UNREAD] = {"·", "-", "not read", ROLE_QUIET},
    [MAP_UNRECORDED] = {"?", "?", "not recorded", ROLE_QUIET},
    [MAP_OTHER_LAUNCH] = {"~", "~", "written by another launch", ROLE_QUIET},
    [MAP_WAS_READ] = {"□", "o", "read", ROLE_ACCENT},
    [MAP_UPDATED] = {"+", "+", "updated by atomics", ROLE_ACCENT},
    [MAP_WRITTEN] = {"■", "#", "written", ROLE_ACCENT},
    [MAP_RIGHT] = {"=", "=", "right", ROLE_ADDED},
    [MAP_WRONG] = {"!", "!", "wrong", ROLE_FAIL},
    [MAP_NEVER_WRITTEN] = {"░", ".", "never written", ROLE_WARNING},
    [MAP_WRITTEN_TWICE] = {"2", "2", "written twice", ROLE_KEYWORD},
    [MAP_OUT_OF_RANGE] = {"×", "x", "out of range", ROLE_FAIL},
};

static const struct sign thread_sign = {"◆", "*", "this thread's", ROLE_MATCH};

static const char *glyph_of(const struct sign *sign) {
    return theme_allows_unicode() ? sign->unicode : sign->ascii;
}

const char *map_state_words(enum map_state state) {
    return signs[state].words;
}

static int64_t divide_down(int64_t number, int64_t divisor) {
    return number / divisor - (number % divisor < 0);
}

static int64_t divide_up(int64_t number, int64_t divisor) {
    return -divide_down(-number, divisor);
}

static int64_t row_of(const struct map_grid *grid, int64_t element) {
    return divide_down(element, grid->row_length * grid->patch_height);
}

static int64_t column_of(const struct map_grid *grid, int64_t element) {
    return (element - divide_down(element, grid->row_length) * grid->row_length) /
           grid->patch_width;
}

static void count_rows(struct map_grid *grid, const struct map_buffer *buffer) {
    grid->first_row = row_of(grid, buffer->first);
    grid->rows = row_of(grid, buffer->end - 1) - grid->first_row + 1;
    grid->columns = divide_up(grid->row_length, grid->patch_width);
}

struct map_grid map_grid_for(const struct map_buffer *buffer, int width, int most_rows) {
    enum { LEAST_LABEL = 5, LEAST_ROWS = 2 };
    int digits = snprintf(NULL, 0, "%" PRId64, buffer->end);
    struct map_grid grid = {.patch_width = 1,
                            .patch_height = 1,
                            .label_width = 1 + (digits < LEAST_LABEL ? LEAST_LABEL - 1 : digits)};
    grid.room = width - grid.label_width - 1;
    int strip = RECORDING_LANES;
    while (strip > grid.room && strip > 1)
        strip /= 2;
    grid.row_length = buffer->columns ? buffer->columns : strip;
    if (most_rows && buffer->columns)
        grid.patch_width = divide_up(buffer->columns, grid.room);
    for (count_rows(&grid, buffer); most_rows && grid.rows > most_rows && grid.rows > LEAST_ROWS;
         count_rows(&grid, buffer)) {
        grid.patch_height += buffer->columns ? 1 : 0;
        grid.patch_width *= buffer->columns ? 1 : 2;
        grid.row_length *= buffer->columns ? 1 : 2;
    }
    grid.cell_width = 2 * grid.columns <= grid.room && grid.patch_height == 1 ? 2 : 1;
    return grid;
}

static struct map_cell most_notable(const struct map_buffer *buffer, int64_t from, int64_t to,
                                    struct map_cell best) {
    from = from < buffer->first ? buffer->first : from;
    for (int64_t at = from; at < to && at < buffer->end; at++)
        if (buffer->cells[at - buffer->first].state > best.state)
            best = buffer->cells[at - buffer->first];
    return best;
}

static struct map_cell patch_at(const struct map_buffer *buffer, const struct map_grid *grid,
                                int64_t row, int64_t column) {
    struct map_cell best = {-1, MAP_ABSENT};
    int64_t left = column * grid->patch_width, right = left + grid->patch_width;
    right = right > grid->row_length ? grid->row_length : right;
    for (int64_t y = row * grid->patch_height; y < (row + 1) * grid->patch_height; y++)
        best =
            most_notable(buffer, y * grid->row_length + left, y * grid->row_length + right, best);
    return best;
}

/* Neighbouring blocks differ in colour, as the squares of a chessboard do. */
static enum role role_of(const struct map *map, struct map_cell cell) {
    int64_t block = cell.thread / map->shape.block_size, across = map->shape.grid[0];
    bool odd = (block % across + block / across) % 2;
    return signs[cell.state].role == ROLE_ACCENT && odd ? ROLE_ADDED : signs[cell.state].role;
}

typedef ARRAY(int64_t) element_list;

static element_list elements_of(const struct map_buffer *buffer, int64_t thread) {
    element_list list = {0};
    int64_t first;
    ARRAY_EACH(run, buffer->runs)
        for (int64_t i = 0; map_run_of(run, thread, &first) && i < run->width; i++)
            ARRAY_PUSH(list, first + i);
    return list;
}

static void overdraw(struct line *line, size_t at, const struct sign *sign) {
    struct line one = {0};
    line_add(&one, sign->role, glyph_of(sign));
    if (at < line->cells.count)
        line->cells.items[at] = one.cells.items[0];
    line_free(&one);
}

/* The part of a grid that is in sight. */
struct window {
    int64_t top, rows, left, columns;
};

/* It moves by half its size, so that the picture stands still while the focus moves within it. */
static int64_t start_for(int64_t focus, int64_t size, int64_t total) {
    int64_t half = size / 2 > 0 ? size / 2 : 1, start = (focus - size / 4) / half * half;
    start = start > total - size ? total - size : start;
    return start < 0 ? 0 : start;
}

static struct window window_for(const struct map_grid *grid, int64_t element, int rows) {
    struct window window = {.rows = grid->rows < rows ? grid->rows : rows,
                            .columns = grid->columns < grid->room ? grid->columns : grid->room};
    window.top = grid->first_row +
                 start_for(row_of(grid, element) - grid->first_row, window.rows, grid->rows);
    window.left = start_for(column_of(grid, element), window.columns, grid->columns);
    return window;
}

static size_t place_of(const struct map_grid *grid, const struct window *window, int64_t column) {
    return (size_t)(grid->label_width + 1 + (column - window->left) * grid->cell_width);
}

static void add_ruler(struct sheet *sheet, const struct map_buffer *buffer,
                      const struct map_grid *grid, const struct window *window, int64_t cursor) {
    enum { TICK = 8 };
    struct line *line = sheet_line(sheet);
    int end = (int)place_of(grid, window, window->left + window->columns);
    for (int64_t column = window->left; column < window->left + window->columns; column++) {
        int place = (int)place_of(grid, window, column);
        char *number =
            text_format("%s%" PRId64, buffer->columns ? "" : "+", column * grid->patch_width);
        int64_t reach = divide_up((int64_t)strlen(number) + 1, grid->cell_width);
        bool hidden = cursor >= column - 1 && cursor < column + reach;
        if (column == cursor) {
            line_fill(line, ROLE_TEXT, " ", place);
            line_add(line, ROLE_KEY, "▼");
        } else if (column % TICK == 0 && !hidden && place + (int)strlen(number) <= end &&
                   place > line_width(line) && column * grid->patch_width < buffer->end) {
            line_fill(line, ROLE_TEXT, " ", place);
            line_add(line, ROLE_QUIET, number);
        }
        free(number);
    }
}

/* Names the block whose threads touched the row, where there is one and the row before had another.
 */
static void add_block_note(struct line *line, const struct map *map, int64_t block, int width) {
    char *name = position_name(block, map->shape.grid);
    if (line_width(line) + (int)(strlen(" block ") + strlen(name)) <= width)
        line_add_format(line, ROLE_QUIET, " block %s", name);
    free(name);
}

/* Gives the one block that touched the row, or -1. */
static int64_t add_cells(struct line *line, const struct map *map, const struct map_buffer *buffer,
                         const struct map_grid *grid, const struct window *window, int64_t row) {
    int64_t block = -1;
    bool mixed = false;
    for (int64_t column = window->left; column < window->left + window->columns; column++) {
        struct map_cell cell = patch_at(buffer, grid, row, column);
        line_add(line, role_of(map, cell), glyph_of(&signs[cell.state]));
        line_add(line, ROLE_TEXT, grid->cell_width > 1 ? " " : "");
        int64_t owner = cell.thread < 0 ? block : cell.thread / map->shape.block_size;
        mixed |= (block >= 0 && owner != block) || cell.state == MAP_WRITTEN_TWICE;
        block = owner;
    }
    return mixed ? -1 : block;
}

void map_grid_add(struct sheet *sheet, const struct map *map, const struct map_buffer *buffer,
                  const struct map_grid *grid, const struct map_focus *focus, int rows) {
    bool focused = focus->buffer == buffer && focus->has_element;
    struct window window = window_for(grid, focus->buffer == buffer ? focus->element : 0, rows);
    int64_t cursor = focused ? column_of(grid, focus->element) : INT64_MIN, last_block = -1;
    element_list marked = elements_of(buffer, focus->thread);
    add_ruler(sheet, buffer, grid, &window, cursor);
    for (int64_t row = window.top; row < window.top + window.rows; row++) {
        struct line *line = sheet_line(sheet);
        bool here = focused && row == row_of(grid, focus->element);
        line_add_format(line, here ? ROLE_KEY : ROLE_QUIET, "%*" PRId64 "%s", grid->label_width,
                        row * (buffer->columns ? grid->patch_height : grid->row_length),
                        here ? "▶" : " ");
        int64_t block = add_cells(line, map, buffer, grid, &window, row);
        ARRAY_EACH(element, marked)
            if (row_of(grid, *element) == row && column_of(grid, *element) >= window.left)
                overdraw(line, place_of(grid, &window, column_of(grid, *element)), &thread_sign);
        if (here && place_of(grid, &window, cursor) < line->cells.count)
            line->cells.items[place_of(grid, &window, cursor)].role = ROLE_SELECTED;
        if (block >= 0 && block != last_block)
            add_block_note(line, map, block, sheet->width);
        last_block = block;
    }
    ARRAY_FREE(marked);
}

static void add_summary(struct line *line, const struct map_buffer *buffer) {
    enum map_state state = MAP_OUT_OF_RANGE;
    while (state > MAP_UNREAD && !buffer->totals[state])
        state--;
    const char *words = state == MAP_UPDATED ? "updated" : signs[state].words;
    if (state < MAP_OUT_OF_RANGE && buffer->runs.count &&
        (buffer->lowest < 0 || buffer->highest >= buffer->elements))
        line_add(line, ROLE_FAIL, "out of range");
    else if (buffer->totals[state] == buffer->elements && state < MAP_WRONG)
        line_add_format(line, ROLE_QUIET, "all %s", words);
    else
        line_add_format(line, state >= MAP_WRONG ? signs[state].role : ROLE_QUIET, "%s %s",
                        excerpt_count((double)buffer->totals[state]).text, words);
}

static void add_strip(struct line *line, const struct map *map, const struct map_buffer *buffer,
                      int64_t thread, int room) {
    int64_t count = buffer->end - buffer->first, cells = count < room ? count : room;
    size_t left = line->cells.count;
    for (int64_t i = 0; i < cells; i++) {
        struct map_cell cell = most_notable(buffer, buffer->first + divide_up(i * count, cells),
                                            buffer->first + divide_up((i + 1) * count, cells),
                                            (struct map_cell){-1, MAP_ABSENT});
        line_add(line, role_of(map, cell), glyph_of(&signs[cell.state]));
    }
    element_list marked = elements_of(buffer, thread);
    ARRAY_EACH(element, marked)
        if (*element >= buffer->first && *element < buffer->end)
            overdraw(line, left + (size_t)((*element - buffer->first) * cells / count),
                     &thread_sign);
    ARRAY_FREE(marked);
}

void map_grid_add_strips(struct sheet *sheet, const struct map *map, const struct map_focus *focus,
                         size_t most) {
    enum { LONGEST_NAME = 14, SUMMARY = 20 };
    int names = 0;
    ARRAY_EACH(buffer, map->buffers)
        names = (int)strlen(buffer->name) > names ? (int)strlen(buffer->name) : names;
    names = 2 + (names < LONGEST_NAME ? names : LONGEST_NAME);
    size_t chosen = focus->buffer ? (size_t)(focus->buffer - map->buffers.items) : 0;
    size_t first = chosen < most ? 0 : chosen + 1 - most;
    for (size_t i = first; i < map->buffers.count && i - first < most; i++) {
        const struct map_buffer *buffer = &map->buffers.items[i];
        struct line *line = sheet_line(sheet);
        bool here = buffer == focus->buffer;
        line_add_format(line, here ? ROLE_KEY : ROLE_TEXT, "%s %s", here ? "▶" : " ", buffer->name);
        line_clip(line, names);
        line_fill(line, ROLE_TEXT, " ", names + 1);
        add_strip(line, map, buffer, focus->thread, sheet->width - SUMMARY - names - 1);
        line_fill(line, ROLE_TEXT, " ", sheet->width - SUMMARY + 1);
        add_summary(line, buffer);
    }
}

static void add_key(struct sheet *sheet, size_t top, const struct sign *sign) {
    struct line entry = {0};
    line_add_format(&entry, sign->role, "%s", glyph_of(sign));
    line_add_format(&entry, ROLE_QUIET, " %s", sign->words);
    bool fits = sheet->lines.count > top &&
                line_width(&sheet->lines.items[sheet->lines.count - 1]) + line_width(&entry) + 2 <=
                    sheet->width;
    struct line *line = fits ? &sheet->lines.items[sheet->lines.count - 1] : sheet_line(sheet);
    line_add(line, ROLE_TEXT, "  ");
    line_add_line(line, &entry);
    line_free(&entry);
}

void map_grid_add_legend(struct sheet *sheet, const struct map *map,
                         const struct map_buffer *buffer, bool with_thread) {
    size_t top = sheet->lines.count;
    for (enum map_state state = MAP_UNREAD; state < MAP_STATES; state++) {
        bool used = false;
        ARRAY_EACH(one, map->buffers)
            used |= (!buffer || one == buffer) && one->totals[state];
        if (used)
            add_key(sheet, top, &signs[state]);
    }
    if (with_thread)
        add_key(sheet, top, &thread_sign);
}
