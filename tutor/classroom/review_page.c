/* A review as one HTML page, which needs no other file and runs no script. */
#include "grader/base/due_time.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/review.h"

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 72rem; "
    "padding: 0 1rem }\n"
    "h1 { margin-bottom: 0 }\n"
    "h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }\n"
    "p, li { overflow-wrap: anywhere }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { border-bottom: 1px solid #8884; padding: .2rem .6rem; text-align: left }\n"
    ".number { text-align: right }\n"
    ".scroll { max-height: 85vh; overflow: auto }\n"
    ".grid td { border: 1px solid #8884; min-width: 2rem; text-align: center; "
    "white-space: nowrap }\n"
    ".grid th { background: Canvas; position: sticky; white-space: nowrap }\n"
    ".grid thead th { top: 0; vertical-align: bottom; z-index: 1 }\n"
    ".grid tbody th { font-weight: normal; left: 0 }\n"
    ".grid thead span { display: inline-block; rotate: 180deg; writing-mode: vertical-rl }\n"
    ".pass { background: #2a94 }\n.trying { background: #eb25 }\n.stuck { background: #e436; "
    "font-weight: bold }\n"
    ".key { padding: .1rem .4rem }\n"
    ".verdict { display: inline-block; text-align: center; width: 4rem }\n"
    "summary { cursor: pointer; padding: .15rem 0 }\n"
    "summary small { margin-left: 1rem; opacity: .75 }\n"
    "body:has(.pair) { max-width: 100rem }\n"
    /* The feedback is wrapped to 80 columns already. It stays in view beside a long source. */
    ".pair { align-items: start; border-left: 3px solid #8884; display: grid; "
    "font: 13px/1.45 ui-monospace, monospace; gap: 1rem; margin: .5rem 0 1rem; padding-left: 1rem "
    "}\n"
    ".pair > * { min-width: 0 }\n"
    ".pair pre, .pair h3, .source { font: inherit; margin: 0; overflow-wrap: anywhere }\n"
    ".pair h3 { font-weight: bold }\n"
    ".pair pre, .source li { white-space: pre-wrap }\n"
    ".source { margin-bottom: 1rem; padding-left: 6ch; tab-size: 4 }\n"
    ".source ::marker { color: GrayText }\n"
    "@media (min-width: 72rem) { .pair { grid-template-columns: 81ch 1fr } "
    ".pair pre { max-height: 100vh; overflow: auto; position: sticky; top: 0 } }\n"
    "</style>\n";

void review_page_begin(struct text *out, const char *title) {
    text_add_format(out, "%s<title>%s</title>\n<h1>%s</h1>\n", head, title, title);
}

static const char *const signs[PROGRESS_COUNT] = {"", "", "! ", "✓ "};

/* Takes the text over. */
static void add_element(struct text *out, const char *name, char *content) {
    text_add_format(out, "<%s>", name);
    escape_markup(out, content);
    text_add_format(out, "</%s>", name);
    free(content);
}

static void add_stuck(struct text *out, const struct review *review) {
    struct text rows = {0};
    ARRAY_EACH(row, review->rows)
        for (size_t i = 0; i < review->columns.count; i++)
            if (row->cells[i].progress == PROGRESS_STUCK) {
                text_add(&rows, "<tr>");
                add_element(&rows, "td", text_copy(row->student->label));
                add_element(&rows, "td", text_copy(review->columns.items[i].exercise->id));
                add_element(&rows, "td", review_describe(&row->cells[i]));
                add_element(&rows, "td", due_time_show(row->cells[i].last_attempt));
                text_add(&rows, "</tr>\n");
            }
    text_add_format(out, "<h2>Stuck: %d or more failed attempts, and no pass</h2>\n",
                    review->stuck_after);
    if (rows.length)
        text_add_format(
            out,
            "<div class=\"scroll\"><table>\n<tr><th>Student<th>Exercise<th>So far<th>Last attempt"
            "</tr>\n%s</table></div>\n",
            rows.bytes);
    else
        text_add(out, "<p>Nobody.</p>\n");
    text_free(&rows);
}

static void add_absent(struct text *out, const struct review *review) {
    char *idle = review_describe_never_started(review);
    struct words problems = review_problems(review);
    text_add(out, "<h2>Never started</h2>\n");
    add_element(out, "p", text_copy(*idle ? idle : "Nobody."));
    text_add(out, problems.count ? "\n<h2>Not read or not matched</h2>\n<ul>" : "");
    ARRAY_EACH(problem, problems)
        add_element(out, "li", text_copy(*problem));
    text_add(out, problems.count ? "</ul>" : "");
    words_free(&problems);
    free(idle);
}

static void add_exercises(struct text *out, const struct review *review) {
    text_add(out, "\n<h2>Exercises that someone has begun</h2>\n<div "
                  "class=\"scroll\"><table>\n<tr><th>Exercise"
                  "<th class=\"number\">Passed<th class=\"number\">Stuck<th class=\"number\">Trying"
                  "<th class=\"number\">Not begun<th>Commonest findings</tr>\n");
    ARRAY_EACH(column, review->columns) {
        if (!column->touched)
            continue;
        text_add_format(out, "<tr><td>%s", column->exercise->id);
        for (int progress = PROGRESS_PASS; progress >= PROGRESS_TODO; progress--)
            text_add_format(out, "<td class=\"number\">%d", column->counts[progress]);
        add_element(out, "td", review_describe_findings(column));
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table></div>\n");
}

static void add_cell(struct text *out, const struct effort_cell *cell) {
    char *description = review_describe(cell);
    if (cell->attempts || cell->hints || cell->saw_solution)
        text_add_format(out, "<td class=\"%s\" title=\"%s\">%s%d%s", progress_name(cell->progress),
                        description, signs[cell->progress], cell->attempts,
                        cell->saw_solution ? "*" : "");
    else
        text_add(out, "<td>");
    free(description);
}

static void add_grid(struct text *out, const struct review *review) {
    text_add(out, "<h2>Everyone</h2>\n<p>The numbers are attempts. "
                  "<span class=\"key pass\">✓ passed</span> "
                  "<span class=\"key stuck\">! stuck</span> "
                  "<span class=\"key trying\">trying</span> * saw the solution</p>\n"
                  "<div class=\"scroll\"><table class=\"grid\">\n"
                  "<thead><tr><th>Student<th>Passed");
    ARRAY_EACH(column, review->columns)
        if (column->touched)
            text_add_format(out, "<th><span>%s</span>", column->exercise->id);
    text_add(out, "</thead>\n<tbody>\n");
    ARRAY_EACH(row, review->rows) {
        text_add(out, "<tr>");
        add_element(out, "th", text_copy(row->student->label));
        text_add_format(out, row->problem && !row->repository ? "<td>?" : "<td>%d", row->passed);
        for (size_t i = 0; i < review->columns.count; i++)
            if (review->columns.items[i].touched)
                add_cell(out, &row->cells[i]);
        text_add(out, "</tr>\n");
    }
    text_add(out, "</tbody></table></div>\n");
}

char *review_html(const struct review *review) {
    struct text out = {0};
    char *now = due_time_show(time(NULL));
    review_page_begin(&out, "Class progress");
    add_element(&out, "p",
                text_format("%s. %zu students, as of %s.", review->intake->course->title,
                            review->rows.count, now));
    text_add(&out, "\n<p><strong>This is each learner's own claim.</strong> <code>hiptutor "
                   "grade</code> checks the source.</p>\n");
    add_stuck(&out, review);
    add_absent(&out, review);
    add_exercises(&out, review);
    add_grid(&out, review);
    text_add(&out, "</html>\n");
    free(now);
    return text_take(&out);
}
