/* The keys that hold on every screen, and the names of keys. */
#include "tutor/ui/keys.h"

#include "grader/base/memory.h"
#include "grader/base/text.h"

const struct binding general_bindings[] = {
    {REQUEST_DOWN, {PRESS_DOWN, 'j'}, NULL, "Down; the mouse wheel scrolls too"},
    {REQUEST_UP, {PRESS_UP, 'k'}, NULL, "Up"},
    {REQUEST_RIGHT, {PRESS_RIGHT, 'l'}, NULL, NULL},
    {REQUEST_LEFT, {PRESS_LEFT, 'h'}, NULL, NULL},
    {REQUEST_SCROLL_DOWN, {PRESS_WHEEL_DOWN, PRESS_CONTROL('E')}, NULL, NULL},
    {REQUEST_SCROLL_UP, {PRESS_WHEEL_UP, PRESS_CONTROL('Y')}, NULL, NULL},
    {REQUEST_PAGE_DOWN, {PRESS_PAGE_DOWN, ' ', PRESS_CONTROL('F')}, NULL, "A page down"},
    {REQUEST_PAGE_UP, {PRESS_PAGE_UP, 'b', PRESS_CONTROL('B')}, NULL, "A page up"},
    {REQUEST_HALF_DOWN, {PRESS_CONTROL('D')}, NULL, NULL},
    {REQUEST_HALF_UP, {PRESS_CONTROL('U')}, NULL, NULL},
    {REQUEST_TOP, {PRESS_HOME, 'g'}, NULL, "To the top"},
    {REQUEST_BOTTOM, {PRESS_END, 'G'}, NULL, "To the bottom"},
    {REQUEST_OTHER_PANE, {PRESS_TAB}, NULL, "In a wide window, scroll the other pane"},
    {REQUEST_ENTER, {PRESS_ENTER}, NULL, NULL},
    {REQUEST_FIND, {'/'}, NULL, "Find on this screen; then n and N go from match to match"},
    {REQUEST_SEARCH, {'s'}, NULL, "Search all the lessons"},
    {REQUEST_VIEW_GLOSSARY, {'D'}, NULL, "The glossary: definitions of terms"},
    {REQUEST_VIEW_REFERENCE, {'K'}, NULL, "The quick reference: keywords and calls"},
    {REQUEST_VIEW_MISSED, {'M'}, NULL, "Review the questions that you missed"},
    {REQUEST_ASK, {'!'}, NULL, "In a workshop, ask for help, or take that back"},
    {REQUEST_OUTLINE, {'o'}, NULL, "The course outline"},
    {REQUEST_BACK, {PRESS_ESCAPE, PRESS_BACKSPACE}, NULL, "Back to the screen before"},
    {REQUEST_CANCEL, {'x'}, NULL, "Cancel the check that is running; so does Ctrl-C"},
    {REQUEST_REDRAW, {PRESS_CONTROL('L')}, NULL, NULL},
    {REQUEST_VIEW_HELP, {'?'}, "help", "This help"},
    {REQUEST_QUIT, {'q', 'Q'}, "quit", "Quit; the tutor opens here again next time"},
    {0},
};

const struct binding match_bindings[] = {
    {REQUEST_FIND_NEXT, {'n'}, "next match", NULL},
    {REQUEST_FIND_PREVIOUS, {'N'}, "previous", NULL},
    {REQUEST_BACK, {PRESS_ESCAPE}, "done", NULL},
    {0},
};

enum request keys_request(const struct binding *const *lists, size_t count, int key) {
    for (size_t list = 0; list < count; list++)
        for (const struct binding *binding = lists[list]; binding && binding->request; binding++)
            for (int i = 0; i < BINDING_KEYS && binding->keys[i]; i++)
                if (binding->keys[i] == key)
                    return binding->request;
    return REQUEST_NONE;
}

char *keys_name(int key) {
    static const struct {
        int key;
        const char *name;
    } names[] = {
        {PRESS_TAB, "Tab"},      {PRESS_ENTER, "Enter"},         {PRESS_ESCAPE, "Esc"},
        {' ', "Space"},          {PRESS_BACKSPACE, "Backspace"}, {PRESS_UP, "Up"},
        {PRESS_DOWN, "Down"},    {PRESS_LEFT, "Left"},           {PRESS_RIGHT, "Right"},
        {PRESS_PAGE_UP, "PgUp"}, {PRESS_PAGE_DOWN, "PgDn"},      {PRESS_HOME, "Home"},
        {PRESS_END, "End"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].key == key)
            return text_copy(names[i].name);
    return key < ' ' ? text_format("Ctrl-%c", key - 1 + 'A') : text_format("%c", key);
}

bool keys_need_course(enum request request) {
    return request == REQUEST_SEARCH || request == REQUEST_OUTLINE || request == REQUEST_CANCEL ||
           request == REQUEST_ASK || request == REQUEST_VIEW_MISSED ||
           request == REQUEST_VIEW_GLOSSARY || request == REQUEST_VIEW_REFERENCE;
}
