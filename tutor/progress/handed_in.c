/* The files that a student's repository hands in. */
#include "tutor/progress/handed_in.h"

#include "grader/base/file.h"
#include "tutor/progress/blob.h"

#include <ftw.h>
#include <string.h>

enum { LARGEST_BLOB = 1 << 20, DEEPEST = 16, MOST_ENTRIES = 20000 };

bool handed_in_is_bare(const char *folder) {
    char *head = text_format("%s/HEAD", folder), *objects = text_format("%s/objects", folder);
    bool bare = file_exists(head) && file_is_folder(objects);
    free(head);
    free(objects);
    return bare;
}

/* A link or a commondir would lend it another student's commits, and a pipe would never end. */
static int is_odd(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)type;
    if (strstr(path, "/hooks/") && place->level == 2)
        return 0;
    return (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode)) ||
           (place->level == 1 && strcmp(path + place->base, "commondir") == 0);
}

static git_commit *commit_at(git_repository *repository, const char *ref) {
    git_oid id;
    git_commit *commit = NULL;
    if (git_reference_name_to_id(&id, repository, ref) == 0)
        git_commit_lookup(&commit, repository, &id);
    return commit;
}

/* A bare repository's HEAD often names master, where a workspace pushes main. */
static git_commit *find_tip(git_repository *repository, bool *has_refs) {
    git_commit *tip = commit_at(repository, "HEAD");
    git_strarray refs = {0};
    *has_refs = tip || git_reference_list(&refs, repository) != 0 || refs.count > 0;
    for (size_t i = 0; i < refs.count; i++) {
        git_commit *other = text_starts_with(refs.strings[i], "refs/heads/")
                                ? commit_at(repository, refs.strings[i])
                                : NULL;
        bool newer = other && (!tip || git_commit_time(other) > git_commit_time(tip));
        git_commit_free(newer ? tip : other);
        tip = newer ? other : tip;
    }
    git_strarray_dispose(&refs);
    return tip;
}

/* Takes `tip` over. NULL if every commit is late. */
static git_commit *last_on_time(git_commit *tip, time_t due) {
    git_repository *repository = git_commit_owner(tip);
    if (!due || git_commit_time(tip) <= due)
        return tip;
    git_revwalk *walk = NULL;
    git_commit *found = NULL;
    bool walking = git_revwalk_new(&walk, repository) == 0 &&
                   git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME) == 0 &&
                   git_revwalk_push(walk, git_commit_id(tip)) == 0;
    for (git_oid id; walking && !found && git_revwalk_next(&id, walk) == 0;)
        if (git_commit_lookup(&found, repository, &id) == 0 && git_commit_time(found) > due) {
            git_commit_free(found);
            found = NULL;
        }
    git_revwalk_free(walk);
    git_commit_free(tip);
    return found;
}

struct taking {
    git_repository *repository;
    git_odb *objects;
    bool (*take)(void *context, const char *name, const struct text *contents, const char *refusal);
    void *context;
    size_t entries;
    struct error *error;
};

static bool take_file(struct taking *taking, const git_tree_entry *entry, const char *name) {
    struct text contents = {0};
    struct error ignored;
    size_t size = 0;
    git_object_t type;
    const char *refusal = NULL;
    if (git_tree_entry_filemode(entry) == GIT_FILEMODE_LINK)
        refusal = "it is a link";
    else if (git_tree_entry_type(entry) != GIT_OBJECT_BLOB)
        refusal = "it is a submodule, or is damaged or too deep";
    else if (git_odb_read_header(&size, &type, taking->objects, git_tree_entry_id(entry)) == 0 &&
             size > LARGEST_BLOB)
        refusal = "it is larger than 1 MiB";
    else if (!blob_read(taking->repository, entry, &contents, &ignored))
        refusal = "it is damaged";
    bool done = taking->take(taking->context, name, &contents, refusal);
    text_free(&contents);
    return done;
}

static bool take_tree(struct taking *taking, const git_tree *tree, const char *prefix, int depth) {
    bool done = true;
    for (size_t i = 0; done && i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        const char *own = git_tree_entry_name(entry);
        if (++taking->entries > MOST_ENTRIES)
            return error_refuse(taking->error, "it holds too many files");
        if (*own == '.' && !text_starts_with(own, ".."))
            continue;
        git_tree *inner = NULL;
        if (git_tree_entry_type(entry) == GIT_OBJECT_TREE && depth < DEEPEST)
            git_tree_lookup(&inner, taking->repository, git_tree_entry_id(entry));
        char *name = text_format("%s%s%s", prefix, own, inner ? "/" : "");
        done = inner ? take_tree(taking, inner, name, depth + 1) : take_file(taking, entry, name);
        free(name);
        git_tree_free(inner);
    }
    return done;
}

bool handed_in_files(const char *repository, time_t due,
                     bool (*take)(void *context, const char *name, const struct text *contents,
                                  const char *refusal),
                     void *context, struct error *error) {
    enum { OPEN_FOLDERS = 16 };
    if (nftw(repository, is_odd, OPEN_FOLDERS, FTW_PHYS) > 0)
        return error_refuse(error, "the repository holds a link or a special file");
    struct taking taking = {.take = take, .context = context, .error = error};
    if (!(taking.repository = repository_open_foreign(repository, error)))
        return error_refuse(error, "the repository cannot be read");
    bool has_refs;
    git_commit *tip = find_tip(taking.repository, &has_refs);
    bool damaged = !tip && has_refs;
    git_commit *commit = tip ? last_on_time(tip, due) : NULL;
    git_tree *tree = NULL;
    damaged |= commit && (git_commit_tree(&tree, commit) != 0 ||
                          git_repository_odb(&taking.objects, taking.repository) != 0);
    bool done = damaged ? error_refuse(error, "the repository is damaged")
                        : !tree || take_tree(&taking, tree, "", 0);
    git_odb_free(taking.objects);
    git_tree_free(tree);
    git_commit_free(commit);
    git_repository_free(taking.repository);
    return done;
}
