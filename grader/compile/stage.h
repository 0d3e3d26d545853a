/* A stage is the set of sources that a compiler is given, with a scratch folder for its output.
 * Sources are copied there if they are not UTF-8, or if their names are not "tame": hipcc passes
 * its arguments through a shell, which would split `my file.cpp`. The stage remembers the original
 * names, so that findings use them. */
#ifndef GRADER_COMPILE_STAGE_H
#define GRADER_COMPILE_STAGE_H

#include "grader/base/digest.h"
#include "grader/source/snapshot.h"
#include "grader/verdict/finding.h"

/* A file, or a folder with its slash, as the compiler knows it and as the learner does. */
struct alias {
    char *seen, *shown;
};

/* Empty when zeroed. */
struct stage {
    char *scratch;        /* a private folder, which stage_free() removes */
    char *outer;          /* holds that, and stays private when a sandbox's user is given it */
    char *folder;         /* where the compiler starts; NULL for where we are */
    struct words sources; /* as the compiler is given them */
    struct words objects; /* other files to link */
    struct words flags;   /* that the copies need, to find their headers */
    ARRAY(struct alias) aliases;
    /* True if the sources can include only staged files and system headers. `contents` then
     * identifies them, and their program may be cached. */
    bool closed;
    struct digest contents;
    int links;
};

bool stage_open(struct stage *stage, struct error *error);
/* Copies the snapshot. Its first file, with `ending` added, is the one source. */
bool stage_snapshot(struct stage *stage, const struct snapshot *snapshot, const char *ending,
                    struct error *error);
/* Whether the name is of something to link, and not to compile. */
bool stage_is_object(const char *path);
/* Adds a source or an object of the user's, which stays where it is if it can. */
bool stage_file(struct stage *stage, const char *path, struct error *error);
/* Whether what the text compiles to may depend on more than the files that it includes: or, unless
 * `quotes_are_staged`, on any file of the user's. */
bool stage_reaches_out(const char *text, bool quotes_are_staged);
/* The path itself if it is tame, or else that of a link to it. */
char *stage_tame(struct stage *stage, const char *path);

/* Whether the compiler's name for a file is one of the learner's, and no system header. */
bool stage_is_learners(const struct stage *stage, const char *seen);
/* The text of such a file, or "". */
char *stage_read(const struct stage *stage, const char *seen);
/* Whether one of the learner's files holds the phrase, going by its letters alone. */
bool stage_mentions(const struct stage *stage, const char *phrase);
/* The learner's name for a file. */
char *stage_show(const struct stage *stage, const char *seen);
/* Gives the finding's files their learner's names. */
void stage_rename(const struct stage *stage, struct finding *finding);
void stage_free(struct stage *stage);

#endif
