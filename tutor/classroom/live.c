/* Reading how a class stands this moment. */
#include "tutor/classroom/live.h"

#include "grader/base/file.h"
#include "grader/base/json.h"
#include "grader/base/random.h"
#include "tutor/classroom/listing.h"
#include "tutor/classroom/name.h"
#include "tutor/study/sharing.h"

#include <fcntl.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 20, MOST_OF_AN_ACCOUNT = 1000, LONGEST_NAME = 40 };

bool live_prepare(const char *folder, struct error *error) {
    /* Anyone may put a file there, and nobody may list it, or touch another's. */
    const mode_t drop_box = S_ISVTX | S_IRWXU | S_IWGRP | S_IXGRP | S_IWOTH | S_IXOTH;
    const char contents[] = "{\"format\": 1}\n";
    if (!sharing_is_workshop(folder) && !workspace_place_is_free(folder))
        return error_refuse(error, "%s is not empty. Name a new folder.", folder);
    char *class = text_format("%s/" WORKSHOP_CLASS, folder),
         *mark = text_format("%s/" WORKSHOP_MARK, folder);
    mode_t own_mask = umask(S_IWGRP | S_IWOTH); /* for any folders above it that are new */
    bool done =
        file_make_folder(class, error) && file_write(mark, contents, strlen(contents), error) &&
        ((chmod(folder, 0755) == 0 && chmod(mark, 0644) == 0 && chmod(class, drop_box) == 0) ||
         error_trouble(error, "Cannot open %s to the class: %m.", folder));
    umask(own_mask);
    free(class), free(mark);
    return done;
}

/* By the file server's clock, which dates the students' files. Writing in the folder also makes
 * a network file system list it afresh. No student or other watcher can take the name. */
static time_t now_in(const char *class) {
    char *path = text_format("%s/.clock-%08x", class, random_bits());
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    struct stat status;
    time_t now = fd >= 0 && fstat(fd, &status) == 0 ? status.st_mtime : time(NULL);
    if (fd >= 0)
        close(fd);
    unlink(path);
    free(path);
    return now;
}

static char *short_line(const char *text) {
    char *shown = name_shown(text);
    size_t end = 0, length = strlen(shown);
    uint32_t code;
    for (int letters = 0; letters < LONGEST_NAME && end < length; letters++)
        end += text_decode(shown + end, length - end, &code);
    shown[end] = '\0';
    return shown;
}

/* The name is the student's choice, and the file's owner is not. */
static char *name_of(const json_t *shared, uid_t owner) {
    const struct passwd *user = getpwuid(owner);
    char *name = short_line(json_key_string(shared, "name"));
    if (user && owner != getuid() && strcmp(name, user->pw_name) != 0)
        text_replace(&name, text_format("%s (%s)", name, user->pw_name));
    return name;
}

static void add_student(presence_list *class, const char *path, time_t now) {
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    FILE *file = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                         status.st_size <= LARGEST_FILE
                     ? fdopen(fd, "r")
                     : NULL;
    json_t *shared = file ? json_loadf(file, 0, NULL) : NULL;
    if (file)
        fclose(file);
    else if (fd >= 0)
        close(fd);
    if (!json_is_object(shared)) {
        json_decref(shared);
        return;
    }
    struct presence one = {.key = text_copy(file_name(path)),
                           .name = name_of(shared, status.st_uid),
                           .place = short_line(json_key_string(shared, "place")),
                           .passed = (int)json_key_integer(shared, "passed"),
                           .finding = FINDING_KIND_COUNT,
                           .asked = json_key_integer(shared, "asked"),
                           .idle_seconds = difftime(now, status.st_mtime),
                           .shared = shared};
    struct result result;
    if (json_key_is(shared, "exercise", json_key_string(shared, "place")) &&
        result_from_json(json_object_get(shared, "result"), &result)) {
        one.attempts = (int)json_key_integer(shared, "attempts");
        one.verdict = result.verdict;
        if (result.verdict == VERDICT_FAIL && result.findings.count)
            one.finding = result.findings.items[0].kind;
        result_free(&result);
    }
    ARRAY_PUSH(*class, one);
}

static int by_need(const void *left, const void *right) {
    const struct presence *a = left, *b = right;
    if (a->asked != b->asked)
        return !b->asked || (a->asked && a->asked < b->asked) ? -1 : 1;
    int order = strcasecmp(a->name, b->name);
    return order ? order : strcmp(a->key, b->key);
}

static presence_list sorted(presence_list class) {
    if (class.count)
        qsort(class.items, class.count, sizeof *class.items, by_need);
    return class;
}

typedef ARRAY(struct account {
    uid_t owner;
    size_t files;
}) account_list;

/* Gives how many the owner has so far. The limit is for each account, so that the files of one
 * cannot hide the rest of the class. */
static size_t count_file(account_list *accounts, uid_t owner) {
    ARRAY_EACH(account, *accounts)
        if (account->owner == owner)
            return ++account->files;
    ARRAY_PUSH(*accounts, (struct account){owner, 1});
    return 1;
}

bool live_may_follow(const char *folder, struct error *error) {
    char *inner = text_format("%s/" WORKSHOP_CLASS, folder);
    struct words names = {0};
    bool may =
        listing_read(inner, &names) ||
        error_refuse(
            error, "Cannot list %s: %m. Only the account that prepared the workshop can follow it.",
            inner);
    words_free(&names);
    free(inner);
    return may;
}

presence_list live_read_workshop(const char *folder) {
    char *inner = text_format("%s/" WORKSHOP_CLASS, folder);
    time_t now = now_in(inner);
    struct words names = {0};
    presence_list class = {0};
    account_list accounts = {0};
    listing_read(inner, &names);
    ARRAY_EACH(name, names) {
        char *path = text_format("%s/%s", inner, *name);
        struct stat status;
        if (lstat(path, &status) == 0 && count_file(&accounts, status.st_uid) <= MOST_OF_AN_ACCOUNT)
            add_student(&class, path, now);
        free(path);
    }
    ARRAY_FREE(accounts);
    words_free(&names);
    free(inner);
    return sorted(class);
}

presence_list live_from_review(const struct review *review) {
    presence_list class = {0};
    ARRAY_EACH(row, review->rows) {
        struct presence one = {.key = text_copy(row->student->label),
                               .name = short_line(row->student->label),
                               .passed = row->passed,
                               .finding = FINDING_KIND_COUNT};
        const char *place = "";
        time_t latest = 0;
        for (size_t i = 0; i < review->columns.count; i++) {
            const struct effort_cell *cell = &row->cells[i];
            if (!cell->attempts || cell->last_attempt < latest)
                continue;
            latest = cell->last_attempt;
            place = review->columns.items[i].exercise->id;
            one.attempts = cell->attempts;
            one.verdict = cell->progress == PROGRESS_PASS ? VERDICT_PASS : VERDICT_FAIL;
            one.finding = one.verdict == VERDICT_FAIL ? cell->last_finding : FINDING_KIND_COUNT;
            one.idle_seconds = difftime(time(NULL), latest);
        }
        one.place = short_line(place);
        ARRAY_PUSH(class, one);
    }
    return sorted(class);
}

void live_free(presence_list *class) {
    ARRAY_EACH(one, *class) {
        free(one->key), free(one->name), free(one->place);
        json_decref(one->shared);
    }
    ARRAY_FREE(*class);
}
