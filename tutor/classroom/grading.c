/* The start of a grading: finding each student's answers, and what has to be checked. */
#include "tutor/classroom/grading.h"

#include "grader/base/file.h"
#include "grader/lab/lab.h"
#include "grader/process/cancel.h"

#include <inttypes.h>
#include <string.h>

/* What is the same for every student. */
struct baseline {
    struct digest template, conditions;
};

const char *mark_name(enum mark mark) {
    static const char *const names[MARK_COUNT] = {"missing", "pass", "fail", "error"};
    return names[mark];
}

struct grade *grading_at(const struct grading *grading, const struct student *student,
                         size_t exercise) {
    size_t row = (size_t)(student - grading->intake->students.items);
    return &grading->grades[row * grading->exercises.count + exercise];
}

size_t grading_count(const struct grading *grading) {
    return grading->grades ? grading->intake->students.count * grading->exercises.count : 0;
}

int grading_late_days(const struct grading *grading) {
    return grading->assignment && grading->due ? grading->assignment->late_days : 0;
}

size_t grading_version_count(const struct grading *grading) {
    return grading_count(grading) * (size_t)(grading_late_days(grading) + 1);
}

struct grade *grading_version(const struct grading *grading, struct grade *grade, int days) {
    return grade + grading_count(grading) * (size_t)days;
}

struct total_override *grading_total_override(const struct grading *grading,
                                              const struct student *student) {
    return &grading->totals[student - grading->intake->students.items];
}

void grading_start(struct grading *grading) {
    size_t students = grading->intake->students.count;
    grading->grades = memory_zeroed(
        students * grading->exercises.count * (size_t)(grading_late_days(grading) + 1) + 1,
        sizeof *grading->grades);
    grading->totals = memory_zeroed(students + 1, sizeof *grading->totals);
    grading->deadlines = memory_zeroed(students + 1, sizeof *grading->deadlines);
    for (size_t i = 0; i < students; i++)
        grading->deadlines[i].due = grading->due;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct snapshot_file *)a)->name, ((const struct snapshot_file *)b)->name);
}

static struct digest digest_of(struct snapshot *files) {
    struct digest digest = {0};
    if (files->files.count)
        qsort(files->files.items, files->files.count, sizeof *files->files.items, by_name);
    ARRAY_EACH(file, files->files) {
        digest_add(&digest, file->name);
        digest_add_bytes(&digest, text_string(&file->contents), file->contents.length);
    }
    return digest;
}

/* A job on the simulator gives the verdict that this machine's simulator would. */
static const char *device_name(const struct settings *settings) {
    return settings->backend == BACKEND_SIM ||
                   (settings->backend == BACKEND_SLURM && settings->job_on_sim)
               ? "sim"
               : backend_name(settings->backend);
}

/* Verdicts depend on a solution that gives expected results, and on a lab's data. */
static bool add_reference(const struct exercise *exercise, struct text *text, struct error *error) {
    struct snapshot data = {0};
    bool done = (!exercise->lab || lab_read_files(exercise->lab, &data, error)) &&
                (!file_exists(exercise->solution.path) ||
                 file_read(exercise->solution.path, SIZE_MAX, text, error));
    text_add(text, digest_of(&data).hex);
    snapshot_free(&data);
    return done;
}

static bool read_baseline(const struct grading *grading, const struct exercise *exercise,
                          struct baseline *baseline, struct error *error) {
    struct snapshot template = {0};
    struct text text = {0};
    bool done = answer_read(exercise, &exercise->template, &template, error) &&
                file_read(exercise->lesson->path, SIZE_MAX, &text, error);
    baseline->template = digest_of(&template);
    text_add_format(&text, "\n%s %s %s %s %d %" PRIu64, HIPTUTOR_VERSION, exercise->id,
                    baseline->template.hex, device_name(grading->settings), grading->sandboxed,
                    folder_seed(grading->folder, exercise));
    if (exercise->credits_over_budget)
        text_add(&text, " over budget");
    if (exercise->lab || strstr(text.bytes, "from_solution"))
        done = done && add_reference(exercise, &text, error);
    digest_add_bytes(&baseline->conditions, text.bytes, text.length);
    text_free(&text);
    snapshot_free(&template);
    return done;
}

static bool plan_task(struct grading *grading, const struct grade *grade,
                      const struct snapshot *answer, struct error *error) {
    for (const struct grade *earlier = grading->grades; earlier < grade; earlier++)
        if (strcmp(earlier->task.key.hex, grade->task.key.hex) == 0)
            return true;
    if (!folder_put_answer(grading->folder, &grade->task, answer, error))
        return false;
    if (folder_is_settled(grading->folder, &grade->task))
        grading->reused++;
    else
        ARRAY_PUSH(grading->tasks, grade->task);
    return true;
}

/* One student's files, as they are being sorted. */
struct student_files {
    const struct student *student;
    int days_late;
    struct contents contents;
    struct guess *guesses;
    const struct grade **went_into; /* for each item */
    bool *is_late_part;             /* likewise: of an answer whose main file is on time */
};

static void settle(struct grade *grade, enum mark mark, char *note) {
    grade->checked = mark;
    grade->note = note;
}

static void settle_absence(const struct student_files *files, struct grade *grade) {
    ARRAY_EACH(item, files->contents.items)
        if (item->may_hold_more && !grade->note)
            settle(grade, MARK_ERROR,
                   text_format("%s was refused: %s.", item->shown, item->refusal));
}

/* Takes in the marks of choice_read(). */
static void note_parts(struct student_files *files, struct grade *grade) {
    for (size_t i = 0; i < files->contents.items.count; i++) {
        const struct item *item = &files->contents.items.items[i];
        if (files->guesses[i].used)
            files->went_into[i] = grade;
        if (!files->guesses[i].missed)
            continue;
        files->is_late_part[i] = true;
        if (!grade->late)
            grade->late =
                text_format("%s is late by %s, and was not graded.", item->shown, item->late);
    }
}

static void take_answer(struct grading *grading, struct student_files *files, size_t index,
                        const struct baseline *baseline) {
    const struct exercise *exercise = grading->exercises.items[index];
    struct grade *grade =
        grading_version(grading, grading_at(grading, files->student, index), files->days_late);
    const struct item *item = choice_best(&files->contents, files->guesses, exercise, false);
    const struct item *late = choice_best(&files->contents, files->guesses, exercise, true);
    if (late)
        grade->late = text_format("%s version is late by %s, and was not graded.",
                                  item ? "A later" : "The only", late->late);
    if (!item) {
        settle_absence(files, grade);
        return;
    }
    struct snapshot answer = {0};
    struct error refusal;
    bool read = choice_read(&files->contents, files->guesses, item, &answer, &refusal);
    struct digest digest = digest_of(&answer);
    grade->file = text_copy(item->shown);
    grade->days_late = files->days_late;
    grade->lateness_unknown = item->marked_late;
    grade->own_name = choice_own_name(item, exercise);
    note_parts(files, grade);
    if (!read) {
        settle(grade, MARK_ERROR, text_copy(refusal.message));
    } else if (strcmp(digest.hex, baseline->template.hex) == 0) {
        settle(grade, MARK_FAIL, text_copy("It is the template, unchanged."));
    } else {
        grade->task = (struct task){baseline->conditions, exercise};
        digest_add(&grade->task.key, digest.hex);
        if (!plan_task(grading, grade, &answer, &refusal)) {
            grade->task = (struct task){0};
            settle(grade, MARK_ERROR, text_copy(refusal.message));
        }
    }
    snapshot_free(&answer);
}

static bool is_asked(const struct grading *grading, const struct exercise *exercise) {
    ARRAY_EACH(asked, grading->exercises)
        if (*asked == exercise)
            return true;
    return false;
}

static bool is_courses_own(const struct course *course, const char *name) {
    const char *inside = strstr(name, "exercises/");
    char *id = inside ? text_copy(inside + strlen("exercises/")) : NULL;
    if (id)
        id[strcspn(id, "./")] = '\0';
    bool own = id && course_exercise(course, id);
    free(id);
    return own;
}

static void note_file_outcome(struct grading *grading, const struct student_files *files,
                              size_t index) {
    const struct item *item = &files->contents.items.items[index];
    struct file_outcome outcome = {.file = text_copy(item->shown),
                                   .student = files->student,
                                   .exercise = files->guesses[index].exercise,
                                   .grade = files->went_into[index]};
    if (item->refusal) {
        outcome.status = FILE_REFUSED;
        outcome.note = text_copy(item->refusal);
    } else if (outcome.grade) {
        outcome.exercise =
            grading->exercises.items[outcome.grade - grading_at(grading, files->student, 0)];
    } else if (files->is_late_part[index] || is_asked(grading, outcome.exercise)) {
        outcome.status = item->late ? FILE_LATE : FILE_UNUSED;
        outcome.note =
            item->late ? text_format("by %s", item->late) : text_copy("another version was graded");
    } else if (outcome.exercise || is_courses_own(grading->intake->course, item->name)) {
        outcome.note = text_copy("it is not part of this grading");
    } else if (download_is_source(item->name)) {
        outcome.status = FILE_UNMATCHED;
        outcome.note =
            text_copy("neither its name nor its functions say which exercise it answers");
    } else {
        outcome.note = text_copy("it is not source code");
    }
    ARRAY_PUSH(grading->file_outcomes, outcome);
}

/* Gives whether any of their files is later still. */
static bool collect_student(struct grading *grading, const struct student *student, int days_late,
                            const struct baseline *baselines) {
    struct deadline deadline = grading->deadlines[student - grading->intake->students.items];
    if (grading->assignment && deadline.due)
        deadline.due = assignment_deadline(grading->assignment, deadline.due, days_late);
    deadline.takes_marked = days_late > 0;
    bool has_later = false;
    struct student_files files = {.student = student,
                                  .days_late = days_late,
                                  .contents = contents_files(grading->intake, student, deadline)};
    files.guesses = choice_guess(&files.contents, grading->intake->course, &grading->exercises);
    files.went_into = memory_zeroed(files.contents.items.count + 1, sizeof *files.went_into);
    files.is_late_part = memory_zeroed(files.contents.items.count + 1, sizeof *files.is_late_part);
    for (size_t i = 0; i < grading->exercises.count; i++)
        take_answer(grading, &files, i, &baselines[i]);
    for (size_t i = 0; i < files.contents.items.count; i++) {
        has_later |= files.contents.items.items[i].late != NULL;
        if (!days_late)
            note_file_outcome(grading, &files, i);
    }
    free(files.is_late_part), free(files.went_into), free(files.guesses);
    contents_free(&files.contents, false);
    return has_later;
}

bool grading_collect(struct grading *grading, struct error *error) {
    struct baseline *baselines = memory_zeroed(grading->exercises.count + 1, sizeof *baselines);
    bool done = true;
    for (size_t i = 0; done && i < grading->exercises.count; i++)
        done = read_baseline(grading, grading->exercises.items[i], &baselines[i], error);
    const struct intake *intake = grading->intake;
    bool *has_later = memory_zeroed(intake->students.count + 1, sizeof *has_later);
    for (int days = 0; days <= grading_late_days(grading); days++)
        for (size_t i = 0; i < intake->students.count; i++)
            if (done && !cancel_requested() && (!days || has_later[i]))
                has_later[i] =
                    collect_student(grading, &intake->students.items[i], days, baselines);
    free(has_later);
    ARRAY_EACH(stray, grading->intake->strays)
        ARRAY_PUSH(grading->file_outcomes,
                   (struct file_outcome){.file = text_copy(stray->shown),
                                         .status = stray->refused ? FILE_REFUSED : FILE_UNMATCHED,
                                         .note = text_copy(stray->reason)});
    free(baselines);
    return done;
}

void grading_free(struct grading *grading) {
    for (size_t i = 0; grading->totals && i < grading->intake->students.count; i++)
        free(grading->totals[i].reason);
    free(grading->totals);
    for (size_t i = 0; i < grading_version_count(grading); i++) {
        struct grade *grade = &grading->grades[i];
        free(grade->file), free(grade->own_name), free(grade->kind), free(grade->note),
            free(grade->late), free(grade->override);
    }
    ARRAY_EACH(outcome, grading->file_outcomes)
        free(outcome->file), free(outcome->note);
    ARRAY_FREE(grading->file_outcomes);
    ARRAY_FREE(grading->tasks);
    free(grading->grades), free(grading->deadlines);
}
