/* Findings in the formats that editors and code scanners read. */
#ifndef TUTOR_CLI_FORMAT_H
#define TUTOR_CLI_FORMAT_H

#include "grader/verdict/result.h"
#include "tutor/cli/command.h"

#define FORMAT_FLAG                                                        \
    {                                                                      \
        FLAG_FORMAT, "text|gcc|sarif",                                     \
            "Print the findings on stdout as a compiler does, or as SARIF" \
    }

enum format { FORMAT_TEXT, FORMAT_GCC, FORMAT_SARIF };

bool format_parse(const struct invocation *invocation, enum format *format, struct error *error);
/* For any format but text. Files are named from `folder`, unless that is NULL. A finding with no
 * file of its own is put in `main_file`. */
void format_print(enum format format, const struct result *result, const char *folder,
                  const char *main_file);

#endif
