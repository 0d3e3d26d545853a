/* Names that live as long as the process. Equal names are one pointer. Any thread may call these.
 */
#ifndef SIMULATOR_LOADER_NAME_H
#define SIMULATOR_LOADER_NAME_H

#include <stddef.h>

const char *name_intern(const char *text, size_t length);

/* A function or variable as the source names it, without scope, template arguments or parameters:
 * "scale" for _ZN4demo5scaleIfEEvPT_. */
const char *name_of_symbol(const char *mangled);

#endif
