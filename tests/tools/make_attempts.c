/* Fills a workspace with made-up attempts, as fast as the record takes them and with no compiler.
 *
 *   make_attempts WORKSPACE COUNT pass|fail|error|churn EXERCISE...
 *
 * It takes the exercises in turn, and prints each attempt's id once that is recorded. With `churn`
 * the attempts fail, and after each one the file is replaced by itself with a new first line. */
#include "tutor/progress/journal.h"

#include <stdio.h>
#include <string.h>

static struct result made_up_result(enum verdict verdict, const char *file) {
    struct result result = {.verdict = verdict, .seed = 7};
    if (verdict == VERDICT_FAIL) {
        struct finding *finding = findings_add(&result.findings, FINDING_OUT_OF_BOUNDS,
                                               "Thread 36 of block 1 wrote out[100].");
        finding->file = text_copy(file);
        finding->line = 5;
    }
    return result;
}

static bool replace_first_line(struct workspace *workspace, struct work *work, long serial,
                               struct error *error) {
    struct snapshot_file *file = &work->files.files.items[0];
    const char *rest = strchr(text_string(&file->contents), '\n');
    char *text = text_format("// %ld%s", serial, rest ? rest : "\n");
    text_free(&file->contents);
    text_add(&file->contents, text);
    free(text);
    struct receipt saved;
    return journal_replace(workspace, work, EVENT_RESTORE, &saved, error);
}

static bool attempt(struct workspace *workspace, const char *id, const char *mode, long serial,
                    struct error *error) {
    enum verdict verdict = VERDICT_FAIL;
    bool churn = !verdict_parse(mode, &verdict);
    struct work work = {.id = id};
    char *relative = work_path(&work), *path = workspace_path(workspace, relative);
    struct receipt receipt;
    bool done = snapshot_read(&work.files, path, error);
    if (done) {
        struct result result = made_up_result(verdict, work.files.files.items[0].name);
        done = journal_attempt(workspace, &work, &result, &receipt, error);
        result_free(&result);
    }
    if (done)
        puts(receipt.id);
    fflush(stdout);
    done = done && (!churn || replace_first_line(workspace, &work, serial, error));
    workspace_pack(workspace);
    snapshot_free(&work.files);
    free(relative);
    free(path);
    return done;
}

int main(int count, char **words) {
    enum { FIRST_EXERCISE = 4 };
    if (count <= FIRST_EXERCISE)
        return STATUS_REFUSED;
    struct error error;
    struct workspace *workspace = workspace_open(words[1], &error);
    bool done = workspace != NULL;
    for (long i = 0; done && i < strtol(words[2], NULL, 10); i++)
        done = attempt(workspace, words[FIRST_EXERCISE + i % (count - FIRST_EXERCISE)], words[3], i,
                       &error);
    workspace_close(workspace);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    return done ? STATUS_SUCCESS : (int)error.status;
}
