/* The names that Canvas, Moodle and Blackboard give to the files in a download, and that students
 * give theirs.
 */
#ifndef TUTOR_CLASSROOM_DOWNLOAD_H
#define TUTOR_CLASSROOM_DOWNLOAD_H

#include "grader/course/course.h"

#include <time.h>

enum platform { PLATFORM_NONE, PLATFORM_CANVAS, PLATFORM_MOODLE, PLATFORM_BLACKBOARD };

/* The `file` of the text that Blackboard writes about an attempt. */
#define DOWNLOAD_RECEIPT "receipt"

struct download {
    enum platform platform;
    char *person, *id; /* the id is Canvas's user, or Moodle's participant or group; or "" */
    char *file;        /* the student's own name for it; "" for a folder */
    bool late;
    bool anonymous; /* the id is one that Canvas made up for this assignment */
    bool ambiguous; /* another reading of the name fits the roster as well */
    long long serial;
    time_t attempted; /* of Blackboard, whose `person` is "ASSIGNMENT_USER" */
};

typedef ARRAY(struct download) download_list;

/* Every way to read the name, the likeliest first. "team_1_7_99_a.cpp" has two: the user is 1 or 7.
 */
download_list download_readings(const char *name);
/* Gives that reading, or PLATFORM_NONE if there is none, and frees the rest. */
struct download download_choose(download_list *readings, size_t index);
/* Gives the likeliest reading of "doejane_LATE_7_99_matvec-2.cpp" or "Jane
 * Doe_7_assignsubmission_file_matvec.cpp". Any other name gives PLATFORM_NONE, with nothing to
 * free. */
struct download download_parse(const char *name);
void download_free(struct download *download);

/* The name without what uploads and editors add: "matvec-2.cpp.txt" and "matvec (2).cpp" give
 * "matvec.cpp", and *copy becomes 2. */
char *download_original(const char *name, int *copy);
/* Whether a compiler would take the file for HIP or C++ source, once it has its original name. */
bool download_is_source(const char *name);
/* The graded exercise with the longest id that stands as a word in the file's name, or NULL. Sets
 * *rest to the other words, for the caller to free. */
const struct exercise *download_exercise(const struct course *course, const char *name,
                                         char **rest);

#endif
