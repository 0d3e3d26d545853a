/* The text that Blackboard puts beside the files of each attempt. */
#ifndef TUTOR_CLASSROOM_RECEIPT_H
#define TUTOR_CLASSROOM_RECEIPT_H

#include "tutor/classroom/intake.h"

/* The time in a file's name has no zone, and is read in this machine's. A receipt has the same time
 * with the site's zone. Adds one warning if the two are called differently. */
void receipt_compare_zones(const struct intake *intake, struct words *warnings);

#endif
