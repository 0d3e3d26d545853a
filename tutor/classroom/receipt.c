/* Reading Blackboard's receipts. */
#include "tutor/classroom/receipt.h"

#include "grader/base/file.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_RECEIPT = 1 << 20, LONGEST_ZONE = 16 };

/* The labels and the date are in the site's language, so the line is found by its minutes and
 * seconds: "Date Submitted: Sunday, March 1, 2026 4:15:07 PM CST" gives "CST". Otherwise NULL. */
static char *zone_in(const char *receipt, const struct tm *attempted) {
    char *clock = text_format(":%02d:%02d ", attempted->tm_min, attempted->tm_sec);
    const char *at = strstr(receipt, clock);
    free(clock);
    if (!at)
        return NULL;
    const char *end = at + strcspn(at, "\r\n"), *start = end;
    while (isupper((unsigned char)start[-1]))
        start--;
    bool is_zone = end - start > (int)strlen("PM") && end - start <= LONGEST_ZONE;
    return is_zone ? text_format("%.*s", (int)(end - start), start) : NULL;
}

static bool warn_of_zone(const struct upload *upload, struct words *warnings) {
    struct text receipt = {0};
    struct error ignored;
    struct stat status;
    struct tm local;
    if (lstat(upload->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !localtime_r(&upload->attempted, &local))
        return false;
    char *zone = file_read(upload->path, LARGEST_RECEIPT, &receipt, &ignored)
                     ? zone_in(text_string(&receipt), &local)
                     : NULL;
    /* Some zones have only a number here, such as "+08", which says nothing about "SGT". */
    bool differs =
        zone && isalpha((unsigned char)*local.tm_zone) && strcmp(zone, local.tm_zone) != 0;
    if (differs)
        words_add_format(
            warnings,
            "Blackboard's times are in %s, but were read in this machine's zone, %s. If those "
            "differ, lateness may be wrong: set TZ to the site's zone, and grade again.",
            zone, local.tm_zone);
    text_free(&receipt);
    free(zone);
    return differs;
}

void receipt_compare_zones(const struct intake *intake, struct words *warnings) {
    ARRAY_EACH(student, intake->students)
        ARRAY_EACH(upload, student->uploads)
            if (upload->platform == PLATFORM_BLACKBOARD &&
                strcmp(upload->name, DOWNLOAD_RECEIPT) == 0 && warn_of_zone(upload, warnings))
                return;
}
