/* A learner's copy of a course that is handed out as a git repository. Its folder holds `address`,
 * the fetched repository, and `course`. */
#include "tutor/study/course_copy.h"

#include "grader/base/digest.h"
#include "grader/base/file.h"
#include "tutor/progress/address.h"
#include "tutor/progress/handed_in.h"
#include "tutor/progress/remote.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

bool course_copy_is_address(const char *given) {
    return file_exists(given) ? handed_in_is_bare(given) : given[strcspn(given, ":/")] == ':';
}

static bool put_in_place(const char *draft, const char *course, struct error *error) {
    char *old = text_format("%s.old", course);
    file_remove_tree(old);
    bool done =
        ((!file_exists(course) || rename(course, old) == 0) && rename(draft, course) == 0) ||
        error_trouble(error, "Cannot replace %s: %m.", course);
    if (done)
        file_remove_tree(old);
    free(old);
    return done;
}

static bool renew(const char *address, const char *home, const char *course, struct error *error) {
    char *repository = text_format("%s/repository.git", home),
         *draft = text_format("%s/draft", home), *note = text_format("%s/address", home);
    char *shown = address_shown(address);
    file_remove_tree(draft);
    bool done = file_make_folder(draft, error) && remote_fetch(address, repository, NULL, error) &&
                remote_check_out(repository, draft, error);
    struct course *loaded = done ? course_load(draft, error) : NULL;
    if (done && !loaded)
        error_refuse(error,
                     "%s does not hold a course that loads, so nothing was changed. Tell your "
                     "instructor:\n%s",
                     shown, error->message);
    done = loaded && put_in_place(draft, course, error) &&
           file_write(note, shown, strlen(shown), error);
    course_free(loaded);
    file_remove_tree(draft);
    free(repository), free(draft), free(note), free(shown);
    return done;
}

char *course_copy_fetch(const char *address, struct error *error) {
    char *whole = file_exists(address) ? realpath(address, NULL) : text_copy(address),
         *shown = address_shown(whole);
    struct digest name = {0};
    digest_add(&name, shown);
    char *relative = text_format("hiptutor/courses/%.12s", name.hex),
         *home = file_for_user("XDG_DATA_HOME", ".local/share", relative);
    char *course = home ? text_format("%s/course", home) : NULL;
    if (!home)
        error_refuse(error, "There is no home folder to keep the course in. Set HOME.");
    else if (!renew(whole, home, course, error))
        text_replace(&course, NULL);
    free(whole), free(shown), free(relative), free(home);
    return course;
}

char *course_copy_address(const struct course *course) {
    char *note = text_format("%s/../address", course->folder),
         *repository = text_format("%s/../repository.git", course->folder);
    struct text address = {0};
    struct error ignored;
    bool found = file_is_folder(repository) && file_read(note, PATH_MAX, &address, &ignored);
    free(note), free(repository);
    return found ? text_take(&address) : NULL;
}
