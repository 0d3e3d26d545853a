/* Dates and times as spreadsheets save them. Each is rewritten in the form that due_time.h reads.
 */
#include "tutor/classroom/sheet_time.h"

#include "grader/base/due_time.h"
#include "grader/base/memory.h"
#include "grader/base/text.h"
#include "tutor/classroom/name.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { FIRST_YEAR = 2000, LAST_YEAR = 2199, DAY_SECONDS = 24 * 60 * 60 };

/* strptime's formats. A %Y that takes "26" for the year 26 is refused, which leaves it to a %y. */
static const struct date_form {
    const char *format;
    enum date_order order; /* unknown for a form that has only one reading */
} forms[] = {
    {"%Y-%m-%d", ORDER_UNKNOWN},     {"%Y/%m/%d", ORDER_UNKNOWN},
    {"%Y.%m.%d", ORDER_UNKNOWN},     {"%d.%m.%Y", ORDER_UNKNOWN},
    {"%d.%m.%y", ORDER_UNKNOWN},     {"%d %b %Y", ORDER_UNKNOWN},
    {"%d-%b-%Y", ORDER_UNKNOWN},     {"%d-%b-%y", ORDER_UNKNOWN},
    {"%d %b %y", ORDER_UNKNOWN},     {"%b %d, %Y", ORDER_UNKNOWN},
    {"%b %d %Y", ORDER_UNKNOWN},     {"%d/%m/%Y", ORDER_DAY_FIRST},
    {"%d/%m/%y", ORDER_DAY_FIRST},   {"%d-%m-%Y", ORDER_DAY_FIRST},
    {"%m/%d/%Y", ORDER_MONTH_FIRST}, {"%m/%d/%y", ORDER_MONTH_FIRST},
    {"%m-%d-%Y", ORDER_MONTH_FIRST},
};

/* `rest` follows the date. Gives " 17:00:59" for ", 5:00 pm", and whatever else as it is. */
static char *plain_clock(const char *rest) {
    static const char *const clocks[] = {"%I:%M:%S %p", "%I:%M %p", "%I %p"};
    rest += *rest == ',';
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        struct tm parts = {.tm_sec = 59};
        char clock[16];
        const char *zone = strptime(rest, clocks[i], &parts);
        if (zone && strftime(clock, sizeof clock, " %T", &parts))
            return text_format("%s%s", clock, zone);
    }
    return text_copy(rest);
}

static bool read_form(const char *text, const char *format, time_t *moment) {
    struct tm parts = {0};
    const char *rest = strptime(text, format, &parts);
    int year = parts.tm_year + 1900;
    if (!rest || (*rest && !strchr(" ,t", *rest)) || year < FIRST_YEAR || year > LAST_YEAR)
        return false;
    char *clock = plain_clock(rest);
    char *plain = text_format("%04d-%02d-%02d%s", year, parts.tm_mon + 1, parts.tm_mday, clock);
    for (char *at = plain; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    struct error ignored;
    bool read = due_time_parse(plain, moment, &ignored);
    free(plain), free(clock);
    return read;
}

/* Spreadsheets count days from 30 December 1899, and the fraction is the time of day. */
static bool read_count_of_days(const char *text, time_t *moment) {
    enum { DAYS_TO_1970 = 25569, DIGITS = 5 };
    if (strspn(text, "0123456789") != DIGITS || text[strspn(text, "0123456789.,")])
        return false;
    char *number = text_copy(text), *end, date[32];
    if (number[DIGITS] == ',')
        number[DIGITS] = '.';
    time_t seconds = (time_t)round((strtod(number, &end) - DAYS_TO_1970) * DAY_SECONDS / 60) * 60;
    struct tm parts;
    bool read = !*end && gmtime_r(&seconds, &parts) &&
                (seconds % DAY_SECONDS ? strftime(date, sizeof date, "%F %R", &parts)
                                       : strftime(date, sizeof date, "%F", &parts)) &&
                read_form(date, "%Y-%m-%d", moment);
    free(number);
    return read;
}

/* Fills in the moment for each order in which the cell is a time, and leaves the others 0. */
static void read_every_way(const char *cell, time_t moments[ORDER_MIXED]) {
    char *folded = name_fold(cell);
    const char *weekday = strptime(folded, "%a", &(struct tm){0});
    const char *text = weekday ? weekday + strspn(weekday, ", ") : folded + (*folded == '\'');
    time_t moment;
    if (read_count_of_days(text, &moment))
        moments[ORDER_UNKNOWN] = moment;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (!moments[forms[i].order] && read_form(text, forms[i].format, &moment))
            moments[forms[i].order] = moment;
    free(folded);
}

enum date_order sheet_time_order(const char *cell) {
    time_t moments[ORDER_MIXED] = {0};
    read_every_way(cell, moments);
    if (!moments[ORDER_DAY_FIRST] == !moments[ORDER_MONTH_FIRST])
        return ORDER_UNKNOWN;
    return moments[ORDER_DAY_FIRST] ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
}

static bool refuse_ambiguous(const char *cell, const time_t moments[ORDER_MIXED],
                             struct error *error) {
    char *one = due_time_show(moments[ORDER_MONTH_FIRST]),
         *other = due_time_show(moments[ORDER_DAY_FIRST]);
    error_refuse(
        error,
        "'%s' is ambiguous: the day or the month may come first. Write %.10s or %.10s, and in a "
        "spreadsheet give the column the format YYYY-MM-DD.",
        cell, one, other);
    free(one), free(other);
    return false;
}

bool sheet_time_parse(const char *cell, enum date_order order, time_t *moment,
                      struct error *error) {
    if (due_time_parse(cell, moment, error))
        return true;
    time_t moments[ORDER_MIXED] = {0};
    read_every_way(cell, moments);
    time_t day_first = moments[ORDER_DAY_FIRST], month_first = moments[ORDER_MONTH_FIRST];
    if (!day_first || !month_first || day_first == month_first)
        *moment = day_first ? day_first : month_first ? month_first : moments[ORDER_UNKNOWN];
    else if (order == ORDER_DAY_FIRST || order == ORDER_MONTH_FIRST)
        *moment = moments[order];
    else
        return refuse_ambiguous(cell, moments, error);
    return *moment != 0;
}
