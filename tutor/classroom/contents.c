/* All that one student handed in. */
#include "tutor/classroom/contents.h"

#include "grader/base/file.h"
#include "tutor/classroom/listing.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/unpack.h"
#include "tutor/progress/bundle.h"
#include "tutor/progress/handed_in.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST = 16, MOST_NESTED = 4, MOST_ITEMS = 5000 };

static const struct allowance of_a_student = {.bytes = 256 << 20, .entries = 20000};
static const char by_commit[] = "its commit date", by_file[] = "its file's time",
                  by_canvas[] = "Canvas's mark", by_blackboard[] = "the time of its attempt",
                  by_submission[] = "the time of its submission";

struct walk {
    struct contents contents;
    bool wants_files;
    struct deadline deadline;
    struct allowance allowance;
    const struct upload *upload;
    const char *late; /* of the whole upload */
    bool marked_late; /* likewise */
    unsigned places;
    size_t visited;
};

struct place {
    const char *path, *shown, *name;
    int depth, nested;
    bool committed; /* the files' own times mean nothing */
};

static char *new_place(struct walk *walk) {
    return text_format("%s/%u", walk->contents.scratch, walk->places++);
}

/* The due time for the dates of commits and files, or 0 if there is a better clock. */
static time_t own_clock_due(const struct walk *walk) {
    return walk->upload->platform || walk->deadline.submitted ? 0 : walk->deadline.due;
}

static struct item *add_item(struct walk *walk, struct place place, time_t time) {
    bool by_time = !place.committed && own_clock_due(walk) && time > own_clock_due(walk);
    ARRAY_PUSH(walk->contents.items, (struct item){.name = text_copy(place.name),
                                                   .path = text_copy(place.path),
                                                   .shown = name_shown(place.shown),
                                                   .late = by_time ? by_file : walk->late,
                                                   .marked_late = walk->marked_late,
                                                   .serial = walk->upload->serial,
                                                   .attempted = walk->upload->attempted,
                                                   .time = place.committed ? 0 : time});
    return &walk->contents.items.items[walk->contents.items.count - 1];
}

static void refuse(struct walk *walk, struct place place, const char *reason, bool may_hold_more) {
    struct item *item = add_item(walk, place, 0);
    item->refusal = name_shown(reason);
    item->may_hold_more = may_hold_more;
}

static void item_free(struct item *item) {
    free(item->name), free(item->path), free(item->shown), free(item->refusal);
}

static void visit(struct walk *walk, struct place place);

static void visit_entries(struct walk *walk, struct place place) {
    struct words names = {0};
    if (place.depth > DEEPEST)
        refuse(walk, place, "it lies too deep", true);
    else if (!listing_read(place.path, &names))
        refuse(walk, place, "it may not be read", true);
    for (size_t i = 0; i < names.count && walk->visited <= MOST_ITEMS; i++) {
        const char *entry = names.items[i];
        char *path = text_format("%s/%s", place.path, entry);
        char *shown = text_format("%s/%s", place.shown, entry);
        char *name = text_format("%s%s%s", place.name, *place.name ? "/" : "", entry);
        if (++walk->visited > MOST_ITEMS)
            refuse(walk, place, "it holds too many files", true);
        else if (strcmp(entry, "CMakeFiles") != 0)
            visit(walk, (struct place){path, shown, name, place.depth + 1, place.nested,
                                       place.committed});
        free(path), free(shown), free(name);
    }
    words_free(&names);
}

static bool holds_same(const char *folder, const char *relative, const char *path) {
    char *twin = text_format("%s/%s", folder, relative);
    struct text a = {0}, b = {0};
    struct error ignored;
    bool same = file_read(twin, CONTENTS_LARGEST_FILE, &a, &ignored) &&
                file_read(path, CONTENTS_LARGEST_FILE, &b, &ignored) && a.length == b.length &&
                memcmp(a.bytes, b.bytes, a.length) == 0;
    text_free(&a), text_free(&b);
    free(twin);
    return same;
}

/* The items from `first` on are the latest files. Those that the due commit holds are on time,
 * those that only a later commit holds are late, and the others go by their own times. */
static void date_by_commits(struct walk *walk, size_t first, const char *root, const char *then,
                            const char *tip) {
    for (size_t i = first; i < walk->contents.items.count; i++) {
        struct item *item = &walk->contents.items.items[i];
        bool own = text_starts_with(item->path, root) && item->path[strlen(root)] == '/';
        if (item->refusal || walk->late)
            continue;
        if (!own)
            item->late = strcmp(root, tip) == 0 ? by_commit : item->late;
        else if (holds_same(then, item->path + strlen(root) + 1, item->path))
            item->late = NULL;
        else if (holds_same(tip, item->path + strlen(root) + 1, item->path))
            item->late = by_commit;
    }
}

/* Of the items from `earlier` on, keeps those whose latest version is late or gone. */
static void drop_outdated(struct walk *walk, size_t first, size_t earlier) {
    struct item *items = walk->contents.items.items;
    size_t kept = earlier;
    for (size_t i = earlier; i < walk->contents.items.count; i++) {
        bool outdated = false;
        for (size_t j = first; j < earlier && !outdated; j++)
            outdated =
                !items[j].late && !items[j].refusal && strcmp(items[j].name, items[i].name) == 0;
        if (outdated)
            item_free(&items[i]);
        else
            items[kept++] = items[i];
    }
    walk->contents.items.count = kept;
}

static void visit_commits(struct walk *walk, struct place place, const char *git, bool has_files) {
    time_t due = own_clock_due(walk);
    char *tip = new_place(walk), *then = new_place(walk);
    struct place committed = place;
    struct error error;
    size_t first = walk->contents.items.count;
    committed.committed = true;
    committed.path = tip;
    if (((due || !has_files) && !unpack_commit(git, 0, tip, &error)) ||
        (due && !unpack_commit(git, due, then, &error))) {
        refuse(walk, place, error.message, true);
    } else {
        visit_entries(walk, has_files ? place : committed);
        size_t earlier = walk->contents.items.count;
        committed.path = then;
        if (due) {
            date_by_commits(walk, first, has_files ? place.path : tip, then, tip);
            visit_entries(walk, committed);
            drop_outdated(walk, first, earlier);
        }
    }
    free(tip), free(then);
}

static void visit_repository(struct walk *walk, struct place place, const char *git,
                             bool has_files) {
    if (walk->wants_files)
        visit_commits(walk, place, git, has_files);
    else
        words_add(&walk->contents.repositories, git);
}

static void visit_folder(struct walk *walk, struct place place) {
    char *git = text_format("%s/.git", place.path);
    struct stat status;
    if (lstat(git, &status) == 0 && S_ISDIR(status.st_mode) && handed_in_is_bare(git)) {
        struct words names = {0};
        if (walk->wants_files)
            listing_read(place.path, &names);
        visit_repository(walk, place, git, names.count > 0);
        words_free(&names);
    } else if (handed_in_is_bare(place.path)) {
        visit_repository(walk, place, place.path, false);
    } else {
        if (!walk->wants_files && file_is_folder(git))
            refuse(walk, place, "its .git is a link, or may not be read", true);
        visit_entries(walk, place);
    }
    free(git);
}

static void visit_packed(struct walk *walk, struct place place, bool is_bundle) {
    char *folder = new_place(walk), *name = unpack_stem(place.name);
    struct place inside = {folder,      place.shown,      name,
                           place.depth, place.nested + 1, place.committed};
    struct error error;
    if (inside.nested > MOST_NESTED)
        refuse(walk, place, "it lies in too many archives", true);
    else if (is_bundle ? !unpack_bundle(place.path, folder, &error)
                       : !unpack_archive(place.path, folder, &walk->allowance, &error))
        refuse(walk, place, error.message, true);
    else
        visit_folder(walk, inside);
    free(folder), free(name);
}

static void visit(struct walk *walk, struct place place) {
    struct stat status;
    if (lstat(place.path, &status) != 0 ||
        (S_ISREG(status.st_mode) && access(place.path, R_OK) != 0)) {
        refuse(walk, place, "it may not be read", !download_is_source(place.name));
    } else if (S_ISDIR(status.st_mode)) {
        visit_folder(walk, place);
    } else if (!S_ISREG(status.st_mode)) {
        char *reason = unpack_refusal(place.path);
        refuse(walk, place, reason, !download_is_source(place.name));
        free(reason);
    } else if (unpack_is_archive(place.name) || bundle_is(place.path)) {
        visit_packed(walk, place, bundle_is(place.path));
    } else if (walk->wants_files && status.st_size > CONTENTS_LARGEST_FILE) {
        refuse(walk, place, "it is larger than 1 MiB", false);
    } else if (walk->wants_files) {
        add_item(walk, place, status.st_mtime);
    }
}

static struct contents gather(struct intake *intake, const struct student *student,
                              struct walk walk) {
    walk.contents.scratch = intake_place(intake);
    walk.allowance = of_a_student;
    ARRAY_EACH(upload, student->uploads) {
        struct stat status = {0};
        lstat(upload->path, &status);
        struct deadline deadline = walk.deadline;
        walk.marked_late = upload->marked_late && deadline.due && !deadline.extended &&
                           !deadline.submitted &&
                           (deadline.takes_marked || status.st_mtime > deadline.due);
        walk.upload = upload;
        walk.late = walk.marked_late && !deadline.takes_marked ? by_canvas : NULL;
        if (deadline.due && !upload->attempted && deadline.submitted > deadline.due)
            walk.late = by_submission;
        if (deadline.due && upload->attempted > deadline.due)
            walk.late = by_blackboard;
        visit(&walk, (struct place){.path = upload->path,
                                    .shown = upload->shown,
                                    .name = S_ISDIR(status.st_mode) ? "" : upload->name});
    }
    return walk.contents;
}

struct contents contents_files(struct intake *intake, const struct student *student,
                               struct deadline deadline) {
    return gather(intake, student, (struct walk){.wants_files = true, .deadline = deadline});
}

struct contents contents_repositories(struct intake *intake, const struct student *student) {
    return gather(intake, student, (struct walk){0});
}

void contents_free(struct contents *contents, bool keep) {
    ARRAY_EACH(item, contents->items)
        item_free(item);
    ARRAY_FREE(contents->items);
    words_free(&contents->repositories);
    if (!keep)
        file_remove_tree(contents->scratch);
    free(contents->scratch);
}
