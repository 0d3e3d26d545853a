/* A result in words, as styled lines that a stream or a window can show. */
#ifndef GRADER_VERDICT_REPORT_H
#define GRADER_VERDICT_REPORT_H

#include "grader/source/snapshot.h"
#include "grader/verdict/result.h"

enum report_style {
    REPORT_PLAIN,
    REPORT_PASS,    /* the verdict "pass", a rule that was kept */
    REPORT_ERROR,   /* an error's heading, the part of a strip that is out of range */
    REPORT_WARNING, /* a warning's heading, "could not tell" */
    REPORT_PLACE,   /* file:line */
    REPORT_SOURCE,  /* a line of the learner's code, or of its output */
    REPORT_QUIET,   /* line numbers, legends, notes */
    REPORT_GRAPH,   /* the part of a strip that is in range, a bar */
    REPORT_ADVICE,
};

/* Printable UTF-8 without tabs or newlines. */
struct report_span {
    enum report_style style;
    char *text;
};

struct report_line {
    ARRAY(struct report_span) spans;
    int finding; /* the index of the finding that it belongs to, or -1 */
};

struct report {
    ARRAY(struct report_line) lines;
};

struct report_options {
    int width;            /* prose is wrapped to it and strips fit in it; 0 stands for 80 */
    bool ascii;           /* nothing but ASCII */
    bool findings_only;   /* no verdict and no program output, as for `run` */
    bool marks_findings;  /* on a sheet, each finding's heading is an item */
    bool compiler_output; /* add what the compiler printed */
    /* Where source lines come from. With NULL they are read from the files that findings name. */
    const struct snapshot *sources;
};

struct report report_make(const struct result *result, const struct report_options *options);
void report_free(struct report *report);

#endif
