/* Bounds a Lua state's memory with its allocator, and its time with a timer on the thread's CPU. */
#include "grader/course/lua/interpreter.h"

#include <lauxlib.h>
#include <locale.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "grader/base/memory.h"
#include "grader/base/text.h"

enum { MEMORY_LIMIT_MB = 512, GRACE_NANOSECONDS = 250 * 1000 * 1000 };
#define TIMER_SIGNAL (SIGRTMIN + 2)

/* Blocks are chained so that a state can be freed without running any more of it. */
struct block {
    struct block *previous, *next;
};

struct interpreter {
    lua_State *lua;
    struct block blocks;
    size_t bytes;
    int line, line_out_of_memory;
    volatile sig_atomic_t allocating, overdue;
    sigjmp_buf escape;
};

static _Thread_local struct interpreter *volatile running;

int interpreter_script_line(lua_State *lua) {
    enum { DEEPEST = 64 };
    lua_Debug frame;
    for (int level = 0; level < DEEPEST && lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "Sl", &frame) && strcmp(frame.source, "=" INTERPRETER_CHUNK) == 0)
            return frame.currentline;
    return 0;
}

static void *resize_block(struct interpreter *interpreter, struct block *block, size_t size) {
    if (block) {
        block->previous->next = block->next;
        block->next->previous = block->previous;
    }
    if (size == 0) {
        free(block);
        return NULL;
    }
    struct block *resized =
        block ? realloc(block, sizeof *block + size) : memory_try_dense(sizeof *block + size);
    struct block *kept = resized ? resized : block;
    if (kept) {
        *kept = (struct block){&interpreter->blocks, interpreter->blocks.next};
        kept->previous->next = kept->next->previous = kept;
    }
    return resized ? resized + 1 : NULL;
}

static void *allocate(void *context, void *bytes, size_t old_size, size_t size) {
    struct interpreter *interpreter = context;
    size_t others = interpreter->bytes - (bytes ? old_size : 0);
    if (size > ((size_t)MEMORY_LIMIT_MB << 20) - others) {
        /* Lua calls no message handler for this error. A block that already exists may be the
         * stack, which cannot be read while it moves, and the stack is never this large. */
        if (interpreter->lua && (!bytes || size > (size_t)LUAI_MAXSTACK * 32))
            interpreter->line_out_of_memory = interpreter_script_line(interpreter->lua);
        return NULL;
    }
    interpreter->allocating = true;
    void *resized = resize_block(interpreter, bytes ? (struct block *)bytes - 1 : NULL, size);
    interpreter->allocating = false;
    if (resized || size == 0)
        interpreter->bytes = others + size;
    return resized;
}

struct interpreter *interpreter_new(void) {
    struct interpreter *interpreter = NEW(struct interpreter);
    interpreter->blocks = (struct block){&interpreter->blocks, &interpreter->blocks};
    interpreter->lua = lua_newstate(allocate, interpreter);
    return interpreter;
}

void interpreter_free(struct interpreter *interpreter) {
    if (!interpreter)
        return;
    for (struct block *block = interpreter->blocks.next, *next; block != &interpreter->blocks;
         block = next) {
        next = block->next;
        free(block);
    }
    free(interpreter);
}

/* It stays set, so a script that catches the error gets another at its next instruction. */
static void stop_script(lua_State *lua, lua_Debug *frame) {
    (void)frame;
    luaL_error(lua, "out of time");
}

/* The first tick asks Lua to stop. A second means that it is stuck inside a C function, such as a
 * pattern match, where no hook runs. */
static void on_timer(int signal_number) {
    (void)signal_number;
    struct interpreter *interpreter = running;
    if (!interpreter)
        return;
    if (interpreter->overdue && !interpreter->allocating)
        siglongjmp(interpreter->escape, 1);
    interpreter->overdue = true;
    lua_sethook(interpreter->lua, stop_script, LUA_MASKCOUNT, 1);
}

static bool start_timer(timer_t *timer, int seconds) {
    struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIMER_SIGNAL};
    struct itimerspec times = {.it_value.tv_sec = seconds,
                               .it_interval.tv_nsec = GRACE_NANOSECONDS};
    event._sigev_un._tid = gettid(); /* glibc has no public name for it before 2.41 */
    return sigaction(TIMER_SIGNAL, &action, NULL) == 0 &&
           timer_create(CLOCK_THREAD_CPUTIME_ID, &event, timer) == 0 &&
           timer_settime(*timer, 0, &times, NULL) == 0;
}

static int note_line(lua_State *lua) {
    if (running)
        running->line = interpreter_script_line(lua);
    return 1;
}

void interpreter_finish(void) {
    running = NULL;
}

/* Skips Lua's own "chunk:line: ", and keeps the line if it is the script's. */
static const char *without_position(const char *message, int *line) {
    size_t name = strspn(message, "abcdefghijklmnopqrstuvwxyz/");
    if (name == 0 || message[name] != ':')
        return message;
    char *end;
    long number = strtol(message + name + 1, &end, 10);
    if (number <= 0 || !text_starts_with(end, ": "))
        return message;
    if (text_starts_with(message, INTERPRETER_CHUNK ":"))
        *line = (int)number;
    return end + 2;
}

static bool report(struct interpreter *interpreter, int status, const char *path, int seconds,
                   struct error *error) {
    int line = interpreter->line;
    char *cause;
    if (interpreter->overdue) {
        cause = text_format("the script ran for over %d s; look for a loop with no end", seconds);
    } else if (status == LUA_ERRMEM) {
        line = interpreter->line_out_of_memory;
        cause = text_format("the script needs over %d MB of memory", MEMORY_LIMIT_MB);
    } else if (lua_type(interpreter->lua, -1) == LUA_TSTRING) {
        const char *message = without_position(lua_tostring(interpreter->lua, -1), &line);
        cause = text_printable(message, strnlen(message, sizeof error->message / 2));
    } else {
        cause = text_copy("the script raised an error that is not a string");
    }
    error_refuse(error, "%s:%d: %s", path, line > 0 ? line : 1, cause);
    free(cause);
    return false;
}

static int call_protected(struct interpreter *interpreter, lua_CFunction body, void *context) {
    lua_State *lua = interpreter->lua;
    if (sigsetjmp(interpreter->escape, 0)) {
        running = NULL;
        interpreter->line = interpreter_script_line(lua);
        return LUA_ERRRUN;
    }
    lua_pushcfunction(lua, note_line);
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, context);
    running = interpreter;
    int status = lua_pcall(lua, 1, 0, -3);
    running = NULL;
    if (status == LUA_OK)
        lua_pop(lua, 1);
    return status;
}

bool interpreter_run(struct interpreter *interpreter, lua_CFunction body, void *context,
                     const char *path, int seconds, struct error *error) {
    timer_t timer;
    if (!interpreter->lua || !start_timer(&timer, seconds))
        return error_trouble(error, "cannot start Lua for %s: %m", path);
    sigset_t ours, mask;
    sigemptyset(&ours);
    sigaddset(&ours, TIMER_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &ours, &mask);
    /* Scripts format and compare text the same way whatever the user's language. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), locale = uselocale(plain);

    int status = call_protected(interpreter, body, context);

    uselocale(locale);
    freelocale(plain);
    timer_delete(timer);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return (status == LUA_OK && !interpreter->overdue) ||
           report(interpreter, status, path, seconds, error);
}
