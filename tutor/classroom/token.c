/* Which of a class's remotes may be given the instructor's token. */
#include "tutor/classroom/token.h"

#include "tutor/progress/address.h"

#include <string.h>

static bool add_host(struct words *hosts, const char *given, struct error *error) {
    char *url = text_format("%s%s", strstr(given, "://") ? "" : "https://", given);
    char *host = address_is_https(url) ? address_host(url) : NULL;
    bool valid = host != NULL;
    if (valid)
        words_add(hosts, host);
    free(host), free(url);
    return valid ||
           error_refuse(error, "--token-host takes a host such as git.example.org, not '%s'.",
                        given);
}

bool token_add_hosts(struct words *hosts, struct words given, struct error *error) {
    bool done = true;
    ARRAY_EACH(host, given)
        done = done && add_host(hosts, *host, error);
    words_free(&given);
    return done;
}

/* SSH reaches the same host on a port of its own. */
static bool is_on(const char *url, const char *host) {
    char *own = address_host(url);
    bool same = own && text_starts_with(host, own) &&
                (!host[strlen(own)] || (host[strlen(own)] == ':' && !address_is_https(url)));
    free(own);
    return same;
}

static char *doubt_in_roster(const struct roster *roster, const char *host) {
    ARRAY_EACH(other, roster->members)
        if (*other->remote && !is_on(other->remote, host))
            return text_format("the roster has addresses elsewhere too, such as that of %s. Name "
                               "the token's own host with --token-host",
                               other->label);
    return NULL;
}

char *token_withheld(const struct words *hosts, const struct roster *roster,
                     const struct member *member) {
    char *host = address_host(member->remote), *reason = NULL;
    if (!host)
        reason = text_copy("its host is not plainly written. Correct the roster");
    else if (hosts->count == 0)
        reason = doubt_in_roster(roster, host);
    else if (!words_has(hosts, host))
        reason = text_format("--token-host does not name %s", host);
    free(host);
    return reason;
}
