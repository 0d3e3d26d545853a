/* A check through Slurm. A ticket is a file that names an order's folder, and that the waiting
 * client keeps locked: one that can be locked has lost its client. */
#include "grader/check/remote.h"

#include "grader/base/file.h"
#include "grader/base/json.h"
#include "grader/course/course.h"
#include "grader/process/cancel.h"
#include "grader/process/sandbox.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct ticket {
    char *path;
    int fd;
};

static void close_ticket(struct ticket *ticket, bool used_up) {
    if (ticket->path && used_up)
        unlink(ticket->path);
    if (ticket->path && ticket->fd >= 0)
        close(ticket->fd);
    free(ticket->path);
}

/* Locked before it is written, so that a collector never sees a whole ticket unlocked. */
static bool issue_ticket(const char *tickets, const struct order *order, struct ticket *ticket,
                         struct error *error) {
    if (!tickets)
        return true;
    char *mark = order_path(order, "awaited");
    bool made = file_make_folder(tickets, error) && file_write(mark, "", 0, error);
    free(mark);
    if (!made)
        return false;
    ticket->path = text_format("%s/%s", tickets, file_name(order->folder));
    ticket->fd = open(ticket->path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    flock(ticket->fd, LOCK_EX);
    return dprintf(ticket->fd, "%s", order->folder) > 0 ||
           error_trouble(error, "Cannot write %s. Check the free space.", ticket->path);
}

static void describe(const struct check_request *request, const struct result *simulated,
                     json_t *details) {
    json_put_text(details, "course", request->exercise->lesson->chapter->course->folder);
    json_put_text(details, "exercise", request->exercise->id);
    json_object_set_new(details, "seed", json_integer((json_int_t)request->seed));
    json_object_set_new(details, "sandbox", json_boolean(request->sandbox));
    if (simulated)
        json_object_set_new(details, "simulated", result_to_json(simulated));
}

struct result remote_check(const struct check_request *request, const struct result *simulated) {
    struct result result = {0};
    struct order order;
    struct ticket ticket = {0};
    struct error error;
    bool over = true, made = order_create(&order, request->settings, &error);
    if (made)
        describe(request, simulated, order.details);
    if (made && order_put_files(&order, "answer", request->answer, &error) &&
        order_save(&order, &error) && issue_ticket(request->tickets, &order, &ticket, &error) &&
        order_submit(&order, request->settings, &error))
        over = order_wait(&order, request->tickets != NULL, &request->watcher, &result);
    else
        result_give_up(&result, "%s", error.message);
    close_ticket(&ticket, over);
    if (over)
        order_remove(&order);
    order_free(&order);
    result_conclude(&result);
    return result;
}

static struct result check_exercise(const struct order *order, struct check_request request) {
    struct result result = {0}, simulated;
    struct snapshot answer = {0};
    struct sandbox *sandbox = NULL;
    struct error error;
    const char *hidden[] = {json_key_string(order->details, "course"), order->folder, NULL};
    if (order_get_files(order, "answer", &answer, &error) &&
        (!json_is_true(json_object_get(order->details, "sandbox")) ||
         (sandbox = sandbox_open(request.settings, hidden, &error)))) {
        bool known = result_from_json(json_object_get(order->details, "simulated"), &simulated);
        request.answer = &answer;
        request.sandbox = sandbox;
        request.simulated = known ? &simulated : NULL;
        result = check_answer(&request);
        if (known)
            result_free(&simulated);
    } else {
        result_give_up(&result, "%s", error.message);
    }
    sandbox_free(sandbox);
    snapshot_free(&answer);
    return result;
}

struct result remote_check_here(const struct order *order, const struct settings *settings) {
    struct result result = {0};
    struct error error;
    const char *id = json_key_string(order->details, "exercise");
    struct course *course = course_load(json_key_string(order->details, "course"), &error);
    struct check_request request = {.exercise = course ? course_exercise(course, id) : NULL,
                                    .seed = (uint64_t)json_key_integer(order->details, "seed"),
                                    .settings = settings};
    if (request.exercise)
        result = check_exercise(order, request);
    else
        result_give_up(&result, "The node cannot load the exercise %s. Can it see the course? %s",
                       id, course ? "" : error.message);
    course_free(course);
    result.seed = request.seed;
    return result;
}

/* A client killed between sbatch and its answer leaves no id, until the job starts and notes it. */
static bool never_started(const struct order *order) {
    enum { PATIENCE_SECONDS = 7 * 24 * 3600 };
    struct stat status;
    return stat(order->folder, &status) == 0 && time(NULL) - status.st_mtime > PATIENCE_SECONDS;
}

static bool offer(const struct order *order, bool ask_slurm, remote_adopt *adopt, void *context) {
    struct result result;
    struct queue_status status = {.phase = QUEUE_UNKNOWN};
    bool over = order_get_result(order, &result);
    if (!over && ask_slurm && order->id)
        status = queue_look(order->id);
    bool ended = status.phase == QUEUE_STUCK || (!order->id && never_started(order)) ||
                 (status.phase == QUEUE_ENDED && !cancel_requested());
    /* It may have finished while we asked. */
    if (!over && ended && !order_get_result(order, &result))
        result = order_give_up(order, &status);
    over |= ended;
    struct snapshot answer = {0};
    struct error ignored;
    bool adopted = order_get_files(order, "answer", &answer, &ignored) &&
                   adopt(context, &(struct orphan){json_key_string(order->details, "exercise"),
                                                   order->id ? order->id : "(unknown)", &answer,
                                                   over ? &result : NULL, status.state});
    if (over)
        result_free(&result);
    snapshot_free(&answer);
    return over && adopted;
}

static void collect_one(const char *path, bool ask_slurm, remote_adopt *adopt, void *context) {
    struct ticket ticket = {text_copy(path), open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW)};
    char folder[PATH_MAX] = "";
    struct stat status;
    struct order order = {0};
    struct error ignored;
    bool used_up = false;
    if (ticket.fd >= 0 && flock(ticket.fd, LOCK_EX | LOCK_NB) == 0 &&
        fstat(ticket.fd, &status) == 0 && status.st_nlink > 0 &&
        read(ticket.fd, folder, sizeof folder - 1) > 0 &&
        strcmp(file_name(folder), file_name(path)) == 0 && order_open(&order, folder, &ignored))
        used_up = offer(&order, ask_slurm, adopt, context);
    close_ticket(&ticket, used_up);
    if (used_up)
        order_remove(&order);
    order_free(&order);
}

void remote_collect(const char *tickets, bool ask_slurm, remote_adopt *adopt, void *context) {
    DIR *folder = opendir(tickets);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        char *path = text_format("%s/%s", tickets, entry->d_name);
        if (text_starts_with(entry->d_name, "job-"))
            collect_one(path, ask_slurm, adopt, context);
        free(path);
    }
    if (folder)
        closedir(folder);
}
