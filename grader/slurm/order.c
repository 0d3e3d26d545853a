/* One piece of work for a Slurm job. */
#include "grader/slurm/order.h"

#include "grader/base/file.h"
#include "grader/base/json.h"
#include "grader/process/cancel.h"
#include "grader/process/process.h"

#include <dirent.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FILE_LIMIT = 64 << 20, PAUSE_MICROSECONDS = 200000, KEPT_SECONDS = 60 * 24 * 3600 };

/* Seconds. A network file system can show a node's file a minute late. */
static const double least_between_looks = 1, most_between_looks = 15, file_lag = 90,
                    longest_silence = 600;

char *order_path(const struct order *order, const char *name) {
    return text_format("%s/%s", order->folder, name);
}

/* Those of clients that were killed, and whose owners never came back. */
static void remove_forgotten(const char *parent) {
    DIR *folder = opendir(parent);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        char *path = text_format("%s/%s", parent, entry->d_name);
        char *details = text_format("%s/order.json", path),
             *ticket = text_format("%s/awaited", path);
        struct stat status;
        if (text_starts_with(entry->d_name, "job-") && lstat(details, &status) == 0 &&
            status.st_uid == geteuid() && !file_exists(ticket) &&
            time(NULL) - status.st_mtime > KEPT_SECONDS)
            file_remove_tree(path);
        free(ticket);
        free(details);
        free(path);
    }
    if (folder)
        closedir(folder);
}

bool order_create(struct order *order, const struct settings *settings, struct error *error) {
    *order = (struct order){.folder = queue_make_folder(settings, "job", error)};
    if (!order->folder)
        return false;
    char *parent = file_folder(order->folder);
    remove_forgotten(parent);
    free(parent);
    order->details = json_pack("{sos{}}", "settings", settings_to_json(settings), "files");
    return true;
}

static json_t *read_json(const struct order *order, const char *name) {
    char *path = order_path(order, name);
    json_t *json = json_load_file(path, 0, NULL);
    free(path);
    return json;
}

static bool write_json(const struct order *order, const char *name, const json_t *json,
                       struct error *error) {
    char *path = order_path(order, name), *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    bool done = text ? file_write(path, text, strlen(text), error)
                     : error_trouble(error, "Cannot write %s.", path);
    free(text);
    free(path);
    return done;
}

bool order_open(struct order *order, const char *folder, struct error *error) {
    *order = (struct order){.folder = text_copy(folder)};
    order->details = read_json(order, "order.json");
    json_t *id = read_json(order, "id");
    order->id = id ? json_key_printable(id, "id") : queue_noted_id(folder);
    json_decref(id);
    return order->details || error_trouble(error, "%s holds no job of hiptutor's.", folder);
}

static char *file_path(const struct order *order, const char *place, const char *name) {
    return text_format("%s/files/%s/%s", order->folder, place, name);
}

/* Names are made printable, as they are in every finding, since JSON takes only UTF-8. */
bool order_put_files(struct order *order, const char *place, const struct snapshot *files,
                     struct error *error) {
    json_t *names = json_array();
    bool done = true;
    ARRAY_EACH(file, files->files) {
        json_t *name = json_printable(file->name);
        char *path = file_path(order, place, json_string_value(name)), *parent = file_folder(path);
        done = done && file_make_folder(parent, error) &&
               file_write(path, file->contents.bytes, file->contents.length, error);
        json_array_append_new(names, name);
        free(parent);
        free(path);
    }
    json_object_set_new(json_object_get(order->details, "files"), place, names);
    return done;
}

bool order_get_files(const struct order *order, const char *place, struct snapshot *files,
                     struct error *error) {
    bool done = true;
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(json_object_get(order->details, "files"), place), index,
                       item) {
        const char *name = json_is_string(item) ? json_string_value(item) : "";
        char *path = file_path(order, place, name);
        struct text contents = {0};
        done = done && file_read(path, FILE_LIMIT, &contents, error);
        snapshot_add(files, name, contents.bytes, contents.length);
        text_free(&contents);
        free(path);
    }
    return done;
}

bool order_save(const struct order *order, struct error *error) {
    return write_json(order, "order.json", order->details, error);
}

bool order_submit(struct order *order, const struct settings *settings, struct error *error) {
    char *worker = file_installed("lib/hiptutor/job");
    struct words command = {0};
    WORDS_ADD(&command, worker, order->folder);
    order->id = queue_submit(settings, order->folder, &command, NULL, error);
    if (order->id) {
        json_t *id = json_pack("{ss}", "id", order->id);
        struct error ignored;
        write_json(order, "id", id, &ignored);
        json_decref(id);
    }
    words_free(&command);
    free(worker);
    return order->id != NULL;
}

bool order_put_result(const struct order *order, const struct result *result, struct error *error) {
    json_t *json = result_to_json(result);
    bool done = write_json(order, "result.json", json, error);
    json_decref(json);
    return done;
}

bool order_get_result(const struct order *order, struct result *result) {
    /* Opening the folder makes a network file system look again. */
    DIR *folder = opendir(order->folder);
    if (folder)
        closedir(folder);
    json_t *json = read_json(order, "result.json");
    bool present = result_from_json(json, result);
    json_decref(json);
    return present;
}

static void add_last_words(const struct order *order, struct text *reason) {
    enum { LAST_LINES = 3 };
    char *path = order_path(order, "log");
    struct text log = {0};
    struct words lines = {0};
    struct error ignored;
    file_read(path, FILE_LIMIT, &log, &ignored);
    words_split(&lines, text_string(&log), "\n");
    for (size_t i = lines.count > LAST_LINES ? lines.count - LAST_LINES : 0; i < lines.count; i++)
        text_add_format(reason, "\n%.300s", lines.items[i]);
    words_free(&lines);
    text_free(&log);
    free(path);
}

static const char *advice_for(const struct order *order, const struct queue_status *status) {
    char *log = order_path(order, "log");
    bool started = file_exists(log);
    free(log);
    if (strcmp(status->state, "TIMEOUT") == 0)
        return " Allow it longer with --time.";
    if (status->phase == QUEUE_STUCK)
        return " Mend the partition, account or time in your settings.";
    if (!started && strcmp(status->state, "FAILED") == 0)
        return " Can the node see the job's folder? Set job_folder to one that it can.";
    return " This is not held against you: try again.";
}

struct result order_give_up(const struct order *order, const struct queue_status *status) {
    struct text reason = {0};
    text_add_format(&reason, "Slurm job %s ", order->id ? order->id : "(unknown)");
    if (status->phase == QUEUE_STUCK) {
        queue_cancel(order->id);
        text_add(&reason, "could never have started, and was withdrawn");
    } else if (*status->state) {
        text_add_format(&reason, "ended as %s", status->state);
    } else {
        text_add(&reason, "ended without a result, and Slurm no longer knows why");
    }
    text_add_format(&reason, *status->reason ? " (%s).%s" : "%s.%s", status->reason,
                    advice_for(order, status));
    add_last_words(order, &reason);
    struct result result = {.backend = BACKEND_SLURM,
                            .seed = (uint64_t)json_key_integer(order->details, "seed"),
                            .reason = text_printable(reason.bytes, reason.length)};
    text_free(&reason);
    return result;
}

static void tell(const struct watcher *watcher, const char *id, const struct queue_status *status) {
    if (status->phase == QUEUE_UNKNOWN)
        watcher_tell(watcher, WATCHER_JOB, "Slurm job %s: no news (%s)", id, status->reason);
    else if (*status->reason)
        watcher_tell(watcher, WATCHER_JOB, "Slurm job %s: %s (%s)", id, status->state,
                     status->reason);
    else if (*status->state)
        watcher_tell(watcher, WATCHER_JOB, "Slurm job %s: %s%s%s", id, status->state,
                     *status->nodes ? " on " : "", status->nodes);
}

struct vigil {
    struct queue_status status;
    double started, next_look, last_answer, ended;
};

static void look(const struct order *order, const struct watcher *watcher, struct vigil *vigil) {
    struct queue_status status = queue_look(order->id);
    if (!cancel_requested() && (strcmp(status.state, vigil->status.state) != 0 ||
                                strcmp(status.reason, vigil->status.reason) != 0))
        tell(watcher, order->id, &status);
    double now = process_clock();
    vigil->status = status;
    vigil->next_look =
        now + fmin(most_between_looks, fmax(least_between_looks, (now - vigil->started) / 3));
    if (status.phase != QUEUE_UNKNOWN)
        vigil->last_answer = now;
    if (status.phase == QUEUE_ENDED)
        vigil->ended = now;
}

static bool is_hopeless(const struct vigil *vigil) {
    bool completed = strcmp(vigil->status.state, "COMPLETED") == 0;
    return vigil->status.phase == QUEUE_STUCK ||
           (vigil->status.phase == QUEUE_ENDED &&
            (!completed || process_clock() - vigil->ended > file_lag));
}

bool order_wait(const struct order *order, bool collectable, const struct watcher *watcher,
                struct result *result) {
    double now = process_clock();
    struct vigil vigil = {.started = now, .next_look = now, .last_answer = now};
    while (!order_get_result(order, result)) {
        if (cancel_requested()) {
            bool stays = collectable && cancel_requested() == SIGHUP;
            if (!stays)
                queue_cancel(order->id);
            *result = (struct result){.cancelled = true};
            return !stays;
        }
        if (is_hopeless(&vigil)) {
            *result = order_give_up(order, &vigil.status);
            return true;
        }
        if (process_clock() - vigil.last_answer > longest_silence && !vigil.ended) {
            *result = (struct result){0};
            result_give_up(result, "Slurm has stopped answering about job %s (%s).", order->id,
                           vigil.status.reason);
            return false;
        }
        if (!vigil.ended && process_clock() >= vigil.next_look)
            look(order, watcher, &vigil);
        else
            usleep(PAUSE_MICROSECONDS);
    }
    return true;
}

void order_remove(const struct order *order) {
    if (order->folder)
        file_remove_tree(order->folder);
}

void order_free(struct order *order) {
    free(order->folder);
    free(order->id);
    json_decref(order->details);
    *order = (struct order){0};
}
