/* The hiptutor program. */
#include "tutor/cli/command.h"

#include <locale.h>

int main(int count, char **words) {
    /* Only the character set: numbers and messages are the same everywhere. */
    setlocale(LC_CTYPE, "");
    return (int)command_line_run(count - 1, (const char *const *)words + 1);
}
