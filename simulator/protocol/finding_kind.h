/* The kinds of finding: one table for the simulator and the grader. */
#ifndef SIMULATOR_PROTOCOL_FINDING_KIND_H
#define SIMULATOR_PROTOCOL_FINDING_KIND_H

#include <stdbool.h>

enum severity { SEVERITY_ERROR, SEVERITY_WARNING };

/* X(constant, name, title, usual severity). Causes stand before their usual effects, and findings
 * are shown in this order. */
#define FINDING_KINDS(X)                                                                     \
    X(COMPILE_ERROR, "compile-error", "compile error", ERROR)                                \
    X(INVALID_LAUNCH, "invalid-launch", "invalid launch", ERROR)                             \
    X(WRONG_COPY_DIRECTION, "wrong-copy-direction", "wrong copy direction", ERROR)           \
    X(HOST_POINTER_ON_DEVICE, "host-pointer-on-device", "host pointer on the device", ERROR) \
    X(DEVICE_POINTER_ON_HOST, "device-pointer-on-host", "device pointer on the host", ERROR) \
    X(WRONG_DEVICE, "wrong-device", "wrong device", ERROR)                                   \
    X(USE_AFTER_FREE, "use-after-free", "use after free", ERROR)                             \
    X(SHARED_OVERLAP, "shared-overlap", "overlapping shared arrays", WARNING)                \
    X(BAD_ARITHMETIC, "bad-arithmetic", "bad arithmetic", ERROR)                             \
    X(INDEX_OVERFLOW, "index-overflow", "index overflow", ERROR)                             \
    X(OUT_OF_BOUNDS, "out-of-bounds", "out of bounds", ERROR)                                \
    X(INVALID_FREE, "invalid-free", "invalid free", ERROR)                                   \
    X(DIVERGENT_BARRIER, "divergent-barrier", "divergent barrier", ERROR)                    \
    X(MISSING_SYNC, "missing-sync", "missing wait", ERROR)                                   \
    X(RACE, "race", "race", ERROR)                                                           \
    X(INACTIVE_LANE, "inactive-lane", "shuffle from an idle lane", ERROR)                    \
    X(UNINITIALIZED, "uninitialized", "uninitialised value", ERROR)                          \
    X(ASSERTION, "assertion", "failed assertion", ERROR)                                     \
    X(HANG, "hang", "no end", ERROR)                                                         \
    X(LIMIT, "limit", "over a limit", ERROR)                                                 \
    X(CRASH, "crash", "crash", ERROR)                                                        \
    X(UNSUPPORTED, "unsupported", "not supported by the simulator", ERROR)                   \
    X(UNWRITTEN_OUTPUT, "unwritten-output", "unwritten output", WARNING)                     \
    X(FILL_VALUE, "fill-value", "fill value is not a byte", WARNING)                         \
    X(NOT_ON_GPU, "not-on-gpu", "not computed on the GPU", ERROR)                            \
    X(WRONG_RESULT, "wrong-result", "wrong result", ERROR)                                   \
    X(RULE, "rule", "broken rule", ERROR)                                                    \
    X(WAVE_SIZE, "wave-size", "assumes 32 lanes", WARNING)                                   \
    X(NOT_A_NUMBER, "not-a-number", "NaN or infinity", WARNING)                              \
    X(UNCHECKED_ERROR, "unchecked-error", "unchecked error", WARNING)                        \
    X(RESTRICT_ALIAS, "restrict-alias", "aliased __restrict__ pointer", WARNING)             \
    X(MISALIGNED, "misaligned", "misaligned access", WARNING)                                \
    X(WAVE_SYNCHRONOUS, "wave-synchronous", "relies on lock-step", WARNING)                  \
    X(TIMING_WITHOUT_SYNC, "timing-without-sync", "timing without a wait", WARNING)          \
    X(LEAK, "leak", "leak", WARNING)

enum finding_kind {
#define X(constant, name, title, severity) FINDING_##constant,
    FINDING_KINDS(X)
#undef X
        FINDING_KIND_COUNT
};

/* As in JSON: "out-of-bounds". */
const char *finding_kind_name(enum finding_kind kind);
/* As in a heading: "out of bounds". */
const char *finding_kind_title(enum finding_kind kind);
enum severity finding_kind_severity(enum finding_kind kind);
bool finding_kind_parse(const char *name, enum finding_kind *kind);
const char *severity_name(enum severity severity);

#endif
