/* We see when a program reads a clock, but not which readings it subtracts. A reading that comes
 * too early is therefore only a suspect, and what the program does next may clear it:
 *
 *   start launch EARLY synchronize stop    it times the launch's overhead, and then the whole
 *   start launch EARLY launch EARLY        one line reads it again: a time limit, or progress
 *   start stop launch EARLY work stop      the early reading starts another timing
 *   start launch EARLY query               it works on, and knows that the kernel does too
 *
 * Otherwise the later readings are counted. If they do not pair up, one of them belongs to the
 * suspect's start, and times the kernel after all. */
#include "simulator/runtime/stopwatch.h"

#include "simulator/runtime/call.h"
#include "simulator/runtime/finding.h"

#include <pthread.h>
#include <string.h>

struct launch_note {
    const struct host_site *site; /* NULL if there has been none */
    const struct kernel *kernel;
    size_t stream_index;
    uint64_t serial;
};

/* What one thread has done, as its readings see it. */
static _Thread_local struct {
    const struct host_site *last_reading;
    uint64_t readings, idle_readings; /* all, and those since its last HIP call */
    struct launch_note launch;        /* the last, if it came after the last reading */
    bool copied;                      /* since the last reading */
    bool timed_a_copy;                /* between the last two readings */
} mine;

enum suspect_state {
    IN_FLIGHT,
    SYNCHRONIZED, /* by a call that does nothing else */
    MOVED_ON,     /* a copy or a free did the waiting, or a copy has followed it */
};

static struct suspect {
    const struct host_site *reading, *start; /* NULL if there is none */
    struct launch_note launch;
    pthread_t thread;
    enum suspect_state state;
    uint64_t later_readings;
    bool may_be_a_start; /* the readings before it pair up */
    bool follows_a_copy; /* its start also ended the timing of a copy */
    bool is_certain;     /* the next phase, a copy, is timed in the same way and did the waiting */
} suspect;

/* Read without the lock. */
static _Thread_local bool may_have_suspect;

static bool is_in_flight(const struct launch_note *launch) {
    return launch->site && launch->serial > clock_at(clock_of_host(), launch->stream_index);
}

static bool is_my_suspect(void) {
    return suspect.reading && pthread_equal(suspect.thread, pthread_self());
}

void stopwatch_report(void) {
    struct suspect last = suspect;
    suspect.reading = NULL;
    if (!last.reading || (last.later_readings % 2 && !last.is_certain))
        return;
    /* Many programs read the clock in a helper, whose line would say nothing. */
    last.reading = host_site_beside(last.reading, last.launch.site);
    last.start = host_site_beside(last.start, last.launch.site);
    if (!finding_is_new(FINDING_TIMING_WITHOUT_SYNC, last.reading))
        return;
    const char *library = finding_library_call(last.launch.site);
    const char *name = library ? library : kernel_name(last.launch.kernel);
    struct finding_record *finding = report_finding(
        FINDING_TIMING_WITHOUT_SYNC, host_site_place(last.reading),
        "The host reads its clock while %s, launched%s, may still be running. So the time since "
        "the reading%s covers the launch, but not the kernel's work.",
        name, finding_line(last.launch.site).text, finding_line(last.start).text);
    finding->kernel = name;
    finding_relate(finding, last.start, "the clock was read before here");
    finding_relate(finding, last.launch.site, "launched here");
    finding_send(finding, "A launch only queues the kernel, and returns at once. At what point is "
                          "the kernel certain to be over?");
}

static void follow_suspect(const struct host_site *reading) {
    bool ends_own_timing = suspect.may_be_a_start && !suspect.later_readings;
    if (suspect.state == SYNCHRONIZED ||
        (suspect.state == IN_FLIGHT && (reading == mine.last_reading || ends_own_timing)))
        suspect.reading = NULL;
    suspect.later_readings++;
}

/* The C++ library's headers read the clock too, for waits with a time limit. */
static bool is_early(const struct host_site *reading) {
    return is_in_flight(&mine.launch) && mine.last_reading && reading != mine.last_reading &&
           host_site_is_direct(reading) && host_site_is_direct(mine.last_reading);
}

static void consider(const struct host_site *reading) {
    if (is_my_suspect())
        follow_suspect(reading);
    if (is_early(reading) && !(is_my_suspect() && suspect.state == IN_FLIGHT)) {
        stopwatch_report();
        suspect = (struct suspect){.reading = reading,
                                   .start = mine.last_reading,
                                   .launch = mine.launch,
                                   .thread = pthread_self(),
                                   .may_be_a_start = mine.readings % 2 == 0,
                                   .follows_a_copy = mine.timed_a_copy};
    }
    may_have_suspect = is_my_suspect();
}

void stopwatch_note_reading(void) {
    /* Walking the stack would slow a loop that does little but read the clock. */
    enum { MOST_IDLE_READINGS = 64 };
    if (!the_options()->checks || call_is_under_way() || host_site_is_capturing())
        return;
    const struct host_site *reading =
        mine.idle_readings++ < MOST_IDLE_READINGS ? host_site_capture() : mine.last_reading;
    if (mine.launch.site || may_have_suspect) {
        call_lock();
        consider(reading);
        call_unlock();
    }
    mine.last_reading = reading;
    mine.readings++;
    mine.launch.site = NULL;
    mine.timed_a_copy = mine.copied;
    mine.copied = false;
}

void stopwatch_note_launch(const struct operation *operation) {
    /* The host may wait for such a kernel by watching memory, which we do not see. */
    mine.launch = (struct launch_note){operation->signals ? NULL : operation->work.site,
                                       operation->work.launch.function->kernel,
                                       operation->stream_index, operation->serial};
    if (is_my_suspect() && suspect.state == IN_FLIGHT && suspect.may_be_a_start &&
        !suspect.later_readings)
        suspect.reading = NULL;
}

void stopwatch_note_call(const char *name) {
    mine.idle_readings = 0;
    if (!mine.last_reading && !suspect.reading)
        return;
    bool copies = strstr(name, "Memcpy");
    mine.copied |= copies;
    if (!suspect.reading)
        return;
    bool was_in_flight = suspect.state == IN_FLIGHT;
    if ((was_in_flight && strstr(name, "Query")) ||
        (suspect.state != MOVED_ON && strstr(name, "ElapsedTime"))) {
        suspect.reading = NULL;
    } else if (!is_in_flight(&suspect.launch) && (was_in_flight || copies)) {
        suspect.is_certain |=
            was_in_flight && copies && suspect.follows_a_copy && !suspect.later_readings;
        suspect.state = strstr(name, "Synchronize") ? SYNCHRONIZED : MOVED_ON;
    }
}
