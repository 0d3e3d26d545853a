/* Every flag of every command. Code names a flag by its id, so that a typo does not compile. */
#ifndef TUTOR_CLI_FLAG_H
#define TUTOR_CLI_FLAG_H

/* X(ID, spelling) makes FLAG_ID. To take a flag, a command lists it in its own table. */
#define FLAGS(X)                    \
    X(ACCOUNT, "--account")         \
    X(AGAINST, "--against")         \
    X(ALIASES, "--aliases")         \
    X(ANONYMOUS, "--anonymous")     \
    X(ARCH, "--arch")               \
    X(ARRAY_SIZE, "--array-size")   \
    X(ASSIGNMENT, "--assignment")   \
    X(BLOCK, "--block")             \
    X(BUDGET, "--budget")           \
    X(BUNDLE, "--bundle")           \
    X(CHAPTERS, "--chapters")       \
    X(COLUMN, "--column")           \
    X(COLUMNS, "--columns")         \
    X(COMPARE, "--compare")         \
    X(CONSTRAINT, "--constraint")   \
    X(COURSE, "--course")           \
    X(CPUS, "--cpus")               \
    X(CSV, "--csv")                 \
    X(DEVICES, "--devices")         \
    X(DONE, "--done")               \
    X(DUE, "--due")                 \
    X(ELEMENT, "--element")         \
    X(EXERCISES, "--exercises")     \
    X(EXTENSION, "--extension")     \
    X(FETCH, "--fetch")             \
    X(FILE, "--file")               \
    X(FORGET, "--forget")           \
    X(FORMAT, "--format")           \
    X(FROM, "--from")               \
    X(GPUS, "--gpus")               \
    X(GRES, "--gres")               \
    X(HELP, "--help")               \
    X(HTML, "--html")               \
    X(INPUT, "--input")             \
    X(JOBS, "-j")                   \
    X(JOB_ON, "--job-on")           \
    X(JSON, "--json")               \
    X(KEEP_FILLED, "--keep-filled") \
    X(LAUNCH, "--launch")           \
    X(MAP, "--map")                 \
    X(MAX_WAIT, "--max-wait")       \
    X(MEM, "--mem")                 \
    X(NAME, "--name")               \
    X(NO_SANDBOX, "--no-sandbox")   \
    X(ON, "--on")                   \
    X(ONLY, "--only")               \
    X(OUT, "--out")                 \
    X(OVERRIDE, "--override")       \
    X(PARTITION, "--partition")     \
    X(PASS_MARK, "--pass-mark")     \
    X(PATH, "--path")               \
    X(PICTURE, "--picture")         \
    X(POINTS, "--points")           \
    X(PROFILE, "--profile")         \
    X(QOS, "--qos")                 \
    X(REPORT, "--report")           \
    X(RESERVATION, "--reservation") \
    X(ROSTER, "--roster")           \
    X(SEED, "--seed")               \
    X(SKIP_SIM, "--skip-sim")       \
    X(SOLUTION, "--solution")       \
    X(STEP, "--step")               \
    X(STEPS, "--steps")             \
    X(STUCK, "--stuck")             \
    X(STUDENT, "--student")         \
    X(SUBMITTED, "--submitted")     \
    X(TEMPLATE, "--template")       \
    X(TEXT, "--text")               \
    X(THREAD, "--thread")           \
    X(THREADS, "--threads")         \
    X(TIME, "--time")               \
    X(TIMELINE, "--timeline")       \
    X(TOKEN_HOST, "--token-host")   \
    X(TOLERANCE, "--tolerance")     \
    X(VERBOSE, "--verbose")         \
    X(VERSION, "--version")         \
    X(WATCH, "--watch")             \
    X(WORKSPACE, "-C")              \
    X(ZERO_MISSING, "--zero-missing")

enum flag_id {
    FLAG_NONE,
#define X(id, spelling) FLAG_##id,
    FLAGS(X)
#undef X
};

/* A flag as one command takes it. A list of them ends with a zeroed one. */
struct flag {
    enum flag_id id;
    const char *value; /* its value's name in the help; NULL if it takes none */
    const char *help;
};

/* As it is typed: "--file", "-j". */
const char *flag_name(enum flag_id id);

#endif
