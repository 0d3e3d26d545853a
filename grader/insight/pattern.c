/* Naming the pattern that a buffer's map shows. */
#include "grader/insight/map.h"

#include <inttypes.h>

const char *pattern_name(enum map_pattern pattern) {
    static const char *const names[] = {
        [PATTERN_TRANSPOSED] = "transposed",     [PATTERN_SHIFTED] = "shifted-by-one",
        [PATTERN_REVERSED] = "reversed",         [PATTERN_FIRST_BLOCK] = "only-first-block",
        [PATTERN_MISSING_TAIL] = "missing-tail", [PATTERN_MISSING_EDGE] = "missing-edge",
        [PATTERN_PAST_THE_END] = "past-the-end", [PATTERN_BEFORE_THE_START] = "before-the-start",
        [PATTERN_OVERLAP] = "overlap",           [PATTERN_GAPS] = "gaps",
        [PATTERN_NOT_RETURNED] = "not-returned", [PATTERN_WRONG_VALUES] = "wrong-values",
    };
    return names[pattern];
}

static bool is_unwritten(const struct map_buffer *buffer, int64_t element) {
    return map_cell_at(buffer, element).state == MAP_NEVER_WRITTEN;
}

/* How many elements come before the unwritten ones, if those all lie at the end; else 0. */
static int64_t written_prefix(const struct map_buffer *buffer) {
    int64_t count = 0;
    while (count < buffer->elements && count < buffer->end && !is_unwritten(buffer, count))
        count++;
    return count < buffer->elements && count + buffer->totals[MAP_NEVER_WRITTEN] == buffer->elements
               ? count
               : 0;
}

/* Of a matrix, the rows and columns in its written corner, if nothing else is written. */
static bool written_corner(const struct map_buffer *buffer, int64_t *rows, int64_t *columns) {
    int64_t width = buffer->columns;
    *rows = *columns = 0;
    while (*columns < width && *columns < buffer->end && !is_unwritten(buffer, *columns))
        ++*columns;
    while (width && *rows * width < buffer->elements && *rows * width < buffer->end &&
           !is_unwritten(buffer, *rows * width))
        ++*rows;
    for (int64_t at = 0; width && at < buffer->elements && at < buffer->end; at++)
        if (is_unwritten(buffer, at) == (at / width < *rows && at % width < *columns))
            return false;
    return *rows > 0;
}

static bool is_shifted(const struct map_buffer *buffer) {
    int64_t last = buffer->elements - 1;
    if (last < 2 || buffer->totals[MAP_OUT_OF_RANGE] != 1)
        return false;
    int64_t missed = buffer->lowest == 1 && buffer->highest == last + 1    ? 0
                     : buffer->lowest == -1 && buffer->highest == last - 1 ? last
                                                                           : -1;
    return missed >= 0 && buffer->totals[MAP_NEVER_WRITTEN] + buffer->totals[MAP_UNREAD] == 1;
}

static enum map_pattern find_unwritten(const struct map *map, const struct map_buffer *buffer) {
    int64_t prefix = written_prefix(buffer), rows, columns;
    bool corner = written_corner(buffer, &rows, &columns);
    const int64_t *block = map->shape.block;
    /* One block of a launch with a spare one is only the start of a missing tail. */
    bool one_block = (prefix && prefix == map->shape.block_size) ||
                     (corner && block[1] > 1 && columns == block[0] && rows == block[1]);
    bool others_missed =
        map->shape.blocks > 1 || buffer->totals[MAP_NEVER_WRITTEN] >= map->shape.block_size;
    if (buffer->on_device && one_block && others_missed)
        return PATTERN_FIRST_BLOCK;
    return prefix ? PATTERN_MISSING_TAIL : corner ? PATTERN_MISSING_EDGE : PATTERN_GAPS;
}

static bool nothing_came_back(const struct recorded_array *result) {
    for (size_t i = 0; i < result->marks.count; i++)
        if (result->marks.bytes[i] != MARK_UNTOUCHED)
            return false;
    return true;
}

static enum map_pattern find_in_values(const struct recorded_array *result) {
    switch (result->disorder) {
    case DISORDER_TRANSPOSED: return PATTERN_TRANSPOSED;
    case DISORDER_SHIFTED: return PATTERN_SHIFTED;
    case DISORDER_REVERSED: return PATTERN_REVERSED;
    default: return nothing_came_back(result) ? PATTERN_NOT_RETURNED : PATTERN_NONE;
    }
}

enum map_pattern pattern_find(const struct map *map, const struct map_buffer *buffer) {
    const struct recorded_array *result = buffer->result;
    enum map_pattern of_values = result ? find_in_values(result) : PATTERN_NONE;
    if (of_values)
        return of_values;
    if (is_shifted(buffer))
        return PATTERN_SHIFTED;
    if (buffer->runs.count && buffer->highest >= buffer->elements)
        return PATTERN_PAST_THE_END;
    if (buffer->lowest < 0)
        return PATTERN_BEFORE_THE_START;
    if (!buffer->totals[MAP_WRITTEN_TWICE] && (result ? !result->wrong : map->all_right))
        return PATTERN_NONE;
    /* A histogram's empty bins are no gaps. */
    enum map_pattern unwritten = buffer->totals[MAP_NEVER_WRITTEN] && !buffer->totals[MAP_UPDATED]
                                     ? find_unwritten(map, buffer)
                                     : PATTERN_NONE;
    if (buffer->totals[MAP_WRITTEN_TWICE] && unwritten != PATTERN_FIRST_BLOCK)
        return PATTERN_OVERLAP;
    return unwritten || !result || !result->wrong ? unwritten : PATTERN_WRONG_VALUES;
}

bool pattern_is_fault(const struct map_buffer *buffer) {
    return (buffer->result && buffer->result->wrong) ||
           (buffer->runs.count && (buffer->lowest < 0 || buffer->highest >= buffer->elements));
}

static char *describe_first_block(const struct map *map, const struct map_buffer *buffer) {
    return text_format("Only the first block: %s %" PRId64 " of the %" PRId64 " elements of %s.",
                       map->shape.blocks == 1              ? "the grid has one block, and it wrote"
                       : buffer->totals[MAP_WRITTEN_TWICE] ? "every block wrote the same"
                                                           : "the threads wrote just",
                       map->shape.block_size, buffer->elements, buffer->name);
}

static char *describe_tail(const struct map_buffer *buffer) {
    int64_t prefix = written_prefix(buffer);
    const char *who = buffer->on_device ? "no thread" : "nothing";
    if (prefix + 1 == buffer->elements)
        return text_format("A missing tail: %s wrote the last element, %s[%" PRId64 "].", who,
                           buffer->name, prefix);
    return text_format("A missing tail: %s wrote %s[%" PRId64 "] to %s[%" PRId64 "].", who,
                       buffer->name, prefix, buffer->name, buffer->elements - 1);
}

static char *describe_edge(const struct map_buffer *buffer) {
    int64_t rows, columns;
    written_corner(buffer, &rows, &columns);
    return text_format("A missing edge: only %" PRId64 " of the %" PRId64 " columns of %s were "
                       "written, in %" PRId64 " of its %" PRId64 " rows.",
                       columns, buffer->columns, buffer->name, rows,
                       buffer->elements / buffer->columns);
}

static char *describe_count(const char *title, int64_t count, const struct map_buffer *buffer,
                            const char *what) {
    return text_format("%s: %" PRId64 " of the %" PRId64 " elements of %s %s %s.", title, count,
                       buffer->elements, buffer->name, count == 1 ? "was" : "were", what);
}

char *pattern_describe(const struct map *map, const struct map_buffer *buffer) {
    const char *name = buffer->name;
    switch (buffer->pattern) {
    case PATTERN_TRANSPOSED:
        return text_format("Transposed: %s has the right values, with rows for columns.", name);
    case PATTERN_SHIFTED:
        return text_format("Shifted by one: each element of %s stands in for its neighbour.", name);
    case PATTERN_REVERSED:
        return text_format("Reversed: %s has the right values, from last to first.", name);
    case PATTERN_FIRST_BLOCK: return describe_first_block(map, buffer);
    case PATTERN_MISSING_TAIL: return describe_tail(buffer);
    case PATTERN_MISSING_EDGE: return describe_edge(buffer);
    case PATTERN_PAST_THE_END:
        return text_format(
            "Past the end: threads reached %s[%" PRId64 "], but %s has %" PRId64 " element%s.",
            name, buffer->highest, name, buffer->elements, buffer->elements == 1 ? "" : "s");
    case PATTERN_BEFORE_THE_START:
        return text_format("Before the start: threads reached %s[%" PRId64 "].", name,
                           buffer->lowest);
    case PATTERN_OVERLAP:
        return describe_count("Overlap", buffer->totals[MAP_WRITTEN_TWICE], buffer,
                              "written by more than one thread");
    case PATTERN_GAPS:
        return describe_count("Gaps", buffer->totals[MAP_NEVER_WRITTEN], buffer, "never written");
    case PATTERN_NOT_RETURNED:
        return text_format("Not returned: nothing reached %s on the host.", buffer->result->name);
    case PATTERN_WRONG_VALUES:
        return describe_count("Wrong values", (int64_t)buffer->result->wrong, buffer,
                              "not as expected");
    default: return NULL;
    }
}
