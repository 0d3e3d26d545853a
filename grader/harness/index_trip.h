/* The first failed index check in a file's kernels, as index_checks.h leaves it for the monitor. */
#ifndef GRADER_HARNESS_INDEX_TRIP_H
#define GRADER_HARNESS_INDEX_TRIP_H

enum { HIPTUTOR_TRIP_NONE, HIPTUTOR_TRIP_INDEX, HIPTUTOR_TRIP_OVERFLOW };

struct hiptutor_trip {
    unsigned kind, line;
    long long index;
    unsigned block[3], thread[3];
    char file[256];
};

#endif
