/* Unpacking what students send. A marker is a dangling link whose target is the reason. */
#include "tutor/classroom/unpack.h"

#include "grader/base/file.h"
#include "grader/base/memory.h"
#include "tutor/progress/bundle.h"
#include "tutor/progress/handed_in.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MARKER "refused: "

enum { LARGEST_FILE = 64 << 20, CHUNK_BYTES = 65536 };

static const struct allowance of_a_commit = {.bytes = 128 << 20, .entries = 5000};
static const char *const archive_endings[] = {".zip", ".tar.gz", ".tgz",     ".tar.bz2", ".tar.xz",
                                              ".7z",  ".rar",    ".tar.zst", ".tar"};

static size_t archive_ending(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(archive_endings); i++) {
        size_t ending = strlen(archive_endings[i]);
        if (length > ending && strcasecmp(name + length - ending, archive_endings[i]) == 0)
            return ending;
    }
    return 0;
}

bool unpack_is_archive(const char *name) {
    return archive_ending(name) > 0;
}

char *unpack_stem(const char *name) {
    size_t ending = archive_ending(name);
    if (text_ends_with(name, ".git") || text_ends_with(name, ".bundle"))
        ending = strlen(strrchr(name, '.'));
    return text_format("%.*s", (int)(strlen(name) - ending), name);
}

char *unpack_refusal(const char *path) {
    char target[PATH_MAX] = "";
    if (readlink(path, target, sizeof target - 1) < 0)
        return text_copy("it is not a plain file");
    return text_copy(text_starts_with(target, MARKER) ? target + strlen(MARKER) : "it is a link");
}

/* Shared with the child. */
struct unpacking {
    const char *source, *folder;
    time_t due;
    struct allowance allowance;
    bool peeks;
    char first[NAME_MAX + 1];
    struct error error;
    bool done;
};

/* Where an entry goes. From its first step out of the folder on, its slashes become backslashes. */
static char *place_of(const struct unpacking *job, const char *name, bool *escapes) {
    char *place = text_format("%s/%s", job->folder, name), *own = place + strlen(job->folder);
    char *step = *name == '/' ? own : strstr(own, "/../");
    *escapes = step || text_ends_with(own, "/..");
    for (; step && (step = strchr(step + 1, '/'));)
        *step = '\\';
    char *parent = file_folder(place);
    struct error ignored;
    file_make_folder(parent, &ignored);
    free(parent);
    return place;
}

static bool mark(struct unpacking *job, const char *place, const char *reason) {
    /* With no slash in it, the link can lead nowhere but to a name beside it. */
    char *target = text_format(MARKER "%s", reason);
    unlink(place);
    bool marked = symlink(target, place) == 0 ||
                  error_refuse(&job->error, "it holds '%s', which was refused because %s",
                               place + strlen(job->folder) + 1, reason);
    free(target);
    return marked;
}

static bool spend(struct unpacking *job, size_t entries, size_t bytes) {
    struct allowance *allowance = &job->allowance;
    if (entries > allowance->entries - allowance->entries_spent)
        return error_refuse(&job->error, "it unpacks to more than the %zu files allowed",
                            allowance->entries);
    if (bytes > allowance->bytes - allowance->bytes_spent)
        return error_refuse(&job->error, "it unpacks to more than the %zu MiB allowed",
                            allowance->bytes >> 20);
    allowance->entries_spent += entries;
    allowance->bytes_spent += bytes;
    return true;
}

/* Gives the reason to refuse the entry, or NULL. */
static const char *copy_entry(struct archive *archive, const char *place, time_t time,
                              size_t *size) {
    int fd = open(place, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0600);
    const char *refusal = fd < 0 ? "its name cannot be used" : NULL;
    char chunk[CHUNK_BYTES];
    for (la_ssize_t got; !refusal && (got = archive_read_data(archive, chunk, sizeof chunk));) {
        if (got < 0)
            refusal = "it is damaged or encrypted";
        else if ((*size += (size_t)got) > LARGEST_FILE)
            refusal = "it is larger than 64 MiB";
        else if (write(fd, chunk, (size_t)got) != got)
            refusal = "the disk has no room for it";
    }
    if (fd >= 0) {
        futimens(fd, (struct timespec[]){{time, 0}, {time, 0}});
        close(fd);
    }
    return refusal;
}

static bool unpack_entry(struct unpacking *job, struct archive *archive,
                         struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry), *refusal;
    if (job->peeks) {
        snprintf(job->first, sizeof job->first, "%s", name ? name : "");
        return false;
    }
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return spend(job, 1, 0);
    bool escapes;
    char *place = place_of(job, name && *name ? name : "unnamed", &escapes);
    size_t size = 0;
    if (escapes)
        refusal = "its path leads out of the archive";
    else if (archive_entry_hardlink(entry) || archive_entry_filetype(entry) == AE_IFLNK)
        refusal = "it is a link";
    else if (archive_entry_filetype(entry) != AE_IFREG)
        refusal = "it is not a plain file";
    else if (archive_entry_size(entry) > LARGEST_FILE)
        refusal = "it is larger than 64 MiB";
    else
        refusal = copy_entry(archive, place, archive_entry_mtime(entry), &size);
    bool done = (!refusal || mark(job, place, refusal)) && spend(job, 1, size);
    free(place);
    return done;
}

static bool read_archive(struct unpacking *job) {
    /* In the C locale libarchive drops a name that is not ASCII. */
    setlocale(LC_CTYPE, "C.UTF-8");
    struct archive *archive = archive_read_new();
    /* Not all that it knows: an mtree file names other files to read, and some filters run
     * programs. */
    int (*const supports[])(struct archive *) = {
        archive_read_support_format_zip,  archive_read_support_format_tar,
        archive_read_support_format_7zip, archive_read_support_format_rar,
        archive_read_support_format_rar5, archive_read_support_filter_gzip,
        archive_read_support_filter_xz,   archive_read_support_filter_bzip2,
        archive_read_support_filter_zstd};
    for (size_t i = 0; i < COUNT_OF(supports); i++)
        supports[i](archive);
    int status = archive_read_open_filename(archive, job->source, CHUNK_BYTES);
    bool done = true;
    for (struct archive_entry *entry; done && status != ARCHIVE_EOF;) {
        status = status >= ARCHIVE_WARN ? archive_read_next_header(archive, &entry) : status;
        const char *cause = archive_error_string(archive);
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
            done = error_refuse(&job->error, "it is damaged (%s)", cause ? cause : "it ends early");
        else if (status != ARCHIVE_EOF)
            done = unpack_entry(job, archive, entry);
    }
    archive_read_free(archive);
    return done;
}

static bool read_bundle(struct unpacking *job) {
    return bundle_unpack(job->source, job->folder, &job->error);
}

static bool put_blob(void *context, const char *name, const struct text *contents,
                     const char *refusal) {
    struct unpacking *job = context;
    bool escapes;
    char *place = place_of(job, name, &escapes);
    refusal = escapes ? "its path leads out of the repository" : refusal;
    bool done = spend(job, 1, contents->length) &&
                (refusal ? mark(job, place, refusal)
                         : file_write(place, contents->bytes, contents->length, &job->error));
    free(place);
    return done;
}

static bool read_commit(struct unpacking *job) {
    return handed_in_files(job->source, job->due, put_blob, job, &job->error);
}

static void limit_child(void) {
    enum { SECONDS = 300 };
#ifndef __SANITIZE_ADDRESS__ /* whose shadow memory would count */
    const rlim_t memory = (rlim_t)400 << 20;
    setrlimit(RLIMIT_DATA, &(struct rlimit){memory, memory});
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGALRM, SIG_DFL);
    alarm(SECONDS);
}

static bool in_child(bool (*work)(struct unpacking *), struct unpacking *request,
                     struct error *error) {
    struct unpacking *job =
        mmap(NULL, sizeof *job, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (job == MAP_FAILED)
        return error_trouble(error, "there is no memory to unpack it");
    *job = *request;
    error_refuse(&job->error, "unpacking it takes too much time or memory");
    pid_t pid = file_make_folder(job->folder, &job->error) ? fork() : -1;
    if (pid == 0) {
        limit_child();
        job->done = work(job);
        _exit(0);
    }
    if (pid > 0)
        TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    *request = *job;
    munmap(job, sizeof *job);
    if (!request->done) {
        *error = request->error;
        file_remove_tree(request->folder);
    }
    return request->done;
}

bool unpack_archive(const char *path, const char *folder, struct allowance *allowance,
                    struct error *error) {
    struct unpacking job = {.source = path, .folder = folder, .allowance = *allowance};
    bool done = in_child(read_archive, &job, error);
    *allowance = job.allowance;
    return done;
}

char *unpack_peek(const char *path, const char *scratch) {
    struct unpacking job = {.source = path, .folder = scratch, .peeks = true};
    in_child(read_archive, &job, &(struct error){0});
    return text_copy(job.first);
}

bool unpack_bundle(const char *path, const char *folder, struct error *error) {
    return in_child(read_bundle, &(struct unpacking){.source = path, .folder = folder}, error);
}

bool unpack_commit(const char *repository, time_t due, const char *folder, struct error *error) {
    struct unpacking job = {
        .source = repository, .folder = folder, .due = due, .allowance = of_a_commit};
    return in_child(read_commit, &job, error);
}
