/* How a slow piece of work says what it is doing. */
#include "grader/process/watcher.h"

#include "grader/base/text.h"

#include <stdlib.h>
#include <string.h>

void watcher_tell(const struct watcher *watcher, enum watcher_stage stage, const char *format,
                  ...) {
    if (!watcher || !watcher->tell)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *raw = text_format_list(format, arguments);
    va_end(arguments);
    char *line = text_printable(raw, strcspn(raw, "\n"));
    watcher->tell(watcher->context, stage, line);
    free(line);
    free(raw);
}
