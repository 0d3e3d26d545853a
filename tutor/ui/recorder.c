/* A recording in a child process, which leaves it in a file in memory. */
#include "tutor/ui/recorder.h"

#include "grader/base/json.h"
#include "tutor/ui/opened.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static json_t *trouble(const char *message) {
    return json_pack("{so}", "trouble", json_printable(message));
}

static json_t *record(struct ui *ui, struct record_wish wish) {
    if (ui->opened)
        return record_program_again(ui->opened->request, wish);
    struct outcome *outcome = &ui->outcome;
    struct error error;
    if (!outcome->present && !study_read(ui->study, ui->exercise, &outcome->files, &error))
        return trouble(error.message);
    struct check_request request = {.exercise = ui->exercise,
                                    .answer = &outcome->files,
                                    .seed = outcome->result.seed,
                                    .settings = ui->settings};
    json_t *json = record_answer(&request, &outcome->result, wish);
    if (wish.counts) {
        record_solution_figures(&request, &outcome->result);
        record_comparison(&request, &outcome->result);
        json_object_set_new(json, "result", result_to_json(&outcome->result));
    }
    return json;
}

static _Noreturn void record_and_exit(struct ui *ui, struct record_wish wish, int file) {
    FILE *stream = fdopen(file, "w");
    json_dumpf(record(ui, wish), stream, JSON_COMPACT);
    fclose(stream);
    _exit(0);
}

void recorder_start(struct recorder *recorder, struct ui *ui, struct record_wish wish) {
    recorder_free(recorder);
    recorder->outcomes = ui->outcomes;
    recorder->file = memfd_create("recording", MFD_CLOEXEC);
    recorder->child = recorder->file < 0 ? -1 : terminal_fork(SIGTERM);
    if (recorder->child == 0)
        record_and_exit(ui, wish, recorder->file);
}

static json_t *read_back(int file) {
    FILE *stream = file >= 0 && lseek(file, 0, SEEK_SET) == 0 ? fdopen(file, "r") : NULL;
    json_t *json = stream ? json_loadf(stream, JSON_ALLOW_NUL, NULL) : NULL;
    if (stream)
        fclose(stream);
    return json ? json : trouble("The recording could not be made. Is the machine out of memory?");
}

bool recorder_poll(struct recorder *recorder) {
    if (!recorder->child || (recorder->child > 0 && waitpid(recorder->child, NULL, WNOHANG) == 0))
        return false;
    json_t *json = read_back(recorder->file);
    result_from_json(json_object_get(json, "result"), &recorder->result);
    recorder->recording = recording_open(json);
    recorder->child = 0;
    recorder->ready = true;
    return true;
}

void recorder_free(struct recorder *recorder) {
    if (recorder->child > 0 && kill(recorder->child, SIGTERM) == 0)
        while (waitpid(recorder->child, NULL, 0) < 0 && errno == EINTR)
            continue;
    if (recorder->child && recorder->file >= 0)
        close(recorder->file);
    recording_free(&recorder->recording);
    result_free(&recorder->result);
    *recorder = (struct recorder){0};
}
