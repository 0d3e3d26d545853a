/* Summing up a history from the names of its entries. */
#include "tutor/progress/history.h"

#include "tutor/progress/blob.h"
#include "tutor/progress/tally_cache.h"

#include <limits.h>
#include <string.h>

typedef ARRAY(git_oid) id_list;

struct reading {
    struct history *history;
    const char *where; /* names it in messages */
    id_list commits;
    id_list shelves; /* each once, HEAD's newest first */
    size_t recent;   /* the tally that the last event belonged to */
};

/* False if it was there already. */
static bool add_once(id_list *seen, const git_oid *id) {
    ARRAY_EACH(earlier, *seen)
        if (git_oid_equal(earlier, id))
            return false;
    ARRAY_PUSH(*seen, *id);
    return true;
}

/* Events come in runs for one exercise, so the search starts at the last one found. */
static struct tally *tally_for(struct reading *reading, const char *exercise) {
    struct history *history = reading->history;
    for (size_t tried = 0; tried < history->tallies.count; tried++) {
        if (strcmp(history->tallies.items[reading->recent].exercise, exercise) == 0)
            return &history->tallies.items[reading->recent];
        reading->recent = (reading->recent + 1) % history->tallies.count;
    }
    reading->recent = history->tallies.count;
    ARRAY_PUSH(history->tallies, (struct tally){.exercise = text_copy(exercise)});
    return &history->tallies.items[reading->recent];
}

static void read_shelf(struct reading *reading, const git_tree *shelf) {
    for (size_t i = 0, count = git_tree_entrycount(shelf); i < count; i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(shelf, i);
        char name[NAME_MAX + 1];
        struct event event;
        size_t length = strlen(git_tree_entry_name(entry));
        if (length >= sizeof name)
            continue;
        memcpy(name, git_tree_entry_name(entry), length + 1);
        if (!event_parse(name, &event))
            continue;
        event.exercise = tally_for(reading, event.exercise)->exercise;
        memcpy(event.object, git_tree_entry_id(entry)->id, sizeof event.object);
        ARRAY_PUSH(reading->history->events, event);
    }
}

static bool damaged(const struct reading *reading, struct error *error) {
    return error_trouble(error, "The record in %s cannot be read: %s. `git fsck` there says more.",
                         reading->where, repository_last_cause());
}

/* Adds the events of reading->shelves from `first` up to `end`, the last of those first. */
static bool read_shelves(struct reading *reading, size_t first, size_t end, struct error *error) {
    enum { MOST_EVENTS = 1000000, MOST_EXERCISES = 5000 };
    const struct history *history = reading->history;
    for (size_t i = end; i > first; i--) {
        git_tree *shelf = NULL;
        if (git_tree_lookup(&shelf, history->repository, &reading->shelves.items[i - 1]) != 0)
            return damaged(reading, error);
        read_shelf(reading, shelf);
        git_tree_free(shelf);
        if (history->events.count > MOST_EVENTS || history->tallies.count > MOST_EXERCISES)
            return error_refuse(error, "The record in %s has over %d entries or %d exercises.",
                                reading->where, MOST_EVENTS, MOST_EXERCISES);
    }
    return true;
}

static bool format_is_known(const struct reading *reading, const git_tree *own,
                            struct error *error) {
    const git_tree_entry *entry = git_tree_entry_byname(own, "format");
    /* Nearly always it is the blob "1\n", which its id tells without a read. */
    if (!entry ||
        git_oid_streq(git_tree_entry_id(entry), "d00491fd7e5bb6fa28c517a0bb32b8b506539d4d") == 0)
        return true;
    struct text format = {0};
    bool known = blob_read(reading->history->repository, entry, &format, error) &&
                 repository_accepts_format(text_string(&format), reading->where, error);
    text_free(&format);
    return known;
}

static bool find_shelves_at(struct reading *reading, const char *ref, struct error *error) {
    git_oid commit;
    int failed = git_reference_name_to_id(&commit, reading->history->repository, ref);
    if (failed && failed != GIT_ENOTFOUND && strcmp(ref, "HEAD") == 0)
        return damaged(reading, error);
    if (failed || !add_once(&reading->commits, &commit))
        return true;
    git_tree *root = repository_tree_of(reading->history->repository, &commit);
    if (!root)
        return damaged(reading, error);
    git_tree *own = repository_subtree(root, OWN_FOLDER);
    git_tree *shelves = repository_subtree(own, "record");
    bool is_lost = own ? !shelves && git_tree_entry_byname(own, "record")
                       : git_tree_entry_byname(root, OWN_FOLDER) != NULL;
    bool done = is_lost ? damaged(reading, error) : !own || format_is_known(reading, own, error);
    for (size_t i = shelves ? git_tree_entrycount(shelves) : 0; i > 0; i--) {
        const git_tree_entry *entry = git_tree_entry_byindex(shelves, i - 1);
        if (git_tree_entry_type(entry) == GIT_OBJECT_TREE)
            add_once(&reading->shelves, git_tree_entry_id(entry));
    }
    git_tree_free(shelves);
    git_tree_free(own);
    git_tree_free(root);
    return done;
}

static bool find_shelves(struct reading *reading, struct error *error) {
    git_strarray refs = {0};
    bool done =
        find_shelves_at(reading, "HEAD", error) &&
        (git_reference_list(&refs, reading->history->repository) == 0 || damaged(reading, error));
    for (size_t i = 0; done && i < refs.count; i++)
        if (repository_ref_holds_history(refs.strings[i]))
            done = find_shelves_at(reading, refs.strings[i], error);
    git_strarray_dispose(&refs);
    return done;
}

static int by_time(const void *left, const void *right) {
    const struct event *a = left, *b = right;
    return a->stamp != b->stamp ? (a->stamp < b->stamp ? -1 : 1) : strcmp(a->id, b->id);
}

/* One line of history is in order already. Several may each hold the same event. */
static void put_in_order(struct history *history) {
    struct event *events = history->events.items;
    size_t ordered = 1;
    while (ordered < history->events.count && by_time(&events[ordered - 1], &events[ordered]) < 0)
        ordered++;
    if (ordered >= history->events.count)
        return;
    qsort(events, history->events.count, sizeof *events, by_time);
    size_t kept = 1;
    for (size_t i = 1; i < history->events.count; i++)
        if (by_time(&events[kept - 1], &events[i]) != 0)
            events[kept++] = events[i];
    history->events.count = kept;
}

static void count_event(struct tally *tally, struct event *event) {
    if (event->kind == EVENT_HINT && event->number > tally->hints)
        tally->hints = event->number;
    tally->saw_solution |= event->kind == EVENT_SOLUTION;
    if (event->kind != EVENT_ATTEMPT)
        return;
    /* One that has its number is in the counts already. */
    if (!event->number) {
        event->number = ++tally->attempts;
        tally->fails += event->verdict == VERDICT_FAIL;
        tally->passes += event->verdict == VERDICT_PASS;
    }
    tally->last_attempt = event;
    if (event->verdict == VERDICT_PASS && !tally->first_pass)
        tally->first_pass = event;
}

/* It may be called again, once later events have been added. */
static void count_events(struct reading *reading) {
    put_in_order(reading->history);
    ARRAY_EACH(tally, reading->history->tallies)
        tally->first_pass = NULL;
    ARRAY_EACH(event, reading->history->events)
        count_event(tally_for(reading, event->exercise), event);
}

static void start_again(struct reading *reading) {
    git_repository *repository = reading->history->repository;
    history_free(reading->history);
    reading->history->repository = repository;
    reading->recent = 0;
}

/* Counts all shelves but HEAD's newest, and gives the stamp of their last event. */
static bool read_older_shelves(struct reading *reading, const struct workspace *workspace,
                               uint64_t *newest, struct error *error) {
    struct history *history = reading->history;
    const id_list *shelves = &reading->shelves;
    struct digest key = {0};
    digest_add(&key, HIPTUTOR_VERSION); /* a later one may know more kinds of entry */
    digest_add_bytes(&key, (const char *)&shelves->items[1],
                     (shelves->count - 1) * sizeof *shelves->items);
    char *path = workspace_local_path(workspace, "brief.json");
    bool done = tally_cache_load(path, &key, history, newest);
    if (!done) {
        start_again(reading);
        done = read_shelves(reading, 1, shelves->count, error);
        count_events(reading);
        *newest =
            history->events.count ? history->events.items[history->events.count - 1].stamp : 0;
        if (done && workspace_is_own(workspace->folder))
            tally_cache_save(path, &key, history, *newest);
    }
    free(path);
    return done;
}

/* False as well if the newest shelf does not simply follow the others, as it may not after a merge:
 * its events then change the others' numbers, or are among them. */
static bool read_briefly(struct reading *reading, const struct workspace *workspace) {
    struct history *history = reading->history;
    struct error ignored;
    uint64_t newest = 0;
    bool done =
        reading->shelves.count > 1 && read_older_shelves(reading, workspace, &newest, &ignored);
    size_t older = history->events.count;
    done = done && read_shelves(reading, 0, 1, &ignored);
    for (size_t i = older; done && i < history->events.count; i++)
        done = history->events.items[i].stamp > newest;
    if (!done)
        start_again(reading);
    return done;
}

/* With `briefed`, that workspace's brief stands in for its older shelves where it can. */
static bool read_repository(git_repository *repository, const char *where,
                            const struct workspace *briefed, struct history *history,
                            struct error *error) {
    *history = (struct history){.repository = repository};
    struct reading reading = {.history = history, .where = where};
    bool done =
        find_shelves(&reading, error) && ((briefed && read_briefly(&reading, briefed)) ||
                                          read_shelves(&reading, 0, reading.shelves.count, error));
    if (done)
        count_events(&reading);
    else
        history_free(history);
    ARRAY_FREE(reading.commits);
    ARRAY_FREE(reading.shelves);
    return done;
}

bool history_read(struct workspace *workspace, struct history *history, struct error *error) {
    return read_repository(workspace->repository, workspace->folder, NULL, history, error);
}

bool history_read_brief(struct workspace *workspace, struct history *history, struct error *error) {
    return read_repository(workspace->repository, workspace->folder, workspace, history, error);
}

bool history_read_foreign(const char *path, struct history *history, struct error *error) {
    git_repository *repository = repository_open_foreign(path, error);
    if (!repository || !read_repository(repository, path, NULL, history, error)) {
        git_repository_free(repository);
        return false;
    }
    history->owns_repository = true;
    return true;
}

void history_free(struct history *history) {
    ARRAY_EACH(tally, history->tallies)
        free(tally->exercise);
    ARRAY_FREE(history->tallies);
    ARRAY_FREE(history->events);
    if (history->owns_repository)
        git_repository_free(history->repository);
    *history = (struct history){0};
}

const struct tally *history_tally(const struct history *history, const char *exercise) {
    static const struct tally untouched;
    ARRAY_EACH(tally, history->tallies)
        if (strcmp(tally->exercise, exercise) == 0)
            return tally;
    return &untouched;
}

const struct event *history_find(const struct history *history, const char *exercise,
                                 const char *key) {
    if (strcmp(key, "last") == 0)
        return history_tally(history, exercise)->last_attempt;
    char *end;
    long number = strtol(key, &end, 10);
    ARRAY_EACH(event, history->events) {
        bool named = *end ? strcmp(event->id, key) == 0
                          : event->kind == EVENT_ATTEMPT && event->number == number;
        if (named && strcmp(event->exercise, exercise) == 0 && event->kind != EVENT_HINT &&
            event->kind != EVENT_SOLUTION)
            return event;
    }
    return NULL;
}
