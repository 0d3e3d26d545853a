/* Feedback in the two forms that Moodle's grading worksheet allows. */
#include "tutor/classroom/moodle_return.h"

#include "grader/base/file.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/score.h"
#include "tutor/classroom/zip.h"

#include <string.h>

#define SIGNATURE "hiptutor: "

static bool is_worksheet(const struct roster *roster) {
    return roster_has(roster, FIELD_PARTICIPANT) && !roster_has(roster, FIELD_GITHUB);
}

/* Only our own words and ids, since Moodle takes a comment for HTML. */
static char *comment_on(const struct grading *grading, const struct student *student) {
    struct text text = {0};
    for (size_t i = 0; i < grading->exercises.count; i++) {
        const struct grade *grade = grading_at(grading, student, i);
        char *points = grading->assignment ? score_describe(grading, grade, i) : NULL;
        text_add_format(&text, "%s%s: %s", i ? " " : SIGNATURE, grading->exercises.items[i]->id,
                        mark_name(grade->mark));
        if (grade->override || grade->kind)
            text_add_format(&text, " (%s)",
                            grade->override ? "set by the instructor" : grade->kind);
        text_add_format(&text, "%s%s.", points ? ", " : "", points ? points : "");
        free(points);
    }
    return text_take(&text);
}

void moodle_return_comments(const struct grading *grading, struct roster *roster) {
    int column = is_worksheet(roster)
                     ? spreadsheet_find(&roster->sheet, roster->sheet.heading, "feedbackcomments")
                     : -1;
    ARRAY_EACH(student, grading->intake->students) {
        if (column < 0 || !student->member || !student->uploads.count)
            continue;
        char *comment = comment_on(grading, student);
        ARRAY_EACH(row, student->member->rows) {
            const char *present = spreadsheet_cell(&roster->sheet, *row, column);
            if (!*present || text_starts_with(present, SIGNATURE))
                spreadsheet_set(&roster->sheet, *row, column, comment);
        }
        free(comment);
    }
}

/* Moodle splits the name at its underscores, and goes by the number. */
static char *name_in_zip(const struct roster *roster, const struct member *member) {
    const char *participant = roster_value(roster, member, FIELD_PARTICIPANT);
    char *name = name_shown(*member->name ? member->name : "Student");
    for (char *at = name; (at = strpbrk(at, "_/\\"));)
        *at = ' ';
    participant += strcspn(participant, "0123456789");
    text_replace(&name, text_format("%s_%.*s_assignsubmission_file_feedback.txt", name,
                                    (int)strspn(participant, "0123456789"), participant));
    return name;
}

bool moodle_return_files(const struct grading *grading, struct error *error) {
    const struct roster *roster = grading->intake->roster;
    char *path = folder_path(grading->folder, MOODLE_FEEDBACK_FILE);
    file_remove_tree(path);
    struct zip *zip = is_worksheet(roster) ? zip_create(path) : NULL;
    ARRAY_EACH(student, grading->intake->students) {
        if (!zip || !student->member || !student->uploads.count)
            continue;
        char *name = name_in_zip(roster, student->member), *own = name_for_file(student->label);
        text_replace(&own, text_format("%s/feedback/%s.txt", grading->folder->path, own));
        zip_add_path(zip, name, own);
        free(name), free(own);
    }
    free(path);
    return !zip || zip_finish(zip, error);
}
