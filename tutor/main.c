/* The hiptutor program. */
#include "tutor/cli/command.h"
#include "tutor/sheet/theme.h"

#include <locale.h>

/* Only whether the terminal takes UTF-8. Numbers, messages and the case of letters are the same
 * everywhere: to a Turkish locale, FAIL is not the capital of fail. */
static void adopt_character_set(void) {
    setlocale(LC_CTYPE, "");
    setlocale(LC_CTYPE, theme_allows_unicode() ? "C.UTF-8" : "C");
}

int main(int count, char **words) {
    adopt_character_set();
    return (int)command_line_run(count - 1, (const char *const *)words + 1);
}
