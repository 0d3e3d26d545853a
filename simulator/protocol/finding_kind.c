/* Look-ups in the table of finding kinds. */
#include "simulator/protocol/finding_kind.h"

#include <string.h>

static const struct {
    const char *name, *title;
    enum severity severity;
} kinds[] = {
#define X(constant, name, title, severity) {name, title, SEVERITY_##severity},
    FINDING_KINDS(X)
#undef X
};

const char *finding_kind_name(enum finding_kind kind) {
    return kinds[kind].name;
}

const char *finding_kind_title(enum finding_kind kind) {
    return kinds[kind].title;
}

enum severity finding_kind_severity(enum finding_kind kind) {
    return kinds[kind].severity;
}

bool finding_kind_parse(const char *name, enum finding_kind *kind) {
    for (*kind = 0; *kind < FINDING_KIND_COUNT; ++*kind)
        if (strcmp(kinds[*kind].name, name) == 0)
            return true;
    return false;
}

const char *severity_name(enum severity severity) {
    return severity == SEVERITY_ERROR ? "error" : "warning";
}
