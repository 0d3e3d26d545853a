/* All that one student handed in, with archives and repositories opened. No link is followed. */
#ifndef TUTOR_CLASSROOM_CONTENTS_H
#define TUTOR_CLASSROOM_CONTENTS_H

#include "grader/base/words.h"
#include "tutor/classroom/intake.h"

enum { CONTENTS_LARGEST_FILE = 1 << 20 };

struct item {
    char *name; /* within the submission: "exercises/matvec.cpp" */
    char *path, *shown;
    char *refusal;      /* NULL, or why it is not read: "it is a link" */
    bool may_hold_more; /* of a refused one: it may be a folder or an archive */
    const char *late;   /* NULL, or the clock that says so: "its commit date" */
    bool marked_late;   /* by Canvas, which does not say by how much */
    long long serial;
    time_t time;
    time_t attempted; /* as of its upload */
};

struct deadline {
    time_t due;        /* 0 for none */
    bool extended;     /* so Canvas's own LATE mark is ignored */
    bool takes_marked; /* likewise, since late work is taken */
    time_t submitted;  /* when the work is known to have come, whatever its files say; or 0 */
};

struct contents {
    char *scratch;
    ARRAY(struct item) items;
    struct words repositories;
};

/* Lists every file. If a file has a version that is on time and one that is late, both are listed.
 */
struct contents contents_files(struct intake *intake, const struct student *student,
                               struct deadline deadline);
/* Lists only the repositories. Its items are whatever was refused. */
struct contents contents_repositories(struct intake *intake, const struct student *student);
/* With `keep`, what was unpacked lasts as long as the intake. */
void contents_free(struct contents *contents, bool keep);

#endif
