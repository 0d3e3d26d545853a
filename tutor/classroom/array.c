/* Running a grading's checks as Slurm job arrays, one check to an element. The order lies in the
 * grading folder, as job/, for as long as its array may be running. */
#include "grader/base/file.h"
#include "grader/base/json.h"
#include "grader/process/cancel.h"
#include "grader/process/sandbox.h"
#include "grader/slurm/order.h"
#include "tutor/classroom/batch.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Slurm's usual MaxArraySize. */
enum { MOST_ELEMENTS = 1000, PAUSE_MICROSECONDS = 500000 };

/* Seconds. A network file system can show a node's file a minute late. */
static const double most_between_looks = 15, file_lag = 90, longest_silence = 600;

static size_t count_results(const struct batch *batch) {
    size_t done = 0;
    ARRAY_EACH(task, *batch->tasks)
        done += folder_has_result(batch->folder, task);
    return done;
}

static bool has_all_results(const struct batch *batch, const task_list *tasks) {
    ARRAY_EACH(task, *tasks)
        if (!folder_has_result(batch->folder, task))
            return false;
    return true;
}

static void tell(const struct batch *batch, const char *id, const struct queue_status *status) {
    char *news = text_format("Slurm job %s: %s %s", id, status->state, status->reason);
    batch->show(count_results(batch), batch->tasks->count, news);
    free(news);
}

/* Waits until the `tasks` have their results, or the array has ended. False if it may still be
 * going on. */
static bool await(const struct batch *batch, const struct order *order, const task_list *tasks,
                  struct queue_status *status) {
    double started = process_clock(), next_look = started, heard = started;
    *status = (struct queue_status){.phase = QUEUE_UNKNOWN};
    for (; !has_all_results(batch, tasks); usleep(PAUSE_MICROSECONDS)) {
        double now = process_clock();
        bool ended = status->phase == QUEUE_ENDED;
        if (cancel_requested() && cancel_requested() != SIGHUP)
            queue_cancel(order->id);
        if (cancel_requested() || now - heard > longest_silence)
            return cancel_requested() && cancel_requested() != SIGHUP;
        if (status->phase == QUEUE_STUCK ||
            (ended && (strcmp(status->state, "COMPLETED") != 0 || now - heard > file_lag)))
            return true;
        batch->show(count_results(batch), batch->tasks->count, NULL);
        if (ended || now < next_look)
            continue;
        struct queue_status fresh = queue_look(order->id);
        if (fresh.phase != status->phase && fresh.phase != QUEUE_ENDED &&
            status->phase != QUEUE_RUNNING)
            tell(batch, order->id, &fresh);
        *status = fresh;
        heard = fresh.phase == QUEUE_UNKNOWN ? heard : now;
        next_look = now + fmin(most_between_looks, 1 + (now - started) / 5);
    }
    return true;
}

static task_list read_tasks(const struct course *course, const struct order *order) {
    task_list tasks = {0};
    size_t index;
    const json_t *json;
    json_array_foreach(json_object_get(order->details, "tasks"), index, json) {
        struct task task = {.exercise = course_exercise(course, json_key_string(json, "exercise"))};
        snprintf(task.key.hex, sizeof task.key.hex, "%s", json_key_string(json, "key"));
        if (!task.exercise)
            break;
        ARRAY_PUSH(tasks, task);
    }
    return tasks;
}

static void give_up(const struct batch *batch, const struct order *order, const task_list *tasks,
                    const struct queue_status *status) {
    struct result result = order_give_up(order, status);
    struct error ignored;
    ARRAY_EACH(task, *tasks)
        if (!folder_has_result(batch->folder, task))
            folder_put_result(batch->folder, task, &result, &ignored);
    result_free(&result);
}

/* Sees the order in the grading folder, if there is one, to its end. With `blame`, a task that it
 * leaves undone gets a result that says why. */
static bool finish(const struct batch *batch, const char *place, bool blame, struct error *error) {
    struct order order;
    struct queue_status status;
    bool over = true;
    if (order_open(&order, place, &(struct error){0}) && order.id) {
        task_list tasks = read_tasks(batch->course, &order);
        over = await(batch, &order, &tasks, &status);
        if (over && !cancel_requested() && blame && !has_all_results(batch, &tasks))
            give_up(batch, &order, &tasks, &status);
        else if (status.phase == QUEUE_STUCK)
            queue_cancel(order.id);
        ARRAY_FREE(tasks);
    }
    if (over)
        order_remove(&order);
    else
        error_trouble(error,
                      "Slurm job %s may still be running. The same command takes it up again.",
                      order.id);
    order_free(&order);
    return over;
}

static json_t *describe(const struct batch *batch, json_t *tasks) {
    json_t *hidden = json_array();
    ARRAY_EACH(path, *batch->hidden)
        json_array_append_new(hidden, json_printable(*path));
    return json_pack("{so so sI sb so so}", "settings", settings_to_json(batch->settings), "course",
                     json_printable(batch->course->folder), "seed", (json_int_t)batch->folder->seed,
                     "sandbox", batch->sandboxed, "hidden", hidden, "tasks", tasks);
}

static bool submit(const struct batch *batch, const char *place, json_t *tasks,
                   struct error *error) {
    struct words command = {0}, flags = {0};
    struct order order = {.folder = text_copy(place), .details = describe(batch, tasks)};
    char *program = file_installed("lib/hiptutor/grade-job");
    WORDS_ADD(&command, program, place);
    words_add_format(&flags, "--array=0-%zu%%%d", json_array_size(tasks) - 1, batch->jobs);
    words_add(&flags, "--open-mode=append");
    bool done = file_make_folder(place, error) && order_save(&order, error) &&
                (order.id = queue_submit(batch->settings, place, &command, &flags, error));
    struct text id = {0};
    text_add_format(&id, "{\"id\": \"%s\"}\n", done ? order.id : "");
    done = done && folder_write(batch->folder, "job/id", &id, error);
    if (!done && order.id)
        queue_cancel(order.id);
    if (!done)
        order_remove(&order);
    text_free(&id);
    order_free(&order);
    words_free(&command), words_free(&flags);
    free(program);
    return done;
}

bool batch_run_in_slurm(const struct batch *batch, struct error *error) {
    char *place = folder_path(batch->folder, "job");
    /* An array that a killed run left is waited for, not repeated. */
    bool done = finish(batch, place, false, error);
    for (size_t next = 0; done && next < batch->tasks->count && !cancel_requested();) {
        json_t *tasks = json_array();
        for (; next < batch->tasks->count && json_array_size(tasks) < MOST_ELEMENTS; next++) {
            const struct task *task = &batch->tasks->items[next];
            if (!folder_has_result(batch->folder, task))
                json_array_append_new(tasks, json_pack("{ss ss}", "exercise", task->exercise->id,
                                                       "key", task->key.hex));
        }
        if (json_array_size(tasks) > 0)
            done = submit(batch, place, tasks, error) && finish(batch, place, true, error);
        else
            json_decref(tasks);
    }
    if (done && batch->tasks->count > 0 && !cancel_requested())
        batch->show(batch->tasks->count, batch->tasks->count, NULL);
    free(place);
    return done;
}

static bool work_on(const struct order *order, const struct folder *folder, const struct task *task,
                    struct error *error) {
    struct settings settings = {0};
    struct words hidden = {0};
    size_t index;
    const json_t *path;
    settings_from_json(&settings, json_object_get(order->details, "settings"));
    settings.backend = settings.job_on_sim ? BACKEND_SIM : BACKEND_GPU;
    json_array_foreach(json_object_get(order->details, "hidden"), index, path)
        words_add(&hidden, json_string_value(path));
    bool sandboxed = !json_is_false(json_object_get(order->details, "sandbox"));
    struct sandbox *sandbox =
        sandboxed ? sandbox_open(&settings, (const char *const *)hidden.items, error) : NULL;
    /* Slurm ends a job by signalling its processes one by one, and the trial may be the first. */
    if (sandboxed && !sandbox && !cancel_requested())
        sandbox = sandbox_open(&settings, (const char *const *)hidden.items, error);
    struct batch batch = {
        .folder = folder, .settings = &settings, .sandbox = sandbox, .in_job = true};
    bool done =
        cancel_requested() ? error_trouble(error, "The job was ended.")
        : sandboxed && !sandbox
            ? folder_put_result(
                  folder, task,
                  &(struct result){.backend = BACKEND_SLURM, .reason = error->message}, error)
            : batch_check(&batch, task, error);
    sandbox_free(sandbox);
    words_free(&hidden);
    settings_free(&settings);
    return done;
}

bool batch_work_in_job(const char *place, size_t element, struct error *error) {
    struct order order;
    struct course *course = order_open(&order, place, error)
                                ? course_load(json_key_string(order.details, "course"), error)
                                : NULL;
    struct folder folder = {.path = file_folder(place),
                            .seed = (uint64_t)json_key_integer(order.details, "seed")};
    task_list tasks = course ? read_tasks(course, &order) : (task_list){0};
    bool done =
        course && (element < tasks.count ? work_on(&order, &folder, &tasks.items[element], error)
                                         : error_trouble(error, "The course has changed."));
    ARRAY_FREE(tasks);
    folder_close(&folder);
    course_free(course);
    order_free(&order);
    return done;
}
