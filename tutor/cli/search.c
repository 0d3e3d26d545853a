/* hiptutor search */
#include "tutor/study/search.h"
#include "tutor/cli/command.h"

static enum status search(const struct invocation *invocation, struct study *study,
                          struct error *error) {
    (void)error;
    struct text query = {0};
    ARRAY_EACH(word, invocation->operands)
        text_add_format(&query, "%s%s", query.length ? " " : "", *word);
    hit_list hits = search_course(study->course, text_string(&query));
    struct sheet sheet = sheet_for(stdout);
    search_describe(&sheet, &hits);
    enum status status = hits.count > 0 ? STATUS_SUCCESS : STATUS_FAIL;
    if (status == STATUS_FAIL)
        sheet_say(&sheet, ROLE_TEXT, "Nothing in the course mentions '%s'.", text_string(&query));
    sheet_print(&sheet, stdout);
    search_free(&hits);
    text_free(&query);
    return status;
}

static enum status run(const struct invocation *invocation, struct error *error) {
    return invocation_with_study(invocation, STUDY_COURSE_ALONE, search, error);
}

const struct command command_search = {
    .name = "search",
    .operands = "WORD...",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "Search the lessons, glossary and quick reference",
    .details = "It fails if nothing holds all of the words.",
    .run = run,
};
