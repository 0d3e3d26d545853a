/* The address of a git remote: SCHEME://USER:PASSWORD@HOST:PORT/PATH, USER@HOST:PATH, or a path. */
#include "tutor/progress/address.h"

#include "grader/base/text.h"

#include <ctype.h>
#include <string.h>

bool address_is_https(const char *url) {
    return text_starts_with(url, "https://");
}

/* NULL if it has no scheme. */
static const char *after_scheme(const char *url) {
    const char *end = url + strcspn(url, ":/");
    return text_starts_with(end, "://") ? end + strlen("://") : NULL;
}

char *address_shown(const char *url) {
    const char *user = after_scheme(url);
    const char *at = user ? memrchr(user, '@', strcspn(user, "/")) : NULL;
    if (!at)
        return text_copy(url);
    return text_format("%.*s%s", (int)(user + strcspn(user, ":@") - url), url, at);
}

char *address_host(const char *url) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789.-_:[]";
    const char *start = after_scheme(url) ? after_scheme(url) : url;
    const char *end = start + strcspn(start, start == url ? ":/" : "/");
    if ((start == url && *end != ':') || start + strcspn(start, "?#\\") < end)
        return NULL;
    const char *at = memchr(start, '@', (size_t)(end - start));
    start = at ? at + 1 : start;
    if (start == end || start + strspn(start, plain) < end)
        return NULL;
    char *host = text_format("%.*s", (int)(end - start), start), *port = strrchr(host, ':');
    for (char *letter = host; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    if (port && !strchr(port, ']') && (!address_is_https(url) || strcmp(port, ":443") == 0))
        *port = '\0';
    return host;
}
