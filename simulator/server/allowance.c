/* What the library's work costs, in round figures. */
#include "simulator/server/allowance.h"

static const double FOR_A_REQUEST = 40e-6, FOR_A_RANGE = 2e-6;
/* The host's accesses to a page with bytes in flight are stepped one at a time, up to a limit for
 * the run (runtime/guard.c). An operation may leave such a page at each end. */
static const double FOR_A_WATCHED_OPERATION = 30e-3, FOR_ALL_WATCHING = 5;
static const double BETWEEN_RECORDS = 0.5;

void allowance_add(struct server *server, const struct request *request,
                   const struct response *response) {
    struct allowance *allowance = &server->allowance;
    bool is_launch = request->kind == REQUEST_LAUNCH;
    allowance->seconds += FOR_A_REQUEST;
    if (is_launch)
        allowance->seconds += FOR_A_RANGE * (double)response->reply.launch.range_count;
    if (request->kind == REQUEST_ALLOCATE || request->kind == REQUEST_REGISTER)
        allowance->may_watch |= memory_is_host_visible(response->reply.allocation.kind);
    if ((is_launch || request->kind == REQUEST_TRANSFER) && allowance->may_watch &&
        allowance->for_watching < FOR_ALL_WATCHING) {
        allowance->for_watching += FOR_A_WATCHED_OPERATION;
        allowance->seconds += FOR_A_WATCHED_OPERATION;
    }
    if (allowance->seconds - allowance->told_seconds < BETWEEN_RECORDS)
        return;
    allowance->told_seconds = allowance->seconds;
    server_send(server,
                cpu_record_json(&(struct cpu_record){.library_seconds = allowance->seconds}));
}
