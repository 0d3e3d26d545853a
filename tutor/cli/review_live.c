/* hiptutor review --watch */
#include "tutor/cli/class.h"
#include "tutor/cli/output.h"
#include "tutor/study/sharing.h"
#include "tutor/ui/review.h"

#include <string.h>
#include <unistd.h>

static presence_list read_workshop(const struct invocation *invocation) {
    return live_read_workshop(invocation->operands.items[0]);
}

static presence_list read_records(const struct invocation *invocation) {
    struct class class;
    struct error ignored;
    presence_list present = {0};
    if (class_read(&class, invocation, &ignored)) {
        struct review review = review_read(&class.intake, &class.exercises,
                                           !invocation_has(invocation, FLAG_EXERCISES), INT32_MAX);
        present = live_from_review(&review);
        review_free(&review);
    }
    class_free(&class);
    return present;
}

static char *as_text(const struct invocation *invocation, const presence_list *class) {
    bool is_anonymous = invocation_has(invocation, FLAG_ANONYMOUS);
    struct sheet sheet = sheet_for(stdout);
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    live_add_summary(&sheet, class, is_anonymous);
    if (!is_anonymous)
        live_add_students(&sheet, class);
    sheet_print(&sheet, stream);
    fclose(stream);
    return text;
}

/* Without a screen, it is printed again whenever it has changed. */
static void print(struct live_source source) {
    char *shown = NULL;
    for (bool goes_on = true; goes_on && !ferror(stdout);) {
        presence_list class = source.read(source.invocation);
        char *text = as_text(source.invocation, &class);
        goes_on = invocation_has(source.invocation, FLAG_WATCH) &&
                  !invocation_has(source.invocation, FLAG_JSON);
        if (invocation_has(source.invocation, FLAG_JSON))
            output_json(live_json(&class));
        else if (!shown || strcmp(shown, text) != 0)
            printf("%s%s", shown ? "\n" : "", text);
        fflush(stdout);
        text_replace(&shown, text);
        live_free(&class);
        sleep(goes_on ? source.seconds : 0);
    }
    free(shown);
}

bool review_live(const struct invocation *invocation, struct error *error) {
    enum { WORKSHOP_SECONDS = 1, RECORDS_SECONDS = 3 };
    if (!invocation->operands.count || invocation_has(invocation, FLAG_FETCH) ||
        invocation_has(invocation, FLAG_CSV) || invocation_has(invocation, FLAG_HTML))
        return error_refuse(error, "A class is followed in a folder, without --fetch, --csv and "
                                   "--html. Usage: hiptutor review --watch PATH");
    bool is_workshop = sharing_is_workshop(invocation->operands.items[0]);
    struct live_source source = {is_workshop ? read_workshop : read_records, invocation,
                                 is_workshop ? WORKSHOP_SECONDS : RECORDS_SECONDS};
    struct class class = {0};
    bool sound = is_workshop ? live_may_follow(invocation->operands.items[0], error)
                             : class_read(&class, invocation, error);
    class_free(&class);
    if (sound && !invocation_has(invocation, FLAG_JSON) && !invocation_has(invocation, FLAG_TEXT) &&
        isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        return live_run(source, invocation_has(invocation, FLAG_ANONYMOUS), error);
    if (sound)
        print(source);
    return sound;
}
