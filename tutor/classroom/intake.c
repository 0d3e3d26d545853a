/* Whose is what. */
#include "tutor/classroom/intake.h"

#include "grader/base/file.h"
#include "tutor/classroom/folder.h"
#include "tutor/classroom/listing.h"
#include "tutor/classroom/name.h"
#include "tutor/classroom/unpack.h"
#include "tutor/progress/bundle.h"
#include "tutor/progress/handed_in.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* A path, and how the instructor knows it. */
struct spot {
    const char *path, *shown;
    time_t downloaded; /* of the class's archive that it came from, or 0 */
};

char *intake_place(struct intake *intake) {
    return text_format("%s/%u", intake->scratch, intake->places++);
}

static struct student *labelled(const struct intake *intake, const char *label) {
    ARRAY_EACH(student, intake->students)
        if (strcmp(student->label, label) == 0)
            return student;
    return NULL;
}

static struct student *student_of(const struct intake *intake, const struct member *member) {
    ARRAY_EACH(student, intake->students)
        if (member && student->member == member)
            return student;
    return NULL;
}

/* The student who stands for a submission that the roster gave to nobody. */
static struct student *stranger_for(struct intake *intake, const struct ownership *own) {
    const struct download *from = &own->from;
    char *identity = text_format("%s/%s", from->person, from->platform ? from->id : "");
    ARRAY_EACH(student, intake->students)
        if (student->identity && strcmp(student->identity, identity) == 0) {
            free(identity);
            return student;
        }
    char *label = name_shown(*from->person || !from->id ? from->person : from->id);
    while (labelled(intake, label))
        text_replace(&label, text_format("%s_%s", label, from->platform ? from->id : "2"));
    const char *why = own->ambiguous    ? "fits several rows of the roster"
                      : from->anonymous ? "is an anonymous id, and no row of the roster has it"
                                        : "is on no row of the roster";
    ARRAY_PUSH(intake->students,
               (struct student){.label = label,
                                .identity = identity,
                                .unmatched = intake->roster->members.count ? why : NULL});
    return &intake->students.items[intake->students.count - 1];
}

static struct upload upload_at(struct spot spot, const struct download *from) {
    return (struct upload){.path = text_copy(spot.path),
                           .shown = name_shown(spot.shown),
                           .name = text_copy(from->platform ? from->file : file_name(spot.path)),
                           .platform = from->platform,
                           .marked_late = from->late,
                           .serial = from->serial,
                           .attempted = from->attempted};
}

static void upload_free(struct upload *upload) {
    free(upload->path), free(upload->shown), free(upload->name);
}

static void give_copy(struct student *student, struct upload upload) {
    upload.path = text_copy(upload.path);
    upload.shown = text_copy(upload.shown);
    upload.name = text_copy(upload.name);
    ARRAY_PUSH(student->uploads, upload);
}

void intake_add(struct intake *intake, const struct member *member, const char *path) {
    struct student *student = student_of(intake, member);
    ARRAY_PUSH(student->uploads, upload_at((struct spot){path, path, 0}, &(struct download){0}));
}

/* Takes `from` over. */
static void add_arrival(struct intake *intake, struct spot spot, struct download from) {
    /* What was downloaded by the due time was handed in by then. */
    if (from.platform && spot.downloaded)
        utimensat(AT_FDCWD, spot.path, (struct timespec[]){{0, UTIME_OMIT}, {spot.downloaded, 0}},
                  AT_SYMLINK_NOFOLLOW);
    ARRAY_PUSH(intake->arrivals, upload_at(spot, &from));
    ARRAY_PUSH(intake->ownerships, (struct ownership){.from = from});
}

/* Takes the names over. `other_name` may be NULL. */
static void add_named(struct intake *intake, struct spot spot, char *name, char *other_name) {
    add_arrival(intake, spot, (struct download){.person = name, .id = other_name});
}

static void hand_out(struct intake *intake) {
    words_add_all(&intake->doubts, &intake->roster->doubts);
    owner_find_all(intake->roster, intake->ownerships.items, intake->ownerships.count);
    for (size_t i = 0; i < intake->arrivals.count; i++) {
        const struct ownership *own = &intake->ownerships.items[i];
        if (own->members.count == 0)
            give_copy(stranger_for(intake, own), intake->arrivals.items[i]);
        if (own->may_be_shared)
            words_add_format(&intake->doubts,
                             "%s has the id of %s but not the name, so it may be a group's",
                             intake->arrivals.items[i].shown, own->members.items[0]->label);
        ARRAY_EACH(member, own->members)
            give_copy(student_of(intake, *member), intake->arrivals.items[i]);
    }
}

static void add_stray(struct intake *intake, struct spot spot, const char *reason, bool refused) {
    ARRAY_PUSH(intake->strays, (struct stray){name_shown(spot.shown), name_shown(reason), refused,
                                              refused || download_is_source(file_name(spot.path))});
}

static bool is_real_folder(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_from_platform(const char *name) {
    struct download from = download_parse(name);
    download_free(&from);
    return from.platform != PLATFORM_NONE;
}

/* How many of a folder's entries are of each sort. */
struct census {
    size_t downloads, answers, others; /* the last may each be a student's */
};

/* Unlike a student's own folder of notes or headers. */
static bool may_be_a_student(const char *path) {
    struct words names = {0};
    bool may = !is_real_folder(path) && (unpack_is_archive(path) || bundle_is(path));
    if (is_real_folder(path))
        listing_read(path, &names);
    ARRAY_EACH(name, names) {
        char *inner = text_format("%s/%s", path, *name);
        may |= download_is_source(*name) || unpack_is_archive(*name) || is_real_folder(inner) ||
               bundle_is(inner);
        free(inner);
    }
    words_free(&names);
    return may;
}

static struct census take_census(const struct intake *intake, const char *folder) {
    struct census census = {0};
    struct words names = {0};
    listing_read(folder, &names);
    ARRAY_EACH(name, names) {
        char *path = text_format("%s/%s", folder, *name), *rest;
        const struct exercise *exercise = download_exercise(intake->course, *name, &rest);
        if (is_from_platform(*name))
            census.downloads++;
        else if (exercise && !*rest)
            census.answers++;
        else if (strcmp(*name, "build") != 0)
            census.others += may_be_a_student(path);
        free(rest);
        free(path);
    }
    words_free(&names);
    return census;
}

/* Gradescope puts the one submission that an autograder gets beside a file that describes it. */
static bool is_gradescopes(const char *folder) {
    return strcmp(file_name(folder), "submission") == 0 &&
           listing_has(folder, "../submission_metadata.json");
}

static bool is_one_students(const struct intake *intake, const char *folder) {
    if (is_gradescopes(folder) || handed_in_is_bare(folder) || workspace_exists(folder) ||
        listing_has(folder, "exercises"))
        return true;
    struct census census = take_census(intake, folder);
    return census.answers > 0 && census.downloads == 0 && census.others == 0;
}

/* Every home holds a ~/hiptutor, so there the home's name is the student's. */
static char *name_of_folder(const char *path) {
    char *real = realpath(path, NULL), *name = unpack_stem(file_name(real ? real : path));
    while (real &&
           (!*name || strcmp(name, "hiptutor") == 0 || strcmp(name, "hiptutor-workspace") == 0) &&
           file_name(real) > real + 1) {
        *strrchr(real, '/') = '\0';
        text_replace(&name, text_copy(file_name(real)));
    }
    free(real);
    return name;
}

static void add_entry(struct intake *intake, struct spot spot, bool named);

static void add_class(struct intake *intake, struct spot spot) {
    struct words names = {0};
    if (!listing_read(spot.path, &names))
        add_stray(intake, spot, "it may not be read", true);
    ARRAY_EACH(name, names) {
        char *path = text_format("%s/%s", spot.path, *name);
        char *shown = text_format("%s/%s", spot.shown, *name);
        if (!listing_has(path, FOLDER_MARK) || listing_has(path, "exercises") ||
            is_from_platform(*name) || take_census(intake, path).answers > 0)
            add_entry(intake, (struct spot){path, shown, spot.downloaded}, false);
        free(shown);
        free(path);
    }
    words_free(&names);
}

/* Goes down through folders that only wrap another. */
static void unwrap(char **path, char **shown) {
    for (bool wraps = true; wraps;) {
        struct words names = {0};
        listing_read(*path, &names);
        char *inner = names.count == 1 ? text_format("%s/%s", *path, names.items[0]) : NULL;
        wraps = inner && is_real_folder(inner) && !is_from_platform(names.items[0]) &&
                strcmp(names.items[0], "exercises") != 0;
        if (wraps) {
            text_replace(path, text_copy(inner));
            text_replace(shown, text_format("%s/%s", *shown, names.items[0]));
        }
        free(inner);
        words_free(&names);
    }
}

/* In a folder, an archive is a class only if it is a download and has no student's name. Otherwise
 * a student could send one with a classmate's name inside. */
static bool is_download(struct intake *intake, struct spot spot) {
    bool known = false;
    char *stem = unpack_stem(file_name(spot.path)), *scratch = intake_place(intake);
    known = roster_find(intake->roster, stem, FIELDS_ANY, &known) || known;
    char *first = known || spot.downloaded ? text_copy("") : unpack_peek(spot.path, scratch);
    first[strcspn(first, "/")] = '\0';
    bool is = is_from_platform(first);
    free(first), free(scratch), free(stem);
    return is;
}

static void add_archive(struct intake *intake, struct spot spot) {
    static const struct allowance of_a_class = {.bytes = (size_t)4 << 30, .entries = 500000};
    struct allowance allowance = of_a_class;
    struct stat status = {0};
    struct error error;
    stat(spot.path, &status);
    char *path = intake_place(intake), *shown = text_copy(spot.shown);
    if (!unpack_archive(spot.path, path, &allowance, &error)) {
        add_stray(intake, spot, error.message, true);
    } else {
        unwrap(&path, &shown);
        if (is_one_students(intake, path))
            add_named(intake, (struct spot){path, shown, 0}, unpack_stem(file_name(spot.path)),
                      strcmp(shown, spot.shown) != 0 ? text_copy(file_name(shown)) : NULL);
        else
            add_class(intake, (struct spot){path, shown, status.st_mtime});
    }
    free(shown);
    free(path);
}

/* "alice.cpp", "alice_matvec.cpp", or a "matvec.cpp" that was named in a student's folder. */
static void add_source(struct intake *intake, struct spot spot, bool named) {
    char *rest, *folder = file_folder(spot.path);
    download_exercise(intake->course, file_name(spot.path), &rest);
    if (*rest || named)
        add_named(intake, spot, *rest ? text_copy(rest) : name_of_folder(folder), NULL);
    else
        add_stray(intake, spot, "its name does not say whose it is", false);
    free(folder);
    free(rest);
}

static void add_entry(struct intake *intake, struct spot spot, bool named) {
    const char *name = file_name(spot.path);
    struct stat status = {0};
    lstat(spot.path, &status);
    struct download from = owner_read_name(intake->roster, name);
    bool is_folder = S_ISDIR(status.st_mode), is_file = S_ISREG(status.st_mode);
    if (from.platform == PLATFORM_MOODLE || (from.platform && !is_folder)) {
        add_arrival(intake, spot, from);
        from = (struct download){0};
    } else if (is_folder && named && !is_one_students(intake, spot.path)) {
        add_class(intake, spot);
    } else if (is_file && unpack_is_archive(name) && (named || is_download(intake, spot))) {
        add_archive(intake, spot);
    } else if (is_folder && named) {
        add_named(intake, spot, name_of_folder(spot.shown), name_of_folder(spot.path));
    } else if (is_folder || (is_file && (unpack_is_archive(name) || bundle_is(spot.path)))) {
        add_named(intake, spot, unpack_stem(name), NULL);
    } else if (!is_file) {
        char *reason = unpack_refusal(spot.path);
        add_stray(intake, spot, reason, true);
        free(reason);
    } else if (download_is_source(name)) {
        add_source(intake, spot, named);
    } else {
        add_stray(intake, spot, "it is not a submission", text_ends_with(name, ".bundle"));
    }
    download_free(&from);
}

static void drop_absent(struct intake *intake) {
    size_t kept = 0;
    ARRAY_EACH(student, intake->students)
        if (student->uploads.count > 0)
            intake->students.items[kept++] = *student;
        else
            free(student->label);
    intake->students.count = kept;
}

bool intake_read(struct intake *intake, const struct course *course, const struct roster *roster,
                 const char *const *paths, struct error *error) {
    return intake_read_student(intake, course, roster, paths, NULL, error);
}

bool intake_read_student(struct intake *intake, const struct course *course,
                         const struct roster *roster, const char *const *paths, const char *student,
                         struct error *error) {
    *intake = (struct intake){.course = course,
                              .roster = roster,
                              .scratch = file_make_scratch(error),
                              .paths = paths,
                              .only = student};
    if (!intake->scratch)
        return false;
    ARRAY_EACH(member, roster->members)
        ARRAY_PUSH(intake->students,
                   (struct student){.label = text_copy(member->label), .member = member});
    for (; *paths; paths++) {
        /* A link that the instructor names is followed. */
        char *real = realpath(*paths, NULL), *shown = text_copy(*paths);
        if (!real) {
            free(shown);
            return error_refuse(error, "Cannot read %s: %m. Check the path.", *paths);
        }
        for (size_t end = strlen(shown); end > 1 && shown[end - 1] == '/';)
            shown[--end] = '\0';
        if (student)
            add_named(intake, (struct spot){real, shown, 0}, text_copy(student), NULL);
        else
            add_entry(intake, (struct spot){real, shown, 0}, true);
        free(shown);
        free(real);
    }
    hand_out(intake);
    if (student)
        drop_absent(intake);
    return true;
}

const struct student *intake_student(const struct intake *intake, const char *key) {
    bool ambiguous = false;
    const struct student *student = labelled(intake, key);
    const struct member *member =
        student ? NULL : roster_find(intake->roster, key, FIELDS_ANY, &ambiguous);
    return student ? student : student_of(intake, member);
}

bool intake_has_unmatched(const struct intake *intake) {
    bool has = intake->doubts.count > 0;
    ARRAY_EACH(student, intake->students)
        has |= student->unmatched != NULL;
    ARRAY_EACH(stray, intake->strays)
        has |= stray->is_work;
    return has;
}

void intake_free(struct intake *intake) {
    ARRAY_EACH(student, intake->students) {
        ARRAY_EACH(upload, student->uploads)
            upload_free(upload);
        ARRAY_FREE(student->uploads);
        free(student->label), free(student->identity);
    }
    ARRAY_EACH(stray, intake->strays)
        free(stray->shown), free(stray->reason);
    ARRAY_EACH(upload, intake->arrivals)
        upload_free(upload);
    ARRAY_EACH(ownership, intake->ownerships)
        ownership_free(ownership);
    ARRAY_FREE(intake->arrivals);
    ARRAY_FREE(intake->ownerships);
    ARRAY_FREE(intake->students);
    ARRAY_FREE(intake->strays);
    words_free(&intake->doubts);
    if (intake->scratch)
        file_remove_scratch(intake->scratch);
    text_replace(&intake->scratch, NULL);
}
