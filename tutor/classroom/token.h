/* Which of a class's remotes may be given the instructor's token. Students often supply the
 * addresses, so a host is not trusted just because it is in the roster. */
#ifndef TUTOR_CLASSROOM_TOKEN_H
#define TUTOR_CLASSROOM_TOKEN_H

#include "grader/base/words.h"
#include "tutor/classroom/roster.h"

/* Adds the hosts that the instructor names, each as "HOST", "HOST:PORT" or "https://HOST/". Takes
 * `given` over. */
bool token_add_hosts(struct words *hosts, struct words given, struct error *error);
/* NULL if the member's remote is on one of the `hosts` or, where none is named, if the whole roster
 * is on one host. Otherwise why not, and what to do, for the caller to free. */
char *token_withheld(const struct words *hosts, const struct roster *roster,
                     const struct member *member);

#endif
