/* --help, written from the table of commands. */
#ifndef TUTOR_CLI_HELP_H
#define TUTOR_CLI_HELP_H

#include "tutor/cli/command.h"

void help_print(const struct command *command);

#endif
