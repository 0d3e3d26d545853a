/* Asks a lesson's questions, judges what the learner types, and draws live figures. */
#include "grader/course/question.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <string.h>

#include "grader/course/lua/script.h"
#include "grader/course/reply.h"

static void read_question(const json_t *made, struct question *question) {
    const char *kind = json_key_string(made, "kind");
    question->kind = strcmp(kind, "number") == 0 ? QUESTION_NUMBER
                     : strcmp(kind, "text") == 0 ? QUESTION_TEXT
                                                 : QUESTION_CHOICE;
    question->ask = reply_text(made, "ask");
    question->choices = reply_texts(made, "choices");
    question->answer = reply_text(made, "answer");
    question->explanation = reply_text(made, "explanation");
    question->also = reply_texts(made, "also");
    question->within = json_key_number(made, "within");
    const json_t *pair;
    REPLY_EACH(pair, json_object_get(made, "wrong"))
        ARRAY_PUSH(question->wrong, (struct known_reply){reply_prose(json_array_get(pair, 0)),
                                                         reply_prose(json_array_get(pair, 1))});
}

bool question_make(const struct lesson_part *part, uint64_t seed, struct question *question,
                   struct error *error) {
    *question = (struct question){0};
    struct script_call call = {.function = "question",
                               .seconds = SCRIPT_BRIEF,
                               .request = json_pack("{sI sI}", "step", (json_int_t)part->index + 1,
                                                    "seed", (json_int_t)seed)};
    bool done = script_call(part->lesson->script, NULL, &call, error);
    if (done)
        read_question(call.reply, question);
    script_call_free(&call);
    return done;
}

void question_free(struct question *question) {
    ARRAY_EACH(known, question->wrong) {
        free(known->given);
        free(known->reply);
    }
    ARRAY_FREE(question->wrong);
    string_list_free(&question->choices);
    string_list_free(&question->also);
    free(question->ask);
    free(question->answer);
    free(question->explanation);
    *question = (struct question){0};
}

/* Without spaces, backticks, capitals or a closing stop, none of which change an answer. */
static char *simplified(const char *typed) {
    struct text text = {0};
    for (; *typed; typed++)
        if (!strchr(" \t\r\n`", *typed))
            text_add_bytes(
                &text, &(char){*typed >= 'A' && *typed <= 'Z' ? *typed + 'a' - 'A' : *typed}, 1);
    if (text.length > 1 && strchr(".;", text.bytes[text.length - 1]))
        text.bytes[--text.length] = '\0';
    return text_take(&text);
}

/* A comma before exactly three digits groups thousands, and any other is a decimal comma. */
static bool read_number(const char *simple, double *number) {
    struct text plain = {0};
    for (const char *at = simple; *at; at++) {
        bool groups = *at == ',' && strspn(at + 1, "0123456789") == 3 && strtol(simple, NULL, 10);
        if (!groups && *at != '_')
            text_add_bytes(&plain, *at == ',' ? "." : at, 1);
    }
    char *end;
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    *number = strtod_l(text_string(&plain), &end, locale);
    bool whole = end != text_string(&plain) && (!*end || strcmp(end, "%") == 0);
    freelocale(locale);
    text_free(&plain);
    return whole && isfinite(*number);
}

/* Cuts off a unit, if the question itself speaks of it. */
static void drop_unit(const struct question *question, char *simple) {
    static const char *const short_forms[][2] = {
        {"ms", "millisecond"}, {"us", "microsecond"}, {"µs", "microsecond"}, {"ns", "nanosecond"},
        {"s", " second"},      {"sec", " second"},    {"b", " byte"},        {"kb", "kilobyte"},
        {"mb", "megabyte"},    {"gb", "gigabyte"},    {"x", " times"},       {"×", " times"}};
    char *unit = simple + strspn(simple, "+-0123456789.,_");
    bool is_asked = false, is_exponent = *unit == 'e' && unit[1] && strchr("+-0123456789", unit[1]);
    if (is_exponent)
        unit += 1 + strspn(unit + 1, "+-0123456789");
    size_t length = strlen(unit);
    if (question->kind != QUESTION_NUMBER || unit == simple || !length)
        return;
    for (size_t i = 0; i < COUNT_OF(short_forms); i++)
        is_asked |=
            strcmp(unit, short_forms[i][0]) == 0 && strcasestr(question->ask, short_forms[i][1]);
    for (const char *at = question->ask;
         isalpha((unsigned char)*unit) && (at = strcasestr(at, unit)); at++)
        is_asked |= (at == question->ask || !isalpha((unsigned char)at[-1])) &&
                    !isalpha((unsigned char)at[length + (at[length] == 's')]);
    if (is_asked)
        *unit = '\0';
}

static bool matches(const struct question *question, const char *simple, const char *known) {
    char *other = simplified(known);
    double given, wanted;
    bool same = strcmp(simple, other) == 0 ||
                (question->kind != QUESTION_TEXT && read_number(simple, &given) &&
                 read_number(other, &wanted) &&
                 fabs(given - wanted) <= question->within + 1e-15 * fabs(wanted));
    free(other);
    return same;
}

static const char *why_unreadable(const struct question *question, const char *simple) {
    double number;
    if (question->kind == QUESTION_TEXT)
        return *simple ? NULL : "Type an answer first.";
    if (question->kind == QUESTION_NUMBER)
        return read_number(simple, &number)
                   ? NULL
                   : "Type one number, in the unit that is asked for and with no formula.";
    return "Type the number of one of the choices.";
}

static enum response judge(const struct question *question, const char *simple,
                           const char **reply) {
    bool right = matches(question, simple, question->answer);
    ARRAY_EACH(other, question->also)
        right |= matches(question, simple, *other);
    *reply = question->explanation;
    if (right)
        return RESPONSE_RIGHT;
    ARRAY_EACH(known, question->wrong)
        if (matches(question, simple, known->given)) {
            *reply = known->reply;
            return RESPONSE_WRONG;
        }
    if ((*reply = why_unreadable(question, simple)))
        return RESPONSE_UNREADABLE;
    *reply = "Look at the page before this one again, and have another try.";
    return RESPONSE_WRONG;
}

enum response question_judge(const struct question *question, const char *typed,
                             const char **reply) {
    char *simple = simplified(typed);
    if (question->kind == QUESTION_CHOICE && *simple >= 'a' && *simple <= 'i' && !simple[1])
        *simple += '1' - 'a';
    drop_unit(question, simple);
    enum response response = judge(question, simple, reply);
    free(simple);
    return response;
}

bool figure_draw(const struct lesson_part *part, const int64_t *values, int width, bool unicode,
                 string_list *lines, struct error *error) {
    json_t *named = json_object();
    for (size_t i = 0; i < part->knobs.count; i++) {
        const struct knob *knob = &part->knobs.items[i];
        json_object_set_new_nocheck(named, knob->name,
                                    json_integer(values ? values[i] : knob->initial));
    }
    struct script_call call = {.function = "figure",
                               .seconds = SCRIPT_BRIEF,
                               .request =
                                   json_pack("{sI so si sb}", "step", (json_int_t)part->index + 1,
                                             "values", named, "width", width, "unicode", unicode)};
    bool done = script_call(part->lesson->script, NULL, &call, error);
    const json_t *line;
    *lines = (string_list){0};
    REPLY_EACH(line, call.reply)
        ARRAY_PUSH(*lines, text_printable(json_string_value(line), json_string_length(line)));
    script_call_free(&call);
    return done;
}

int64_t knob_turn(const struct knob *knob, int64_t value, int direction) {
    int64_t next = direction > 0 ? knob->most : knob->least, moved;
    ARRAY_EACH(listed, knob->values) {
        int64_t low = direction > 0 ? value : next, high = direction > 0 ? next : value;
        if (low < *listed && *listed < high)
            next = *listed;
    }
    if (knob->values.count == 0 &&
        !__builtin_add_overflow(value, direction > 0 ? knob->stride : -knob->stride, &moved) &&
        moved >= knob->least && moved <= knob->most)
        return moved;
    return next;
}
