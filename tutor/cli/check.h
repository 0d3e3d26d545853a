/* A check from the command line, for each command that makes one. */
#ifndef TUTOR_CLI_CHECK_H
#define TUTOR_CLI_CHECK_H

#include "tutor/cli/command.h"

/* Checks the files and prints the result. With a workspace, that is an attempt and is recorded. */
enum status check_and_print(const struct invocation *invocation, struct study *study,
                            const struct exercise *exercise, const struct snapshot *files,
                            struct error *error);

#endif
