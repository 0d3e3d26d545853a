/* The address of a git remote. Each result is the caller's. */
#ifndef TUTOR_PROGRESS_ADDRESS_H
#define TUTOR_PROGRESS_ADDRESS_H

#include <stdbool.h>

bool address_is_https(const char *url);
/* Without a password. */
char *address_shown(const char *url);
/* In small letters: "git.example.org", and for HTTPS on a port other than 443
 * "git.example.org:8443". NULL for a path, and where two programs might read different hosts. */
char *address_host(const char *url);

#endif
