/* Private temporary folders. Each is locked while it is in use, so that a later process can tell
 * those that a killed one left behind, and remove them. */
#include "grader/base/file.h"
#include "grader/base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A folder gets this name only once it is locked. */
#define LOCKED_PREFIX "hiptutor-work-"

static pthread_mutex_t held_lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct held {
    char *path;
    int fd;
}) held;

static const char *temporary_folder(void) {
    const char *parent = getenv("TMPDIR");
    return parent && *parent == '/' && file_is_tame(parent) && file_is_folder(parent) ? parent
                                                                                      : "/tmp";
}

/* -1 unless it is a folder of the user's that nobody has locked. */
static int lock_folder(const char *path) {
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
                   flock(fd, LOCK_EX | LOCK_NB) == 0))
        return fd;
    close(fd);
    return -1;
}

static void sweep(void) {
    DIR *listing = opendir(temporary_folder());
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (!text_starts_with(entry->d_name, LOCKED_PREFIX) ||
            strlen(entry->d_name) != strlen(LOCKED_PREFIX "XXXXXX"))
            continue;
        char *path = text_format("%s/%s", temporary_folder(), entry->d_name);
        int fd = lock_folder(path);
        if (fd >= 0) {
            file_remove_tree(path);
            close(fd);
        }
        free(path);
    }
    if (listing)
        closedir(listing);
}

char *file_make_scratch(struct error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sweep);
    const char *parent = temporary_folder();
    char *path = text_format("%s/hiptutor-XXXXXX", parent);
    if (!mkdtemp(path)) {
        error_trouble(error,
                      "Cannot make a folder in %s: %s. Set TMPDIR to a place with free space.",
                      parent, strerror(errno));
        free(path);
        return NULL;
    }
    char *locked = text_format("%s/" LOCKED_PREFIX "%s", parent, strrchr(path, '-') + 1);
    int fd = lock_folder(path);
    if (fd >= 0 && !file_exists(locked) && rename(path, locked) == 0)
        text_replace(&path, text_copy(locked));
    free(locked);
    pthread_mutex_lock(&held_lock);
    ARRAY_PUSH(held, (struct held){text_copy(path), fd});
    pthread_mutex_unlock(&held_lock);
    return path;
}

void file_remove_scratch(const char *path) {
    file_remove_tree(path);
    pthread_mutex_lock(&held_lock);
    for (size_t i = 0; i < held.count; i++)
        if (strcmp(held.items[i].path, path) == 0) {
            if (held.items[i].fd >= 0)
                close(held.items[i].fd);
            free(held.items[i].path);
            held.items[i] = held.items[--held.count];
            break;
        }
    pthread_mutex_unlock(&held_lock);
}
