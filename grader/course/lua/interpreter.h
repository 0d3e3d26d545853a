/* A Lua state with bounded memory and CPU time, and the one protected way into it. */
#ifndef GRADER_COURSE_LUA_INTERPRETER_H
#define GRADER_COURSE_LUA_INTERPRETER_H

#include <lua.h>

#include "grader/base/error.h"

/* What Lua calls the course's script in its messages. They are rewritten to name the real file. */
#define INTERPRETER_CHUNK "script"

struct interpreter;

struct interpreter *interpreter_new(void);
void interpreter_free(struct interpreter *interpreter);

/* Calls `body` with `context` as a light userdata. An error, too much memory or more than `seconds`
 * of CPU time is refused with `path` and the line of the script; the interpreter is then only good
 * for freeing. `body` may be abandoned at any point, so until it calls interpreter_finish() it must
 * use no resources but Lua's. */
bool interpreter_run(struct interpreter *interpreter, lua_CFunction body, void *context,
                     const char *path, int seconds, struct error *error);

/* Says that no more of the script will run, and so stops the clock. */
void interpreter_finish(void);

/* The line that the script has reached, or 0 if it is not running. */
int interpreter_script_line(lua_State *lua);

#endif
