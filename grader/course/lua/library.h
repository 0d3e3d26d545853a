/* The Lua side of the lesson API (api/), which is built into the program. */
#ifndef GRADER_COURSE_LUA_LIBRARY_H
#define GRADER_COURSE_LUA_LIBRARY_H

#include <lua.h>

/* Compiles it, once for the process. Call this first, from outside any interpreter. */
void library_prepare(void);
/* Pushes the table of api/host.lua, setting the state up on first use. */
void library_push_host(lua_State *lua);

#endif
