/* The screen of an exercise: its file, its latest result, hints, the task and the source. */
#include "grader/base/file.h"
#include "tutor/sheet/markdown.h"
#include "tutor/sheet/source.h"
#include "tutor/study/actions.h"
#include "tutor/study/describe.h"
#include "tutor/ui/editor.h"
#include "tutor/ui/insight_view.h"
#include "tutor/ui/lesson.h"
#include "tutor/ui/views.h"

#include <string.h>

struct exercise_view {
    struct view view;
    const struct exercise *exercise;
    char *file;        /* the one that `e` opens, named as in a snapshot */
    int line;          /* where it opens it, or 0 */
    size_t file_count; /* these three are as of the last layout */
    unsigned outcomes;
    int side_width;
    bool hint_is_new;
    struct recorder preview;
};

static void add_field(struct sheet *sheet, const char *name, struct line *value) {
    struct line label = {0};
    line_add_format(&label, ROLE_QUIET, "%-8s", name);
    sheet_hang(sheet, &label, value);
}

static void add_head(struct exercise_view *self, struct sheet *sheet) {
    const struct exercise *exercise = self->exercise;
    struct study *study = self->view.ui->study;
    char *heading =
        text_format("%s: %s", exercise->graded ? "Exercise" : "Worked example", exercise->title);
    char *path = study_path(study, exercise, self->file);
    lesson_add_heading(&self->view, heading);
    const char *home = getenv("HOME");
    bool at_home =
        home && strlen(home) > 1 && text_starts_with(path, home) && path[strlen(home)] == '/';
    struct line value = {0};
    line_add_format(&value, ROLE_CODE, "%s%s", at_home ? "~" : "",
                    at_home ? path + strlen(home) : path);
    add_field(sheet, "File", &value);
    int attempts = history_tally(&study->history, exercise->id)->attempts;
    if (exercise->graded) {
        describe_standing(&value, study_standing(study, exercise), true);
        if (attempts > 0)
            line_add_format(&value, ROLE_QUIET, ", %d attempt%s", attempts,
                            attempts == 1 ? "" : "s");
        else if (!study_missing(study, exercise))
            line_add(&value, ROLE_QUIET, ". Press e to edit it; each save is checked.");
    } else {
        line_add(&value, ROLE_QUIET, "Not graded. Press c to run it, and e to try changes.");
    }
    add_field(sheet, "Status", &value);
    if (study_missing(study, exercise)) {
        sheet_gap(sheet);
        sheet_say(sheet, ROLE_WARNING, "%s", study_missing(study, exercise));
        sheet_say(sheet, ROLE_TEXT, "Nothing else depends on it: press n to go on.");
    }
    free(path);
    free(heading);
}

static void add_result(struct exercise_view *self, struct sheet *sheet, bool current) {
    const struct outcome *outcome = &self->view.ui->outcome;
    sheet_section(sheet, ROLE_HEADING, current ? "Result" : "Result, from before your last change");
    source_add_report(sheet, &outcome->result, (struct report_options){.sources = &outcome->files});
    preview_add(sheet, &self->preview, self->view.ui);
    lesson_list lessons = describe_lessons_for(self->exercise, &outcome->result.findings);
    ARRAY_EACH(lesson, lessons) {
        char *title = describe_lesson(*lesson);
        if (lesson == lessons.items)
            sheet_gap(sheet);
        sheet_say(sheet, ROLE_QUIET, "Explained in lesson %s: press w.", title);
        free(title);
    }
    ARRAY_FREE(lessons);
    if (outcome->result.verdict != VERDICT_PASS)
        return;
    if (*self->exercise->explanation) {
        sheet_section(sheet, ROLE_HEADING, "Why it works");
        markdown_add(sheet, self->exercise->explanation);
    }
    sheet_gap(sheet);
    if (self->exercise->graded && file_exists(self->exercise->solution.path))
        sheet_say(sheet, ROLE_QUIET,
                  "S sets the solution beside yours. After a pass, that is not noted.");
    sheet_say(sheet, ROLE_KEY,
              self->view.is_finding ? "Press Esc and then n to go on." : "Press n to go on.");
}

static void add_hints(struct exercise_view *self, struct sheet *sheet) {
    size_t shown = action_hints_shown(self->view.ui->study, self->exercise);
    if (shown > 0)
        sheet_section(sheet, ROLE_HEADING, "Hints");
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            sheet_gap(sheet);
        int top = (int)sheet->lines.count;
        describe_hint(sheet, self->exercise, i);
        if (self->hint_is_new && i + 1 == shown)
            view_reveal(&self->view, &self->view.main, top - 1, (int)sheet->lines.count - 1);
    }
    self->hint_is_new = false;
}

/* Gives the line of the sheet that matters most. */
static size_t add_source(struct exercise_view *self, struct sheet *sheet,
                         const struct snapshot *files, const struct findings *findings) {
    size_t notable = 0;
    ARRAY_EACH(file, files->files) {
        sheet_section(sheet, ROLE_HEADING, file->name);
        size_t line = source_add_listing(sheet, file, findings);
        notable = strcmp(file->name, self->file) == 0 ? line : notable;
    }
    return notable;
}

/* A narrow window has the source far below, so at first the task follows the place to begin at. */
static void add_first_lines(const struct exercise_view *self, struct sheet *sheet,
                            const struct snapshot *files) {
    enum { BEFORE = 1, SHOWN = 5 };
    const struct snapshot_file *file = snapshot_find(files, self->file);
    struct sheet whole = {.width = sheet->width};
    if (!file || !self->line)
        return;
    size_t first = source_add_listing(&whole, file, NULL);
    sheet_section(sheet, ROLE_HEADING, "Where to begin; the whole file is below");
    for (size_t i = first < BEFORE ? 0 : first - BEFORE, end = i + SHOWN;
         i < end && i < whole.lines.count; i++)
        line_add_line(sheet_line(sheet), &whole.lines.items[i]);
    sheet_free(&whole);
}

/* The editor opens at the first finding, or else at the first TODO. */
static void aim_editor(struct exercise_view *self, const struct snapshot *files,
                       const struct findings *findings, bool may_change_file) {
    for (size_t i = 0; findings && i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (finding->file && finding->line && snapshot_find(files, finding->file) &&
            (may_change_file || strcmp(finding->file, self->file) == 0)) {
            text_replace(&self->file, text_copy(finding->file));
            self->line = finding->line;
            return;
        }
    }
    const struct snapshot_file *file = snapshot_find(files, self->file);
    const char *text = file ? text_string(&file->contents) : "", *todo = strstr(text, "TODO");
    self->line = todo != NULL;
    for (; todo && text < todo; text++)
        self->line += *text == '\n';
}

static void fill(struct view *view) {
    struct exercise_view *self = (struct exercise_view *)view;
    struct ui *ui = view->ui;
    ui_select_exercise(ui, self->exercise);
    struct snapshot files = {0};
    struct error error;
    bool readable = study_read(ui->study, self->exercise, &files, &error);
    bool current = ui->outcome.present && saves_digest(&files) == saves_digest(&ui->outcome.files);
    bool is_new = self->outcomes != ui->outcomes;
    const struct findings *findings = current ? &ui->outcome.result.findings : NULL;
    aim_editor(self, &files, findings, is_new);

    struct sheet *sheet = &view->main.sheet;
    add_head(self, sheet);
    if (!readable) {
        sheet_gap(sheet);
        sheet_say(sheet, ROLE_WARNING, "%s", error.message);
    }
    if (ui->outcome.present)
        add_result(self, sheet, current);
    else if (!view->side.sheet.width && !action_hints_shown(ui->study, self->exercise))
        add_first_lines(self, sheet, &files);
    add_hints(self, sheet);
    sheet_section(sheet, ROLE_HEADING, self->exercise->graded ? "Task" : "About it");
    describe_task(sheet, self->exercise);
    int side_width = view->side.sheet.width;
    size_t notable = add_source(self, side_width ? &view->side.sheet : sheet, &files, findings);
    if (is_new) {
        view->main.top = 0;
        view->is_finding = false; /* a new result may say to press n */
        line_free(&view->wanted);
    }
    if (side_width && (is_new || !self->side_width))
        view_reveal(view, &view->side, (int)notable - view->height / 4,
                    (int)notable + view->height / 4);
    self->outcomes = ui->outcomes;
    self->side_width = side_width;
    self->file_count = files.files.count;
    snapshot_free(&files);
}

static void edit(struct exercise_view *self) {
    struct ui *ui = self->view.ui;
    char *path = study_path(ui->study, self->exercise, self->file);
    struct error error;
    if (!editor_run(path, self->line, &error))
        trouble_view_open(&ui->display, error.message);
    else if (saves_start(ui->study, self->exercise).known != ui->saves.known)
        ui_check(ui, self->exercise);
    ui->display.soiled = true;
    free(path);
}

static void choose_next_file(struct exercise_view *self) {
    struct snapshot files = {0};
    struct error ignored;
    if (study_read(self->view.ui->study, self->exercise, &files, &ignored) && files.files.count) {
        const struct snapshot_file *file = snapshot_find(&files, self->file);
        size_t next = file ? (size_t)(file - files.files.items + 1) % files.files.count : 0;
        text_replace(&self->file, text_copy(files.files.items[next].name));
        display_say(self->view.display, ROLE_TEXT, "e now opens %s.", self->file);
        self->side_width = 0;
    }
    snapshot_free(&files);
}

static void give_hint(struct exercise_view *self) {
    struct ui *ui = self->view.ui;
    struct error error;
    if (action_hints_shown(ui->study, self->exercise) == self->exercise->hints.count)
        display_say(&ui->display, ROLE_TEXT, "There are no more hints. S shows the solution.");
    else if (!action_hint(ui->study, self->exercise, &error))
        trouble_view_open(&ui->display, error.message);
    self->hint_is_new = true;
}

static void show_solution(struct view *view, const char *typed) {
    (void)typed;
    solution_view_open(view->ui);
}

static void reset(struct view *view, const char *typed) {
    (void)typed;
    struct ui *ui = view->ui;
    struct receipt saved;
    struct error error;
    if (!action_reset(ui->study, ui->exercise, &saved, &error)) {
        trouble_view_open(&ui->display, error.message);
        return;
    }
    ui_files_replaced(ui);
    display_say(&ui->display, ROLE_TEXT, "Back at the template.%s",
                saved.id[0] ? " Your version is saved: press a to find it." : "");
}

static bool request(struct view *view, enum request request) {
    struct exercise_view *self = (struct exercise_view *)view;
    switch (request) {
    case REQUEST_EDIT: edit(self); break;
    case REQUEST_NEXT_FILE: choose_next_file(self); break;
    case REQUEST_CHECK:
        view->ui->is_asked = true;
        ui_check(view->ui, self->exercise);
        break;
    case REQUEST_HINT: give_hint(self); break;
    case REQUEST_REVEAL:
        if (action_solution_is_free(view->ui->study, self->exercise))
            solution_view_open(view->ui);
        else
            display_confirm(view->display, "Show the solution? Your record will note it. ",
                            show_solution);
        break;
    case REQUEST_RESET:
        display_confirm(view->display,
                        "Start again from the template? Your version is saved first. ", reset);
        break;
    default: return lesson_request(view, request);
    }
    return true;
}

static bool offers(const struct view *view, enum request request) {
    const struct exercise_view *self = (const struct exercise_view *)view;
    const struct ui *ui = view->ui;
    const struct exercise *exercise = self->exercise;
    bool hints_left = action_hints_shown(ui->study, exercise) < exercise->hints.count;
    bool wide = view->side.sheet.width > 0;
    lesson_list lessons = describe_lessons_for(exercise, &ui->outcome.result.findings);
    bool explained = lessons.count > 0;
    ARRAY_FREE(lessons);
    switch (request) {
    case REQUEST_NEXT_FILE: return self->file_count > 1;
    case REQUEST_HINT: return hints_left;
    case REQUEST_REVEAL: return exercise->graded && (wide || !hints_left);
    case REQUEST_VIEW_MAP: return preview_has_run(ui) && ui->outcome.result.verdict == VERDICT_FAIL;
    case REQUEST_VIEW_EXPLANATION: return explained;
    case REQUEST_VIEW_COMPILER:
        return findings_find(&ui->outcome.result.findings, FINDING_COMPILE_ERROR) != NULL;
    case REQUEST_RESET:
    case REQUEST_VIEW_HISTORY:
    case REQUEST_OTHER_PANE: return wide;
    default: return true;
    }
}

static void poll_recorder(struct view *view) {
    preview_poll(&((struct exercise_view *)view)->preview, view->ui);
}

static void close_view(struct view *view) {
    recorder_free(&((struct exercise_view *)view)->preview);
    free(((struct exercise_view *)view)->file);
}

static const struct binding bindings[] = {
    {REQUEST_EDIT, {'e'}, "edit", "Open the file in $VISUAL or $EDITOR, or else nano"},
    {REQUEST_CHECK, {'c'}, "check", "Check it now; saving it, in any editor, does so too"},
    {REQUEST_NEXT_FILE, {'f'}, "other file", "In a folder of files, choose the next for e"},
    {REQUEST_HINT, {'H'}, "hint", "One more hint, noted in your record"},
    {REQUEST_VIEW_EXPLANATION, {'w'}, "why", "Why: the lesson that explains a finding"},
    {REQUEST_VIEW_COMPILER, {'v'}, "compiler", "All that the compiler printed"},
    {REQUEST_VIEW_MAP, {'m'}, "map", "The index map: which thread touched which element"},
    {REQUEST_VIEW_STEPS, {'t'}, NULL, "Step through one block, a line at a time"},
    {REQUEST_VIEW_PROFILE, {'P'}, NULL, "The profile by line, and the budgets"},
    {REQUEST_VIEW_TIMELINE, {'T'}, NULL, "The timeline of copies and kernels"},
    {REQUEST_VIEW_PICTURE, {'i'}, NULL, "A matrix result as an image"},
    {REQUEST_VIEW_PROGRAM, {'r'}, NULL, "Run the file's own main, which is not recorded"},
    {REQUEST_REVEAL, {'S'}, "solution", "The solution; before a pass, your record notes it"},
    {REQUEST_VIEW_HISTORY, {'a'}, "attempts", "Your attempts, and a way back to any of them"},
    {REQUEST_RESET, {'R'}, "reset", "Start again from the template"},
    {REQUEST_OTHER_PANE, {PRESS_TAB}, "other pane", NULL},
    {REQUEST_READ_ON, {PRESS_ENTER}, NULL, NULL},
    {0},
};

void exercise_view_open(struct ui *ui, const struct lesson_part *part) {
    static const struct view_kind kind = {.bindings = bindings,
                                          .shared_bindings = lesson_bindings,
                                          .has_side = true,
                                          .fill = fill,
                                          .request = request,
                                          .offers = offers,
                                          .poll = poll_recorder,
                                          .close = close_view};
    struct exercise_view *self = NEW(struct exercise_view);
    self->view = (struct view){.kind = &kind, .part = part};
    self->exercise = part->exercise;
    struct work work = study_work(part->exercise);
    char *folder = work_file_path(&work, "");
    self->file = text_copy(part->exercise->file + strlen(folder));
    free(folder);
    ui_select_exercise(ui, part->exercise);
    display_push(&ui->display, &self->view);
}
