/* The screen of a whole program: its findings, its time, what it printed, and its source. */
#include "grader/base/json.h"
#include "tutor/sheet/excerpt.h"
#include "tutor/sheet/source.h"
#include "tutor/ui/editor.h"
#include "tutor/ui/insight_view.h"
#include "tutor/ui/opened.h"

#include <string.h>

struct program_view {
    struct view view;
    struct opened opened;
    char *paths[2];   /* the list of files, for an exercise's own `main` */
    size_t file;      /* the one that `e` opens, if no finding is chosen */
    bool file_chosen; /* with `f`, since the last run */
    unsigned outcomes;
};

static const struct finding *chosen_finding(const struct program_view *self) {
    const struct findings *findings = &self->opened.run.result.findings;
    size_t item = (size_t)self->view.selected;
    return item && item <= findings->count ? &findings->items[item - 1] : NULL;
}

static void add_field(struct sheet *sheet, const char *name, const char *const *words) {
    struct line label = {0}, value = {0};
    if (!words || !*words)
        return;
    line_add_format(&label, ROLE_QUIET, "%-11s", name);
    for (; *words; words++)
        line_add_format(&value, ROLE_CODE, "%s%s", *words, words[1] ? " " : "");
    sheet_hang(sheet, &label, &value);
}

static double total_seconds(const json_t *profile) {
    double seconds = 0;
    size_t index;
    const json_t *kernel;
    json_array_foreach(json_object_get(profile, "kernels"), index, kernel)
        seconds += json_key_number(kernel, "estimated_seconds");
    return seconds;
}

static void add_time(struct sheet *sheet, const struct opened *opened) {
    if (!opened->profile)
        return;
    char *before = opened->earlier_profile
                       ? text_format(", and %s before your change",
                                     excerpt_seconds(total_seconds(opened->earlier_profile)).text)
                       : text_copy("");
    sheet_gap(sheet);
    sheet_say(sheet, ROLE_TEXT, "The kernels take an estimated %s%s. P says why.",
              excerpt_seconds(total_seconds(opened->profile)).text, before);
    free(before);
}

static void add_result(struct sheet *sheet, const struct opened *opened) {
    const struct result *result = &opened->run.result;
    if (!opened->run.ready) {
        sheet_say(sheet, ROLE_QUIET, "Building and running…");
        return;
    }
    if (!result->device && !result->reason)
        sheet_say(sheet, ROLE_WARNING, "%s", opened->run.recording.trouble);
    else if (result->verdict == VERDICT_PASS && !result->findings.count)
        sheet_say(sheet, ROLE_PASS, "It ran with no finding.");
    source_add_report(sheet, result,
                      (struct report_options){.findings_only = true, .marks_findings = true});
    add_time(sheet, opened);
    if (!result->output)
        return;
    sheet_section(sheet, ROLE_HEADING, "It printed");
    sheet_say(sheet, ROLE_CODE, "%s", result->output);
}

static void fill(struct view *view) {
    struct program_view *self = (struct program_view *)view;
    const struct opened *opened = &self->opened;
    const struct findings *findings = &opened->run.result.findings;
    struct sheet *sheet = &view->main.sheet;
    if (self->outcomes != view->ui->outcomes && opened->run.ready) {
        self->outcomes = view->ui->outcomes;
        self->file_chosen = false;
        view->selected = findings->count > 0;
        view->main.top = 0;
    }
    add_field(sheet, "Files", opened->request.files);
    add_field(sheet, "Flags", opened->request.flags);
    add_field(sheet, "Arguments", opened->request.arguments);
    sheet_section(sheet, ROLE_HEADING, "Result");
    add_result(sheet, opened);
    source_add_files(view->side.sheet.width ? &view->side.sheet : sheet, &opened->files, findings);
}

static void edit(struct program_view *self) {
    const struct snapshot *files = &self->opened.files;
    const struct finding *finding = self->file_chosen ? NULL : chosen_finding(self);
    struct error error;
    if (!files->files.count)
        display_say(self->view.display, ROLE_TEXT, "There is no source to edit.");
    else if (finding && finding->file
                 ? !editor_run(finding->file, finding->line, &error)
                 : !editor_run(files->files.items[self->file % files->files.count].name, 0, &error))
        trouble_view_open(self->view.display, error.message);
    self->view.display->soiled = true;
}

static void choose_next_file(struct program_view *self) {
    const struct snapshot *files = &self->opened.files;
    if (!files->files.count)
        return;
    self->file_chosen = true;
    display_say(self->view.display, ROLE_TEXT, "e now opens %s.",
                files->files.items[++self->file % files->files.count].name);
}

static bool request(struct view *view, enum request request) {
    struct program_view *self = (struct program_view *)view;
    const struct finding *finding = chosen_finding(self);
    switch (request) {
    case REQUEST_EDIT: edit(self); break;
    case REQUEST_NEXT_FILE: choose_next_file(self); break;
    case REQUEST_CHECK: opened_run(&self->opened, view->ui); break;
    case REQUEST_ENTER:
    case REQUEST_VIEW_STEPS:
        if (finding && finding->has_thread && finding->has_launch)
            steps_view_open_finding(view->ui, finding);
        else
            steps_view_open(view->ui);
        break;
    case REQUEST_BACK:
        /* With nothing below, Esc does nothing, so that one too many does not quit. */
        return !view->below;
    case REQUEST_QUIT:
        if (!view->below)
            return false;
        display_pop(view->display);
        break;
    default: return false;
    }
    return true;
}

static bool offers(const struct view *view, enum request request) {
    const struct program_view *self = (const struct program_view *)view;
    switch (request) {
    case REQUEST_NEXT_FILE: return self->opened.files.files.count > 1;
    case REQUEST_VIEW_COMPILER:
        return findings_find(&self->opened.run.result.findings, FINDING_COMPILE_ERROR) != NULL;
    case REQUEST_BACK: return view->below != NULL;
    case REQUEST_QUIT: return !view->below;
    default: return true;
    }
}

static void close_view(struct view *view) {
    struct program_view *self = (struct program_view *)view;
    opened_free(&self->opened, view->ui);
    free(self->paths[0]);
}

static const struct binding bindings[] = {
    {REQUEST_EDIT, {'e'}, "edit", "Edit the chosen finding's line; each save runs it again"},
    {REQUEST_VIEW_STEPS, {'t', PRESS_ENTER}, "step", "The stepper, at the chosen finding"},
    {REQUEST_VIEW_MAP, {'m'}, "map", "The index map: which thread touched which element"},
    {REQUEST_VIEW_PROFILE, {'P'}, "profile", "The profile, beside that of the version before"},
    {REQUEST_VIEW_TIMELINE, {'T'}, "timeline", "The timeline of copies and kernels"},
    {REQUEST_VIEW_COMPILER, {'v'}, "compiler", "All that the compiler printed"},
    {REQUEST_BACK, {PRESS_ESCAPE}, "close", NULL},
    {REQUEST_CHECK, {'c', 'r'}, NULL, "Run it again"},
    {REQUEST_NEXT_FILE, {'f'}, NULL, "Choose the next file for e"},
    {0},
};

static void open_view(struct program_view *self, struct ui *ui,
                      const struct program_request *program) {
    static const struct view_kind kind = {.bindings = bindings,
                                          .has_side = true,
                                          .fill = fill,
                                          .request = request,
                                          .offers = offers,
                                          .close = close_view};
    opened_start(&self->opened, ui, program);
    self->view =
        (struct view){.kind = &kind, .title = text_format("Program: %s", self->opened.name)};
    display_push(&ui->display, &self->view);
}

void program_view_open(struct ui *ui, const struct program_request *program) {
    open_view(NEW(struct program_view), ui, program);
}

void main_view_open(struct ui *ui) {
    static const char *const blas[] = {"-lhipblas", NULL};
    const struct exercise *exercise = ui->exercise;
    if (ui->opened || exercise->project) {
        display_say(
            &ui->display, ROLE_TEXT,
            ui->opened
                ? "Close the program that is open first."
                : "This is a whole project. Build it, and use `hiptutor open` on the program.");
        return;
    }
    struct program_view *self = NEW(struct program_view);
    char *name = text_format("%s.cpp", exercise->id);
    self->paths[0] = study_path(ui->study, exercise, name);
    free(name);
    bool needs_blas = false;
    ARRAY_EACH(need, exercise->needs)
        needs_blas |= need->library && strcmp(need->library, "hipblas") == 0;
    open_view(self, ui,
              &(struct program_request){.files = (const char *const *)self->paths,
                                        .flags = needs_blas ? blas : NULL,
                                        .devices = exercise->devices});
}
