/* The handles that the program holds. They are numbers that are never reused, so a stale or made-up
 * one is recognised and never followed. */
#ifndef SIMULATOR_RUNTIME_HANDLE_H
#define SIMULATOR_RUNTIME_HANDLE_H

#include "simulator/runtime/hip.h"

enum handle_type {
    HANDLE_STREAM,
    HANDLE_EVENT,
    HANDLE_MODULE,
    HANDLE_FUNCTION,
    HANDLE_POOL,
    HANDLE_GRAPH,
    HANDLE_NODE,
    HANDLE_EXECUTABLE,
};

hip_handle handle_new(enum handle_type type, void *object);
/* NULL unless it is a live handle of that type. Using a destroyed one is a finding. */
void *handle_get(enum handle_type type, hip_handle handle);
/* Ends the handle and gives its object, or fails likewise. */
void *handle_take(enum handle_type type, hip_handle handle);

#endif
