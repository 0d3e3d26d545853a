/* The terminal, through ncurses. No other file calls ncurses. */
#ifndef TUTOR_UI_TERMINAL_H
#define TUTOR_UI_TERMINAL_H

#include "grader/base/error.h"
#include "tutor/sheet/sheet.h"
#include "tutor/ui/keys.h"

#include <sys/types.h>

struct press {
    int key;
    int row, column; /* of the mouse */
};

/* From here to terminal_stop(), the terminal is put back however the process ends, short of
 * SIGKILL. */
bool terminal_start(struct error *error);
void terminal_stop(void);
/* Lends the terminal to another program, and takes it back. */
void terminal_lend(void);
void terminal_reclaim(void);
/* As fork(). The child is out of the terminal's reach, so that Ctrl-C in an editor leaves it alone.
 * Signals ask it to cancel, and it gets `when_orphaned` if we end first. */
pid_t terminal_fork(int when_orphaned);

/* Waits that long at most for a key, a signal, or input on `fd` (-1 for none). */
void terminal_wait(int fd, int milliseconds);
/* PRESS_NONE if no key is waiting. */
struct press terminal_read(void);
/* Whether Ctrl-C came since the last call. */
bool terminal_interrupted(void);
/* The signal that asks us to end, or 0. A lost terminal counts as SIGHUP. */
int terminal_ending(void);

int terminal_rows(void);
int terminal_columns(void);
/* With `afresh`, nothing that is on the screen is trusted. */
void terminal_clear(bool afresh);
/* Draws as much of the line as fits in `width`. */
void terminal_draw(int row, int column, int width, const struct line *line);
/* Shows what was drawn, with the cursor there; or with none if `row` is -1. */
void terminal_show(int row, int column);

#endif
