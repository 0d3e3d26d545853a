/* The library works in the program's process, whose CPU time has a limit. The program could lie
 * about that work, so the device estimates it from the requests that it has served. */
#ifndef SIMULATOR_SERVER_ALLOWANCE_H
#define SIMULATOR_SERVER_ALLOWANCE_H

#include "simulator/server/state.h"

/* After each request. It tells the grader about twice a second. */
void allowance_add(struct server *server, const struct request *request,
                   const struct response *response);

#endif
