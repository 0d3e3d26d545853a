/* Proving to a remote who the user is. Internal to this folder. */
#ifndef TUTOR_PROGRESS_SIGN_IN_H
#define TUTOR_PROGRESS_SIGN_IN_H

#include "tutor/progress/repository.h"

/* Of one connection. Zero it, and set what applies of the first two. */
struct sign_in {
    bool may_ask;         /* for a password, in a terminal */
    const char *withheld; /* NULL, or why this remote is not to have the token */
    size_t keys_tried;
    bool password_tried;
};

/* Whether the remote would be given the token if it asked. */
bool sign_in_has_token(const struct sign_in *sign_in, const char *url);
/* As a git_credential_acquire_cb: the next thing to try, or GIT_EAUTH with libgit2's error set. */
int sign_in_offer(struct sign_in *sign_in, git_credential **credential, const char *url,
                  const char *user, unsigned allowed);

#endif
