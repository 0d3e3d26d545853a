/* The locks of a workspace: our own, and git's. */
#include "tutor/progress/lock.h"

#include "grader/base/file.h"
#include "tutor/progress/repository.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    PAUSE_MICROSECONDS = 5000,
    PAUSES_FOR_WRITER = 12000,
    PAUSES_FOR_GIT = 200,
    STALE_SECONDS = 60,
};

static const char index_claim[] = "hiptutor\n";

int lock_take(const struct workspace *workspace, const char *name, bool wait, struct error *error) {
    char *path = workspace_local_path(workspace, name);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        error_trouble(error,
                      "Cannot write to the workspace %s: %s. Check its permissions and free space.",
                      workspace->folder, strerror(errno == ENOENT ? EACCES : errno));
    /* Some cluster file systems have no flock. There, git's own locks keep writers apart. */
    for (int pauses = 0; fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;) {
        if (!wait || ++pauses > PAUSES_FOR_WRITER) {
            error_trouble(error, "Another hiptutor is writing to %s and does not finish. End it.",
                          workspace->folder);
            close(fd);
            fd = -1;
        } else {
            usleep(PAUSE_MICROSECONDS);
        }
    }
    free(path);
    return fd;
}

int workspace_take_turn(const struct workspace *workspace) {
    struct error ignored;
    workspace_write_as_owner(workspace);
    int fd = lock_take(workspace, "turn", true, &ignored);
    workspace_write_as_self();
    return fd;
}

static char *index_lock_path(const struct workspace *workspace) {
    return text_format("%sindex.lock", git_repository_path(workspace->repository));
}

/* A link makes the lock appear with our claim already in it, so that we know it after any crash. */
static bool claim_lock(const char *claim, const char *lock) {
    if (link(claim, lock) == 0)
        return true;
    int fd = errno == EEXIST ? -1 : open(lock, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return false;
    bool done = write(fd, index_claim, strlen(index_claim)) > 0;
    close(fd);
    if (!done)
        unlink(lock);
    return done;
}

bool lock_take_index(const struct workspace *workspace) {
    lock_release_index(workspace);
    char *claim = workspace_local_path(workspace, "claim"), *lock = index_lock_path(workspace);
    struct error ignored;
    bool taken = false;
    if (file_exists(claim) || file_write(claim, index_claim, strlen(index_claim), &ignored))
        for (int pauses = 0; !(taken = claim_lock(claim, lock)) && pauses < PAUSES_FOR_GIT;
             pauses++)
            usleep(PAUSE_MICROSECONDS);
    free(claim);
    free(lock);
    return taken;
}

void lock_release_index(const struct workspace *workspace) {
    char *lock = index_lock_path(workspace);
    struct text contents = {0};
    struct error ignored;
    if (file_read(lock, sizeof index_claim, &contents, &ignored) &&
        strcmp(text_string(&contents), index_claim) == 0)
        unlink(lock);
    text_free(&contents);
    free(lock);
}

void lock_clear_ref(const struct workspace *workspace, const char *ref) {
    char *lock = text_format("%s%s.lock", git_repository_commondir(workspace->repository), ref);
    struct stat status;
    /* git holds such a lock for an instant. A file server's clock may differ from ours, so a lock
     * that looks young is given time as well. */
    for (int pauses = 0; lstat(lock, &status) == 0; pauses++) {
        if (pauses == PAUSES_FOR_GIT || time(NULL) - status.st_mtime > STALE_SECONDS) {
            unlink(lock);
            break;
        }
        usleep(PAUSE_MICROSECONDS);
    }
    free(lock);
}
