/* Showing how a class stands this moment. */
#include "tutor/classroom/live.h"

#include "grader/base/json.h"
#include "tutor/sheet/table.h"

#include <string.h>

enum { MINUTE = 60, LONG_IDLE_MINUTES = 5, BAR_WIDTH = 30 };

static void add_commonest_finding(struct sheet *sheet, const presence_list *class) {
    int counts[FINDING_KIND_COUNT + 1] = {0};
    enum finding_kind commonest = 0;
    ARRAY_EACH(one, *class)
        counts[one->finding]++;
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        commonest = counts[kind] > counts[commonest] ? kind : commonest;
    if (counts[commonest])
        sheet_say(sheet, ROLE_WARNING, "The commonest finding right now: %s (%d)",
                  finding_kind_name(commonest), counts[commonest]);
    else
        sheet_say(sheet, ROLE_QUIET, "Nobody has a failing check right now.");
}

/* In the order of how much those who are there have passed, which is roughly the course's. */
static void add_places(struct sheet *sheet, const presence_list *class) {
    const char *const headings[] = {"Where", "Students", "Passed it", ""};
    struct table table = {
        .columns = COUNT_OF(headings), .has_heading = true, .right_aligned = {false, true, true}};
    struct words listed = {0};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        line_add(table_cell(&table), ROLE_STRONG, headings[i]);
    for (;;) {
        const struct presence *first = NULL;
        ARRAY_EACH(one, *class)
            if (!words_has(&listed, one->place) && (!first || one->passed < first->passed))
                first = one;
        if (!first)
            break;
        int here = 0, passed = 0;
        ARRAY_EACH(one, *class) {
            bool is_here = strcmp(one->place, first->place) == 0;
            here += is_here;
            passed += is_here && one->attempts && one->verdict == VERDICT_PASS;
        }
        words_add(&listed, first->place);
        line_add(table_cell(&table), ROLE_CODE, *first->place ? first->place : "not begun");
        line_add_format(table_cell(&table), ROLE_TEXT, "%d", here);
        line_add_format(table_cell(&table), ROLE_TEXT, "%d", passed);
        line_fill(table_cell(&table), ROLE_ADDED, "█",
                  (here * BAR_WIDTH + (int)class->count - 1) / (int)class->count);
    }
    sheet_gap(sheet);
    table_finish(&table, sheet);
    words_free(&listed);
}

void live_add_summary(struct sheet *sheet, const presence_list *class, bool with_places) {
    int asking = 0;
    ARRAY_EACH(one, *class)
        asking += one->asked != 0;
    sheet_say(sheet, ROLE_STRONG, "%zu student%s, %d asking for help", class->count,
              class->count == 1 ? "" : "s", asking);
    add_commonest_finding(sheet, class);
    if (with_places)
        add_places(sheet, class);
}

void live_add_students(struct sheet *sheet, const presence_list *class) {
    const char *const headings[] = {"Student", "Help", "Where", "Passed", "Idle", "Last check"};
    struct table table = {.columns = COUNT_OF(headings),
                          .has_heading = true,
                          .right_aligned = {false, false, false, true, true}};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        line_add(table_cell(&table), ROLE_STRONG, headings[i]);
    ARRAY_EACH(one, *class) {
        struct line *cell = table_cell(&table);
        double minutes = one->idle_seconds > 0 ? one->idle_seconds / MINUTE : 0;
        cell->item = (int)(one - class->items) + 1;
        line_add(cell, ROLE_TEXT, one->name);
        line_add(table_cell(&table), ROLE_WARNING, one->asked ? "asks" : "");
        line_add(table_cell(&table), ROLE_CODE, one->place);
        line_add_format(table_cell(&table), ROLE_TEXT, "%d", one->passed);
        line_add_format(table_cell(&table),
                        minutes >= LONG_IDLE_MINUTES ? ROLE_WARNING : ROLE_QUIET, "%lld min",
                        (long long)minutes);
        cell = table_cell(&table);
        if (one->attempts)
            line_add_format(cell, one->verdict == VERDICT_PASS ? ROLE_ADDED : ROLE_TEXT, "%d: %s",
                            one->attempts,
                            one->finding == FINDING_KIND_COUNT ? verdict_name(one->verdict)
                                                               : finding_kind_name(one->finding));
    }
    sheet_gap(sheet);
    table_finish(&table, sheet);
}

json_t *live_json(const presence_list *class) {
    json_t *list = json_array();
    ARRAY_EACH(one, *class)
        json_array_append_new(
            list,
            json_pack("{so so si si ss? ss? sb sf}", "name", json_printable(one->name), "place",
                      json_printable(one->place), "passed", one->passed, "attempts", one->attempts,
                      "verdict", one->attempts ? verdict_name(one->verdict) : NULL, "finding",
                      one->finding == FINDING_KIND_COUNT ? NULL : finding_kind_name(one->finding),
                      "asks_for_help", one->asked != 0, "idle_seconds", one->idle_seconds));
    return list;
}
