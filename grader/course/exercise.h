/* An exercise as its lesson declares it, its source files, and the tools that it needs. */
#ifndef GRADER_COURSE_EXERCISE_H
#define GRADER_COURSE_EXERCISE_H

#include "grader/course/signature.h"
#include "grader/source/snapshot.h"
#include "simulator/protocol/finding_kind.h"

struct lab;
struct lesson;
struct project;

typedef ARRAY(char *) string_list;

/* A set of finding kinds: bit `1 << kind` for each. */
typedef uint64_t finding_set;

static inline bool finding_set_has(finding_set set, enum finding_kind kind) {
    return (set >> kind & 1) != 0;
}

/* One exact replacement in a file of the solution. */
struct edit {
    char *file; /* in a project; else NULL */
    char *from, *to;
};

/* The template, the solution or another answer. answer_read() gives its text. */
struct answer {
    char *name;
    char *path; /* a file, or a project's folder; NULL when it is the solution with `edits` */
    ARRAY(struct edit) edits;
    bool from_template; /* the edits apply to the template instead */
    bool right;
    /* For a wrong one: an error finding must be of one of these kinds. Empty means any. */
    finding_set fails_with;
    char *ask; /* Markdown, for a learner whose output is the same as this one's; or NULL */
};

/* A program, or a header with its library. */
struct need {
    char *program, *header, *library; /* each may be NULL */
    char *install;                    /* what to install, as in "the package gfortran" */
    char *stand_in;                   /* a folder of headers to use in its absence, or NULL */
    char *examines; /* a flag with which the program, if it is there, comments on an answer */
};

struct case_plan {
    bool large;  /* runs on the plain build, and rules apply to it; else on the strict build */
    bool hidden; /* its values are not to be shown, and it is left out of an exported course */
    /* Unless 0: the simulated device claims these, as another GPU would, and runs no kernel. */
    int compute_units, warp_size;
    size_t run; /* which of a lab's */
};

/* Makes a case easier to read than its author did. None when zeroed. */
struct case_limits {
    int64_t extent; /* that no number in its size exceeds */
    bool readable;  /* its random numbers are few and round */
};

struct rule {
    char *statement; /* a sentence for the learner */
    bool budget;     /* it measures a figure, and `statement` names the figure */
    char *bound;     /* as "at most 2"; "" unless it is a budget with one limit for all cases */
    double solution; /* of a time budget: the solution's microseconds, as the author states them */
};

struct exercise {
    const struct lesson *lesson;
    size_t part; /* its index among the parts of the lesson */
    char *id, *title;
    char *task;        /* Markdown; may be "" */
    char *explanation; /* Markdown, for after a pass or beside the solution; may be "" */
    string_list hints; /* Markdown, mildest first */
    bool graded;       /* false for a worked example, whose template is its solution */

    /* In a workspace: "exercises/ID.cpp", or for a project the file to open first, such as
     * "exercises/ID/Makefile". */
    char *file;
    struct project *project; /* NULL unless it is a folder of files, at exercises/ID/ */
    struct lab *lab;         /* NULL unless it is one whole program; it then has no `entry` */
    struct answer template, solution;
    char *expected; /* the folder that holds the solution's results in an exported course */
    ARRAY(struct answer) answers; /* the other right ones, then the known-wrong ones */

    struct signature entry;
    /* The small cases in the author's order, then the large. There is at least one large case. */
    ARRAY(struct case_plan) cases;
    ARRAY(struct rule) rules;
    finding_set raised; /* warnings that are errors here */
    bool on_gpu;        /* kernels must compute the outputs */
    bool parallel;      /* one thread, or a few, must not do all the work */
    bool amd_only;
    bool credits_over_budget; /* an assignment gives points for a right result that misses a budget
                               */
    bool timed; /* it is about speed: large cases get an estimate, and a pass a comparison */
    ARRAY(double) speed_levels; /* microseconds on the largest case, falling */
    unsigned devices;           /* the MI210s that the answer sees */
    ARRAY(struct need) needs;
    char *headers; /* NULL, or a folder that is searched before the system's */

    /* The answer must pass when built with -D`variant_macro`=VALUE for each of `variants`. */
    char *variant_macro; /* NULL when there are none */
    string_list variants;
    bool compare_times; /* show the time of each variant on the last case */
};

/* Reads all the files of that answer into an empty snapshot: "ID.cpp", or those of a project's
 * folder, with the one to open first. On failure it stays empty. */
bool answer_read(const struct exercise *exercise, const struct answer *answer,
                 struct snapshot *files, struct error *error);

/* Whether the check calls the answer's entry function, and not a main of its own. */
static inline bool exercise_is_function(const struct exercise *exercise) {
    return !exercise->project && !exercise->lab;
}

static inline bool exercise_needs_library(const struct exercise *exercise) {
    ARRAY_EACH(need, exercise->needs)
        if (need->header || need->library)
            return true;
    return false;
}

/* How this machine meets an exercise's needs. */
struct provision {
    char *missing; /* NULL, or a sentence that says what to install: it is unavailable */
    string_list compile_flags;   /* -I... */
    string_list link_flags;      /* -L..., -l... */
    string_list fortran_sources; /* stand-ins, to be compiled before the answer */
    char *note; /* NULL, or a sentence for the result: a library or its stand-in? */
};

struct provision exercise_provision(const struct exercise *exercise);
/* Adds the flags, the note or the complaint for one need. */
void need_provide(const struct need *need, struct provision *provision);
void provision_free(struct provision *provision);
void string_list_free(string_list *list);

#endif
