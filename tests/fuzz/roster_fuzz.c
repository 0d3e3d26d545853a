/* Any bytes, as a roster: it is refused with a reason, or can be filled in and read again. */
#include "tests/fuzz/input.h"
#include "tutor/classroom/gradebook.h"

static void fill_in(struct roster *roster, const char *path) {
    int column;
    struct error error;
    bool graded = gradebook_column(roster, "matvec", "Matrix", &column, &error) && column >= 0;
    ARRAY_EACH(member, roster->members) {
        bool ambiguous = false;
        roster_find(roster, member->label, FIELDS_ANY, &ambiguous);
        if (graded)
            gradebook_enter(roster, member, column, (struct entry_value){ENTRY_SHARE, 1, "3"});
    }
    struct roster again = {0};
    if (spreadsheet_write(&roster->sheet, path, &error) && roster_read(&again, path, &error))
        require(graded || again.members.count == roster->members.count);
    roster_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *path = input_file(bytes, size);
    struct roster roster;
    struct error error = {0};
    if (roster_read(&roster, path, &error))
        fill_in(&roster, path);
    else
        require(*error.message);
    roster_free(&roster);
    return 0;
}
