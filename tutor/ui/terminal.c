/* The terminal, through ncurses. */
#include "tutor/ui/terminal.h"

#include "grader/process/cancel.h"

#include <curses.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static const int ending_signals[] = {SIGHUP, SIGTERM, SIGQUIT, SIGINT};
static const int fatal_signals[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,  SIGABRT,
                                    SIGPIPE, SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM};

static SCREEN *screen;
static attr_t role_attributes[ROLE_COUNT];
static short role_pairs[ROLE_COUNT];
static volatile sig_atomic_t ending, interrupted, lent;
static struct sigaction curses_on_stop;

static void note_signal(int number) {
    if (number == SIGINT)
        interrupted = !lent;
    else if (number != SIGQUIT || !lent)
        ending = number;
}

static void die(int number) {
    /* NOLINTNEXTLINE(bugprone-signal-handler): the process is lost, and this is its last duty. */
    endwin();
    raise(number);
}

static void handle(const int *signals, size_t count, void (*handler)(int), int flags) {
    for (size_t i = 0; i < count; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void apply_theme(void) {
    bool colour = theme_allows_colour() && has_colors() && start_color() == OK &&
                  use_default_colors() == OK && COLOR_PAIRS > ROLE_COUNT;
    /* A direct-colour terminal reads numbers past the first 8 as RGB. */
    int colours = !colour ? 0 : COLORS > THEME_MANY_COLOURS ? THEME_FEW_COLOURS : COLORS;
    for (int role = 0; role < ROLE_COUNT; role++) {
        struct look look = theme_look((enum role)role, colours);
        if (colour && role != ROLE_TEXT)
            init_pair(role_pairs[role] = (short)role, (short)look.foreground,
                      (short)look.background);
        role_attributes[role] = (look.emphasis & LOOK_BOLD ? A_BOLD : 0) |
                                (look.emphasis & LOOK_UNDERLINE ? A_UNDERLINE : 0) |
                                (look.emphasis & LOOK_REVERSE ? A_REVERSE : 0) |
                                (look.emphasis & LOOK_ITALIC ? A_ITALIC : 0);
    }
}

static SCREEN *open_screen(const char *type) {
    SCREEN *opened = newterm(type, stdout, stdin);
    /* A terminal that is newer than this machine's list is nearly always xterm's kin. */
    return opened ? opened : newterm("xterm-256color", stdout, stdin);
}

bool terminal_start(struct error *error) {
    enum { ESCAPE_MILLISECONDS = 40 };
    /* A shell's exported size would hide every resize. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    const char *type = getenv("TERM");
    handle(ending_signals, COUNT_OF(ending_signals), note_signal, 0);
    screen = type && *type && strcmp(type, "dumb") != 0 ? open_screen(type) : NULL;
    if (!screen || !tigetstr("cup")) {
        terminal_stop();
        return error_refuse(
            error,
            "The tutor needs a terminal that can move its cursor, and TERM is '%s'. "
            "Set TERM, or use the commands that `hiptutor --help` lists.",
            type ? type : "");
    }
    handle(fatal_signals, COUNT_OF(fatal_signals), die, SA_RESETHAND);
    atexit(terminal_stop);
    cbreak();
    noecho();
    nodelay(stdscr, true);
    keypad(stdscr, true);
    set_escdelay(ESCAPE_MILLISECONDS);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    apply_theme();
    return true;
}

static void forget_screen(void) {
    screen = NULL;
    handle(ending_signals, COUNT_OF(ending_signals), SIG_DFL, 0);
    handle(fatal_signals, COUNT_OF(fatal_signals), SIG_DFL, 0);
    signal(SIGTSTP, SIG_DFL);
    signal(SIGWINCH, SIG_DFL);
}

void terminal_stop(void) {
    if (!screen)
        return;
    endwin();
    delscreen(screen);
    forget_screen();
}

/* Touches no setting of the terminal's, which the parent still uses. */
static void disown(void) {
    forget_screen();
    int nothing = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    close(nothing);
}

pid_t terminal_fork(int when_orphaned) {
    /* Until the child has handlers of its own, a cancellation has to wait. */
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        disown();
        cancel_on_signals();
        prctl(PR_SET_PDEATHSIG, when_orphaned);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return child;
}

void terminal_lend(void) {
    lent = true;
    endwin();
    /* After Ctrl-Z and fg, ncurses would draw over the other program. */
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &curses_on_stop);
}

void terminal_reclaim(void) {
    sigaction(SIGTSTP, &curses_on_stop, NULL);
    lent = false;
    refresh();
}

void terminal_wait(int fd, int milliseconds) {
    struct pollfd waits[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = fd, .events = POLLIN}};
    if (poll(waits, COUNT_OF(waits), milliseconds) > 0 &&
        waits[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        ending = SIGHUP;
}

static struct press read_mouse(void) {
    MEVENT event;
    if (getmouse(&event) != OK)
        return (struct press){.key = PRESS_OTHER};
    int key = event.bstate & BUTTON4_PRESSED   ? PRESS_WHEEL_UP
              : event.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
              : event.bstate & BUTTON1_PRESSED ? PRESS_CLICK
                                               : PRESS_OTHER;
    return (struct press){key, event.y, event.x};
}

/* The rest of a sequence that terminfo does not list. Its letters must not be taken for keys. */
static struct press read_escape(void) {
    enum { WHEEL_UP = 64, WHEEL_DOWN = 65 };
    int next = getch();
    if (next != '[') {
        if (next != ERR)
            ungetch(next);
        return (struct press){.key = PRESS_ESCAPE};
    }
    long numbers[3] = {0};
    for (size_t at = 0; (next = getch()) != ERR && next < '@';) {
        at += next == ';' && at + 1 < COUNT_OF(numbers);
        if (next >= '0' && next <= '9')
            numbers[at] = numbers[at] % 10000 * 10 + next - '0';
    }
    if (next == 'M' && (numbers[0] == WHEEL_UP || numbers[0] == WHEEL_DOWN))
        return (struct press){numbers[0] == WHEEL_UP ? PRESS_WHEEL_UP : PRESS_WHEEL_DOWN,
                              (int)numbers[2] - 1, (int)numbers[1] - 1};
    static const int arrows[] = {PRESS_UP, PRESS_DOWN, PRESS_RIGHT, PRESS_LEFT};
    return (struct press){.key = next >= 'A' && next <= 'D' ? arrows[next - 'A'] : PRESS_OTHER};
}

struct press terminal_read(void) {
    static const int function_keys[][2] = {
        {KEY_UP, PRESS_UP},
        {KEY_DOWN, PRESS_DOWN},
        {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},
        {KEY_PPAGE, PRESS_PAGE_UP},
        {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},
        {KEY_END, PRESS_END},
        {KEY_BACKSPACE, PRESS_BACKSPACE},
        {KEY_ENTER, PRESS_ENTER},
        {KEY_F(1), '?'},
    };
    wint_t code;
    int kind = get_wch(&code);
    if (kind == ERR)
        return (struct press){.key = PRESS_NONE};
    if (kind == OK && code == PRESS_ESCAPE)
        return read_escape();
    if (kind == OK)
        return (struct press){.key = code == '\r'   ? PRESS_ENTER
                                     : code == '\b' ? PRESS_BACKSPACE
                                     : code         ? (int)code
                                                    : PRESS_OTHER};
    for (size_t i = 0; i < COUNT_OF(function_keys); i++)
        if (function_keys[i][0] == (int)code)
            return (struct press){.key = function_keys[i][1]};
    return code == KEY_MOUSE ? read_mouse() : (struct press){.key = PRESS_OTHER};
}

bool terminal_interrupted(void) {
    bool was = interrupted;
    interrupted = false;
    return was;
}

int terminal_ending(void) {
    return ending;
}

int terminal_rows(void) {
    return LINES;
}

int terminal_columns(void) {
    return COLS;
}

void terminal_clear(bool afresh) {
    if (afresh)
        clear();
    else
        erase();
}

void terminal_draw(int row, int column, int width, const struct line *line) {
    move(row, column);
    ARRAY_EACH(cell, line->cells) {
        if ((width -= cell_width(*cell)) < 0)
            break;
        attr_set(role_attributes[cell->role], role_pairs[cell->role], NULL);
        addnwstr(&cell->code, 1);
    }
    attr_set(A_NORMAL, 0, NULL);
}

void terminal_show(int row, int column) {
    curs_set(row >= 0);
    if (row >= 0)
        move(row, column);
    refresh();
}
