/* A review as JSON and as CSV. */
#include "grader/base/json.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/review.h"

enum { TIME_BYTES = 32 };

static const char *time_text(time_t time, char text[TIME_BYTES]) {
    struct tm parts;
    return time && gmtime_r(&time, &parts) && strftime(text, TIME_BYTES, "%FT%TZ", &parts) ? text
                                                                                           : NULL;
}

static const char *finding_text(const struct effort_cell *cell) {
    return cell->last_finding == FINDING_KIND_COUNT ? NULL : finding_kind_name(cell->last_finding);
}

static json_t *student_json(const struct review *review, const struct review_row *row) {
    json_t *exercises = json_array();
    for (size_t i = 0; i < review->columns.count; i++) {
        const struct effort_cell *cell = &row->cells[i];
        char time[TIME_BYTES];
        if (cell->attempts || cell->hints || cell->saw_solution)
            json_array_append_new(
                exercises,
                json_pack("{ss ss si si sb ss? ss?}", "id", review->columns.items[i].exercise->id,
                          "status", progress_name(cell->progress), "attempts", cell->attempts,
                          "hints", cell->hints, "solution_seen", cell->saw_solution, "last_finding",
                          finding_text(cell), "last_attempt", time_text(cell->last_attempt, time)));
    }
    const struct student *student = row->student;
    json_t *json = json_pack("{ss sb si so}", "student", student->label, "started", row->started,
                             "passed", row->passed, "exercises", exercises);
    json_put_text(json, "name",
                  student->member && *student->member->name ? student->member->name : NULL);
    json_put_text(json, "problem", row->problem);
    json_put_text(json, "unmatched", student->unmatched);
    return json;
}

static json_t *exercise_json(const struct review_column *column) {
    json_t *findings = json_array();
    json_t *json = json_pack("{ss so so}", "id", column->exercise->id, "title",
                             json_printable(column->exercise->title), "findings", findings);
    for (enum progress progress = 0; progress < PROGRESS_COUNT; progress++)
        json_object_set_new(json, progress_name(progress), json_integer(column->counts[progress]));
    for (const struct common_finding *finding = column->findings;
         finding < column->findings + FINDING_KIND_COUNT && finding->students; finding++)
        json_array_append_new(
            findings, json_pack("{ss si si}", "kind", finding_kind_name(finding->kind), "students",
                                finding->students, "attempts", finding->attempts));
    return json;
}

json_t *review_json(const struct review *review) {
    json_t *students = json_array(), *exercises = json_array(), *stuck = json_array();
    json_t *idle = json_array(), *strays = json_array();
    ARRAY_EACH(row, review->rows) {
        json_array_append_new(students, student_json(review, row));
        if (review_never_started(row))
            json_array_append_new(idle, json_string(row->student->label));
        for (size_t i = 0; i < review->columns.count; i++)
            if (row->cells[i].progress == PROGRESS_STUCK)
                json_array_append_new(stuck,
                                      json_pack("{ss ss}", "student", row->student->label,
                                                "exercise", review->columns.items[i].exercise->id));
    }
    ARRAY_EACH(column, review->columns)
        json_array_append_new(exercises, exercise_json(column));
    ARRAY_EACH(stray, review->intake->strays)
        json_array_append_new(strays,
                              json_pack("{ss ss}", "file", stray->shown, "reason", stray->reason));
    return json_pack("{sb ss so so so so so}", "verified", false, "note", REVIEW_CAVEAT, "students",
                     students, "exercises", exercises, "stuck", stuck, "never_started", idle,
                     "unread", strays);
}

char *review_csv(const struct review *review) {
    struct text out = {0};
    ESCAPE_CSV_ROW(&out, "student", "exercise", "claimed_status", "attempts", "hints",
                   "solution_seen", "last_finding", "last_attempt", "problem");
    ARRAY_EACH(row, review->rows)
        for (size_t i = 0; i < review->columns.count; i++) {
            const struct effort_cell *cell = &row->cells[i];
            char attempts[16], hints[16], time[TIME_BYTES] = "";
            snprintf(attempts, sizeof attempts, "%d", cell->attempts);
            snprintf(hints, sizeof hints, "%d", cell->hints);
            time_text(cell->last_attempt, time);
            ESCAPE_CSV_ROW(&out, row->student->label, review->columns.items[i].exercise->id,
                           progress_name(cell->progress), attempts, hints,
                           cell->saw_solution ? "yes" : "no",
                           finding_text(cell) ? finding_text(cell) : "", time,
                           row->problem ? row->problem : "");
        }
    return text_take(&out);
}
