/* A class as it stands this moment. All of it is the students' own word. */
#ifndef TUTOR_CLASSROOM_LIVE_H
#define TUTOR_CLASSROOM_LIVE_H

#include "tutor/classroom/review.h"
#include "tutor/sheet/sheet.h"

struct presence {
    char *key; /* tells them apart from one reading to the next */
    char *name;
    char *place; /* an exercise's id or a lesson's; "" before they have begun */
    int passed;
    int attempts;              /* at the exercise that they last checked, if they are still there */
    enum verdict verdict;      /* of the last of those */
    enum finding_kind finding; /* its first error, or FINDING_KIND_COUNT */
    time_t asked;              /* for help; or 0 */
    double idle_seconds;
    json_t *shared; /* their whole file in a workshop, or NULL */
};

/* Those who ask for help come first, the longest waiting at the top, and the rest by name. */
typedef ARRAY(struct presence) presence_list;

/* Makes the folder of a workshop, or completes it. */
bool live_prepare(const char *folder, struct error *error);
/* Whether this user may list the students of that workshop. */
bool live_may_follow(const char *folder, struct error *error);
presence_list live_read_workshop(const char *folder);
/* For a class without a workshop, which says only what has been checked. */
presence_list live_from_review(const struct review *review);
void live_free(presence_list *class);

/* How many are where, and the commonest finding. It names nobody. */
void live_add_summary(struct sheet *sheet, const presence_list *class, bool with_places);
/* A row's item is its place in the list, plus 1. */
void live_add_students(struct sheet *sheet, const presence_list *class);
json_t *live_json(const presence_list *class);

#endif
