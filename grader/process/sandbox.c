/* Isolation with bubblewrap. */
#include "grader/process/sandbox.h"

#include "grader/base/file.h"
#include "grader/settings/toolchain.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, TEMPORARY_BYTES = 512 << 20, MOST_OPEN_FILES = 1024 };

struct sandbox {
    char *bwrap, *prlimit, *setpriv; /* the last only for root, who must become nobody */
    struct words mounts;             /* bubblewrap's arguments for what every process sees */
    struct words trees;              /* the real paths of those folders */
};

static const char *const system_paths[] = {"/usr",
                                           "/bin",
                                           "/sbin",
                                           "/lib",
                                           "/lib64",
                                           "/etc/alternatives",
                                           "/etc/ld.so.cache",
                                           "/etc/ld.so.conf",
                                           "/etc/ld.so.conf.d",
                                           "/etc/openmpi",
                                           "/etc/debian_version",
                                           "/etc/os-release",
                                           "/sys/devices/system/cpu"};

static const char *const gpu_devices[] = {"/dev/kfd", "/dev/dri", "/dev/nvidia*"};

static const char *const passed_variables[] = {"PATH",
                                               "LD_LIBRARY_PATH",
                                               "LIBRARY_PATH",
                                               "CPATH",
                                               "ROCM_PATH",
                                               "HIP_PATH",
                                               "HIP_CLANG_PATH",
                                               "HIP_PLATFORM",
                                               "DEVICE_LIB_PATH",
                                               "HIP_DEVICE_LIB_PATH",
                                               "CUDA_PATH",
                                               "ROCR_VISIBLE_DEVICES",
                                               "HIP_VISIBLE_DEVICES",
                                               "CUDA_VISIBLE_DEVICES",
                                               "GPU_DEVICE_ORDINAL",
                                               "HSA_XNACK",
                                               "HSA_OVERRIDE_GFX_VERSION"};

static bool lies_in(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool is_shown(const struct sandbox *sandbox, const char *path) {
    ARRAY_EACH(tree, sandbox->trees)
        if (lies_in(path, *tree))
            return true;
    return false;
}

static void show(struct sandbox *sandbox, const char *path) {
    char *real = realpath(path, NULL);
    if (real && strcmp(real, "/") != 0 && !is_shown(sandbox, path)) {
        WORDS_ADD(&sandbox->mounts, "--ro-bind", real, path);
        words_add(&sandbox->trees, path);
    }
    free(real);
}

/* A tree is often named through a link, such as /opt/rocm, and its files name it both ways. */
static void show_tree(struct sandbox *sandbox, const char *path) {
    char *real = realpath(path, NULL),
         *home = getenv("HOME") ? realpath(getenv("HOME"), NULL) : NULL;
    if (real && *path == '/' && !(home && lies_in(home, real))) {
        show(sandbox, real);
        show(sandbox, path);
    }
    free(home);
    free(real);
}

static void hide(struct sandbox *sandbox, const char *path) {
    char *real = path ? realpath(path, NULL) : NULL;
    if (real && is_shown(sandbox, real) && !words_has(&sandbox->trees, real)) {
        if (file_is_folder(real))
            WORDS_ADD(&sandbox->mounts, "--size", "4096", "--tmpfs", real);
        else
            WORDS_ADD(&sandbox->mounts, "--ro-bind", "/dev/null", real);
    }
    free(real);
}

static void at_installed(struct sandbox *sandbox, const char *relative,
                         void (*action)(struct sandbox *, const char *)) {
    char *path = file_installed(relative);
    action(sandbox, path);
    free(path);
}

static void plan_mounts(struct sandbox *sandbox, const struct settings *settings,
                        const char *const *hidden) {
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        show(sandbox, system_paths[i]);
    struct words trees = toolchain_trees(settings);
    ARRAY_EACH(tree, trees)
        show_tree(sandbox, *tree);
    words_free(&trees);
    hide(sandbox, getenv("HOME"));
    at_installed(sandbox, "share/hiptutor/kernels", hide);
    at_installed(sandbox, "share/hiptutor/lessons", hide);
    for (; hidden && *hidden; hidden++)
        hide(sandbox, *hidden);
    at_installed(sandbox, "lib/hiptutor", show);
    at_installed(sandbox, "share/hiptutor/harness", show);
}

static bool find_tool(const char *name, const char *package, char **path, struct error *error) {
    *path = file_find_program(name);
    return *path ||
           error_trouble(error, "The sandbox needs the program %s. Install the package %s.", name,
                         package);
}

static bool try_out(const struct sandbox *sandbox, struct error *error) {
    struct words command = {0};
    char *driver = file_installed("lib/hiptutor/driver.o");
    WORDS_ADD(&command, "test", "-r", driver);
    struct process_outcome outcome = process_run(&(struct process_request){
        .command = &command, .sandbox = sandbox, .limits = {.wall_seconds = 60}});
    bool works = process_succeeded(&outcome);
    const char *said = text_string(&outcome.errors);
    if (!works && *said)
        error_trouble(error,
                      "This machine cannot isolate programs (%.*s). Ask an administrator to allow "
                      "user namespaces, or use another machine.",
                      (int)strcspn(said, "\n"), said);
    else if (!works)
        error_trouble(error, "The sandbox cannot read %s. Make the installation readable to all.",
                      driver);
    process_outcome_free(&outcome);
    free(driver);
    words_free(&command);
    return works;
}

struct sandbox *sandbox_open(const struct settings *settings, const char *const *hidden,
                             struct error *error) {
    struct sandbox *sandbox = NEW(struct sandbox);
    plan_mounts(sandbox, settings, hidden);
    if (find_tool("bwrap", "bubblewrap", &sandbox->bwrap, error) &&
        find_tool("prlimit", "util-linux", &sandbox->prlimit, error) &&
        (getuid() != 0 || find_tool("setpriv", "util-linux", &sandbox->setpriv, error)) &&
        try_out(sandbox, error))
        return sandbox;
    sandbox_free(sandbox);
    return NULL;
}

void sandbox_free(struct sandbox *sandbox) {
    if (!sandbox)
        return;
    free(sandbox->bwrap);
    free(sandbox->prlimit);
    free(sandbox->setpriv);
    words_free(&sandbox->mounts);
    words_free(&sandbox->trees);
    free(sandbox);
}

void sight_add(struct sight *sight, const struct sight *more) {
    words_add_all(&sight->readable, &more->readable);
    words_add_all(&sight->staged, &more->staged);
    words_add_all(&sight->writable, &more->writable);
}

void sight_free(struct sight *sight) {
    words_free(&sight->readable);
    words_free(&sight->staged);
    words_free(&sight->writable);
}

static bool write_id_map(pid_t pid, const char *name) {
    char *path = text_format("/proc/%d/%s", pid, name);
    char *map = text_format("0 0 1\n%d %d 1\n", NOBODY, NOBODY);
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool done = fd >= 0 && write(fd, map, strlen(map)) > 0;
    if (fd >= 0)
        close(fd);
    free(map);
    free(path);
    return done;
}

/* A user namespace that knows both root and nobody. Bubblewrap's own would know only root, whom no
 * limit on processes binds. Each run gets its own, since that limit counts by namespace. */
static int make_namespace(void) {
    pid_t pid = fork();
    if (pid == 0)
        _exit(unshare(CLONE_NEWUSER) == 0 ? raise(SIGSTOP) : 1);
    int status = 0, fd = -1;
    if (pid < 0 || TEMP_FAILURE_RETRY(waitpid(pid, &status, WUNTRACED)) < 0 || !WIFSTOPPED(status))
        return -1;
    if (write_id_map(pid, "uid_map") && write_id_map(pid, "gid_map")) {
        char *path = text_format("/proc/%d/ns/user", pid);
        fd = open(path, O_RDONLY | O_CLOEXEC);
        free(path);
    }
    kill(pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    return fd;
}

static int give_to_nobody(const char *path, const struct stat *status, int type,
                          struct FTW *place) {
    (void)type, (void)place;
    /* A file that a compiler beside us has just removed is no failure. */
    return status->st_uid == NOBODY || lchown(path, NOBODY, NOBODY) == 0 || errno == ENOENT ? 0
                                                                                            : -1;
}

static void add_gpu(struct words *command) {
    for (size_t i = 0; i < COUNT_OF(gpu_devices); i++) {
        glob_t found = {0};
        glob(gpu_devices[i], 0, NULL, &found);
        for (size_t j = 0; j < found.gl_pathc; j++)
            WORDS_ADD(command, "--dev-bind", found.gl_pathv[j], found.gl_pathv[j]);
        globfree(&found);
    }
    WORDS_ADD(command, "--ro-bind", "/sys", "/sys");
}

static void add_sight(const struct sandbox *sandbox, const struct sight *sight,
                      struct words *command) {
    enum { OPEN_FOLDERS = 16 };
    ARRAY_EACH(path, sight->readable)
        WORDS_ADD(command, "--ro-bind-try", *path, *path);
    const struct words *own[] = {&sight->staged, &sight->writable};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        ARRAY_EACH(path, *own[i]) {
            if (sandbox->setpriv)
                nftw(*path, give_to_nobody, OPEN_FOLDERS, FTW_PHYS);
            WORDS_ADD(command, own[i] == &sight->staged ? "--ro-bind" : "--bind", *path, *path);
        }
    if (sight->gpu)
        add_gpu(command);
}

/* Bubblewrap makes the parents of a mount point for its own user alone, who may not be ours. */
static void open_parents(struct words *command, const struct words *mounts) {
    struct words parents = {0};
    for (size_t i = 0; i + 2 < mounts->count; i++) {
        const char *target = mounts->items[i + 2];
        if (!text_starts_with(mounts->items[i], "--") || !strstr(mounts->items[i], "bind"))
            continue;
        for (const char *slash = target; (slash = strchr(slash + 1, '/'));) {
            char *parent = text_format("%.*s", (int)(slash - target), target);
            if (!words_has(&parents, parent)) {
                words_add(&parents, parent);
                WORDS_ADD(command, "--dir", parent);
            }
            free(parent);
        }
    }
    words_free(&parents);
}

static void add_mounts(const struct process_request *request, struct words *command) {
    static const char *const temporary[] = {"/tmp", "/dev/shm"};
    WORDS_ADD(command, "--proc", "/proc", "--dev", "/dev");
    for (size_t i = 0; i < COUNT_OF(temporary); i++) {
        WORDS_ADD(command, "--perms", "1777", "--size");
        words_add_format(command, "%d", TEMPORARY_BYTES);
        WORDS_ADD(command, "--tmpfs", temporary[i]);
    }
    struct words mounts = {0};
    words_add_all(&mounts, &request->sandbox->mounts);
    if (request->sight)
        add_sight(request->sandbox, request->sight, &mounts);
    open_parents(command, &mounts);
    words_add_all(command, &mounts);
    words_free(&mounts);
    WORDS_ADD(command, "--remount-ro", "/", "--remount-ro", "/dev");
}

/* Through env, last, so that a library which we preload is not loaded into the tools before it. */
static void add_environment(const struct words *changes, struct words *command) {
    WORDS_ADD(command, "/usr/bin/env", "-i", "HOME=/tmp", "LC_ALL=C");
    for (size_t i = 0; i < COUNT_OF(passed_variables); i++) {
        const char *value = getenv(passed_variables[i]);
        if (value && !(changes && words_has(changes, passed_variables[i])))
            words_add_format(command, "%s=%s", passed_variables[i], value);
    }
    for (size_t i = 0; changes && i < changes->count; i++)
        if (strchr(changes->items[i], '='))
            words_add(command, changes->items[i]);
}

static void add_inner_limits(const struct process_request *request, struct words *command) {
    /* The kernel counts threads, of which the simulator and the GPU runtimes start many. This is a
     * backstop between two looks of ours. */
    enum { SPARE_THREADS = 256 };
    const struct sandbox *sandbox = request->sandbox;
    if (sandbox->setpriv) {
        words_add(command, sandbox->setpriv);
        words_add_format(command, "--reuid=%d", NOBODY);
        words_add_format(command, "--regid=%d", NOBODY);
        WORDS_ADD(command, "--clear-groups", "--inh-caps=-all", "--pdeathsig=keep");
    }
    words_add(command, sandbox->prlimit);
    words_add_format(command, "--nproc=%d",
                     request->limits.processes + SPARE_THREADS + process_cores());
    words_add_format(command, "--nofile=%d", MOST_OPEN_FILES);
}

bool sandbox_wrap(const struct process_request *request, int namespace_place, struct words *command,
                  int *namespace, struct error *error) {
    const struct sandbox *sandbox = request->sandbox;
    WORDS_ADD(command, sandbox->bwrap, "--unshare-ipc", "--unshare-pid", "--unshare-net",
              "--unshare-uts", "--unshare-cgroup-try", "--die-with-parent", "--new-session",
              "--cap-drop", "ALL");
    if (sandbox->setpriv) {
        *namespace = make_namespace();
        if (*namespace < 0)
            return error_trouble(error, "No user namespace could be made.");
        WORDS_ADD(command, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add",
                  "CAP_DAC_READ_SEARCH", "--userns");
        words_add_format(command, "%d", namespace_place);
    } else {
        words_add(command, "--unshare-user");
    }
    add_mounts(request, command);
    WORDS_ADD(command, "--chdir", request->folder ? request->folder : "/tmp", "--");
    add_inner_limits(request, command);
    add_environment(request->environment, command);
    words_add_all(command, request->command);
    return true;
}
