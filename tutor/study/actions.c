/* What a learner does to an exercise. */
#include "tutor/study/actions.h"

#include "grader/base/random.h"
#include "tutor/progress/repair.h"

#include <string.h>

uint64_t action_seed(void) {
    return 1 + random_below(999999999);
}

bool action_record(struct study *study, const struct exercise *exercise,
                   const struct snapshot *files, struct result *result, struct receipt *receipt,
                   struct error *error) {
    struct work work = study_work(exercise);
    work.files = *files;
    if (!journal_attempt(study->workspace, &work, result, receipt, error)) {
        repair_name_damage(workspace_folder(study->workspace), error);
        return error_trouble(error, "This attempt was not recorded. %s", error->message);
    }
    if (receipt->off_branch)
        result_note(result,
                    "Because %s, this attempt is kept on refs/hiptutor/kept. It counts, and joins "
                    "your branch with the next one made there.",
                    receipt->off_branch);
    struct error ignored;
    study_refresh(study, &ignored);
    return true;
}

size_t action_hints_shown(const struct study *study, const struct exercise *exercise) {
    size_t shown = (size_t)history_tally(&study->history, exercise->id)->hints;
    return shown < exercise->hints.count ? shown : exercise->hints.count;
}

bool action_hint(struct study *study, const struct exercise *exercise, struct error *error) {
    size_t shown = action_hints_shown(study, exercise);
    return shown == exercise->hints.count ||
           (journal_hint(study->workspace, exercise->id, (int)shown + 1, error) &&
            study_refresh(study, error));
}

bool action_solution_is_free(const struct study *study, const struct exercise *exercise) {
    const struct tally *tally = history_tally(&study->history, exercise->id);
    return tally->saw_solution || tally->passes > 0;
}

bool action_solution(struct study *study, const struct exercise *exercise, struct snapshot *files,
                     struct error *error) {
    return answer_read(exercise, &exercise->solution, files, error) &&
           (action_solution_is_free(study, exercise) ||
            (journal_solution(study->workspace, exercise->id, error) &&
             study_refresh(study, error)));
}

bool action_reset(struct study *study, const struct exercise *exercise, struct receipt *saved,
                  struct error *error) {
    struct work work = study_work(exercise);
    bool done = answer_read(exercise, &exercise->template, &work.files, error) &&
                journal_replace(study->workspace, &work, EVENT_RESET, saved, error) &&
                study_refresh(study, error);
    if (!done)
        repair_name_damage(workspace_folder(study->workspace), error);
    snapshot_free(&work.files);
    return done;
}

static bool read_version(const struct study *study, const char *key, struct work *work,
                         struct error *error) {
    enum { SHORTEST_HASH = 7 };
    const struct event *event = history_find(&study->history, work->id, key);
    if (event)
        return history_files(&study->history, event, &work->files, error);
    bool is_number = strspn(key, "0123456789") == strlen(key) && strlen(key) < SHORTEST_HASH;
    return (!is_number && history_files_at(&study->history, key, work, error)) ||
           error_refuse(error, "%s has no attempt '%s'. `hiptutor history %s` lists them.",
                        work->id, key, work->id);
}

bool action_restore(struct study *study, const struct exercise *exercise, const char *key,
                    struct receipt *saved, struct error *error) {
    struct work work = study_work(exercise);
    bool done = study_read_all_events(study, error) && read_version(study, key, &work, error) &&
                journal_replace(study->workspace, &work, EVENT_RESTORE, saved, error) &&
                study_refresh(study, error);
    if (!done)
        repair_name_damage(workspace_folder(study->workspace), error);
    snapshot_free(&work.files);
    return done;
}
