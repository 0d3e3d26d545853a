/* Makes an exercise from a whole program with gaps, and its solution. */
#include "tutor/classroom/lab_import.h"

#include "grader/base/file.h"
#include "grader/check/check.h"
#include "grader/course/lab.h"
#include "grader/lab/reference.h"
#include "tutor/study/study.h"

#include <ctype.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

struct import {
    const struct lab_import *wanted;
    struct lab_imported *imported;
    struct error *error;
    struct words made; /* the files and the outermost folders that were not there before */
    bool has_files, has_headers, is_large, template_compiles;
};

static bool make_folder(struct import *self, const char *folder) {
    if (file_exists(folder))
        return true;
    char *parent = file_folder(folder);
    bool done = make_folder(self, parent) && file_make_folder(folder, self->error);
    words_add(&self->made, folder);
    free(parent);
    return done;
}

/* Takes the path over. */
static bool put(struct import *self, char *path, const struct text *contents) {
    char *folder = file_folder(path);
    bool done =
        !file_exists(path) || words_has(&self->made, path) ||
        error_refuse(self->error, "%s is there already. Choose another id, or remove it.", path);
    if (done)
        words_add(&self->made, path);
    done = done && make_folder(self, folder) &&
           file_write(path, text_string(contents), contents->length, self->error);
    free(folder), free(path);
    return done;
}

static bool put_script(struct import *self, const char *name, const char *script) {
    struct text contents = {0};
    text_add(&contents, script);
    bool done = put(self, text_format("%s/lessons/%s", self->wanted->course, name), &contents);
    text_free(&contents);
    return done;
}

static bool put_given(struct import *self, const char *name, const struct text *contents) {
    self->has_files = true;
    return put(self,
               text_format("%s/kernels/%s-files/%s", self->wanted->course, self->wanted->id,
                           file_name(name)),
               contents);
}

static bool copy_data(struct import *self, const char *path) {
    struct text contents = {0};
    bool done =
        file_read(path, LARGEST_FILE, &contents, self->error) && put_given(self, path, &contents);
    text_free(&contents);
    return done;
}

/* The line that defines the macro, if no earlier #if or #ifndef asks about it; or 0. */
static int find_definition(const char *source, const char *macro) {
    char *copy = text_copy(source), *rest = copy;
    int number = 0, found = 0;
    bool asked = false;
    for (const char *line; !found && !asked && (line = strsep(&rest, "\n"));) {
        struct words words = {0};
        number++;
        if (line[strspn(line, " \t")] == '#')
            words_split(&words, line, "# \t\r!()");
        if (words.count > 1 && strcmp(words.items[0], "define") == 0)
            found = strcmp(words.items[1], macro) == 0 ? number : 0;
        else if (words.count > 1 && text_starts_with(words.items[0], "if"))
            asked = words_has(&words, macro);
        words_free(&words);
    }
    free(copy);
    return found;
}

/* The compiler lets a #define replace what -D gave, and only warns. */
static void warn_of_own_defines(struct import *self, const char *path, const char *source) {
    struct words seen = {0};
    ARRAY_EACH(define, self->wanted->defines) {
        char *macro = text_format("%.*s", (int)strcspn(*define, "="), *define);
        int line = words_has(&seen, macro) ? 0 : find_definition(source, macro);
        if (line)
            words_add_format(&self->imported->warnings,
                             "%s:%d defines %s itself, so -D%s does not change it. Put that line "
                             "between `#ifndef %s` and `#endif`.",
                             path, line, macro, macro, macro);
        words_add(&seen, macro);
        free(macro);
    }
    words_free(&seen);
}

/* The headers beside the template go to the students too. */
static bool copy_source(struct import *self, const char *path, const char *folder) {
    struct snapshot source = {0};
    bool done =
        (!file_is_folder(path) ||
         error_refuse(self->error, "%s is a folder. Name the one source file that has `main`.",
                      path)) &&
        snapshot_read(&source, path, self->error) &&
        put(self, text_format("%s/%s/%s.cpp", self->wanted->course, folder, self->wanted->id),
            &source.files.items[0].contents);
    if (done)
        warn_of_own_defines(self, path, text_string(&source.files.items[0].contents));
    for (size_t i = 1; done && path == self->wanted->template && i < source.files.count; i++)
        done = self->has_headers =
            put_given(self, source.files.items[i].name, &source.files.items[i].contents);
    snapshot_free(&source);
    return done;
}

static void add_quoted(struct text *script, const char *string) {
    text_add(script, "\"");
    for (; *string; string++)
        text_add_format(script,
                        iscntrl((unsigned char)*string) ? "\\%03d"
                        : strchr("\"\\", *string)       ? "\\%c"
                                                        : "%c",
                        (unsigned char)*string);
    text_add(script, "\"");
}

static void add_list(struct text *script, const char *before, const struct words *list,
                     const char *after) {
    for (size_t i = 0; i < list->count; i++) {
        text_add_format(script, "%s%s", i ? "," : before, i ? " " : "{ ");
        add_quoted(script, list->items[i]);
    }
    if (list->count)
        text_add_format(script, " }%s", after);
}

/* The first macro that is given twice makes the variants. */
static bool add_defines(struct import *self, struct text *script, struct text *variants) {
    const struct words *defines = &self->wanted->defines;
    struct words fixed = {0}, values = {0};
    char *macro = NULL;
    bool done = true;
    ARRAY_EACH(define, *defines) {
        size_t length = strcspn(*define, "=") + 1, count = 0;
        ARRAY_EACH(other, *defines)
            count += strncmp(*define, *other, length) == 0 && (*define)[length - 1];
        if (count > 1 && !macro)
            macro = text_format("%.*s", (int)length, *define);
        if (count > 1 && !text_starts_with(*define, macro))
            done = error_refuse(self->error,
                                "Only one macro may have several values. Give -D%.*s once.",
                                (int)length - 1, *define);
        words_add(count > 1 ? &values : &fixed, *define + (count > 1 ? length : 0));
    }
    add_list(script, "      defines = ", &fixed, ",\n");
    if (macro)
        text_add_format(variants, "    variants = { %s ", macro);
    add_list(variants, "", &values, " },\n");
    words_free(&fixed), words_free(&values), free(macro);
    return done;
}

static bool write_lesson(struct import *self) {
    const struct lab_import *wanted = self->wanted;
    struct text script = {0}, variants = {0};
    text_add_format(&script,
                    "return lesson {\n  title = \"%s\",\n\n  exercise {\n    id = \"%s\",\n"
                    "    task = \"Complete the program.\",\n    program = {\n      runs = { { ",
                    wanted->id, wanted->id);
    add_list(&script, "arguments = ", &wanted->arguments, ", ");
    if (wanted->input) {
        text_add(&script, "input = ");
        add_quoted(&script, file_name(wanted->input));
        text_add(&script, ", ");
    }
    text_add_format(&script, "%s} },\n", self->is_large ? "large = true " : "");
    bool done = add_defines(self, &script, &variants);
    if (self->has_files)
        text_add_format(&script, "      files = \"%s-files\",\n", wanted->id);
    if (wanted->compare)
        text_add_format(&script, "      compare = \"%s\",\n", wanted->compare);
    text_add_format(&script, "    },\n%s", text_string(&variants));
    if (self->has_headers)
        text_add_format(&script, "    headers = \"%s-files\",\n", wanted->id);
    if (wanted->tolerance >= 0)
        text_add_format(&script, "    tolerance = %g,\n", wanted->tolerance);
    if (!self->template_compiles)
        text_add(&script, "    template_fails = \"compile-error\",\n");
    text_add(&script, "  },\n}\n");
    done = done && put(self, text_copy(self->imported->lesson), &script);
    text_free(&script), text_free(&variants);
    return done;
}

/* It goes after the course's last lesson of its own, so that course.lua need not change. */
static bool choose_place(struct import *self) {
    const char *folder = self->wanted->course, *id = self->wanted->id;
    if (workspace_place_is_free(folder)) {
        self->imported->lesson = text_format("%s/lessons/01-labs/01-%s.lua", folder, id);
        return put_script(self, "course.lua", "return course { title = \"My HIP course\" }\n") &&
               put_script(self, "01-labs/chapter.lua", "return chapter { title = \"Labs\" }\n");
    }
    struct course *course = course_load(folder, self->error);
    if (!course)
        return false;
    ARRAY_EACH(lesson, course->lessons)
        if (file_lies_in((*lesson)->path, course->folder)) {
            const char *name = file_name((*lesson)->path);
            text_replace(&self->imported->lesson,
                         text_format("%s/%0*ld-%s.lua", (*lesson)->chapter->folder,
                                     (int)strspn(name, "0123456789"), strtol(name, NULL, 10) + 1,
                                     id));
        }
    bool done =
        course_exercise(course, id)
            ? error_refuse(self->error, "The course has an exercise %s already. Choose another id.",
                           id)
            : self->imported->lesson ||
                  error_refuse(self->error,
                               "%s has only built-in chapters. Add a chapter of your own first.",
                               folder);
    course_free(course);
    return done;
}

static struct result check_file(const struct exercise *exercise, const struct answer *answer) {
    struct snapshot files = {0};
    struct result result = {0};
    struct error error;
    if (answer_read(exercise, answer, &files, &error)) {
        result = check_answer(&(struct check_request){.exercise = exercise, .answer = &files});
    } else {
        result_give_up(&result, "%s", error.message);
        result_conclude(&result);
    }
    snapshot_free(&files);
    return result;
}

static char *word_compared(const struct exercise *exercise) {
    struct test_case first = {.exercise = exercise,
                              .plan = exercise->cases.items[0],
                              .variant =
                                  exercise->variants.count ? exercise->variants.items[0] : NULL};
    struct expected expected;
    struct error ignored;
    struct text words = {0};
    reference_find(&first, NULL, &expected, &ignored);
    ARRAY_EACH(buffer, expected.buffers)
        text_add_format(&words, "  the buffer %s, %s[%zu]%s\n", buffer->name,
                        element_name(buffer->values.type), buffer->values.count,
                        !buffer->is_partial    ? ""
                        : expected.lines.count ? ", unless it has another number of blocks"
                                               : ", or with another number of blocks the same sum");
    if (expected.lines.count)
        text_add_format(&words, "  %zu printed line%s: %.60s%s\n", expected.lines.count,
                        expected.lines.count > 1 ? "s" : "", expected.lines.items[0],
                        expected.lines.count > 1 ? " ..." : "");
    if (exercise->lab->relative < 0)
        text_add_format(
            &words,
            "  to within %g for floats and printed numbers, and %g for doubles (see --tolerance)\n",
            LAB_FLOAT_TOLERANCE, LAB_DOUBLE_TOLERANCE);
    expected_free(&expected);
    return text_take(&words);
}

static bool prove(struct import *self) {
    struct course *course =
        write_lesson(self) ? course_load(self->wanted->course, self->error) : NULL;
    if (!course)
        return false;
    const struct exercise *exercise = course_exercise(course, self->wanted->id);
    struct result *solution = &self->imported->solution, template = {0};
    result_free(solution);
    *solution = check_file(exercise, &exercise->solution);
    bool done = solution->verdict == VERDICT_PASS;
    if (done) {
        self->imported->compared = word_compared(exercise);
        template = check_file(exercise, &exercise->template);
        self->template_compiles = !findings_find(&template.findings, FINDING_COMPILE_ERROR);
        done = template.verdict == VERDICT_PASS
                   ? error_refuse(self->error,
                                  "%s passes as it is, so nothing was added. Do its gaps affect "
                                  "what the kernels produce?",
                                  self->wanted->template)
               : template.verdict == VERDICT_ERROR
                   ? error_trouble(self->error, "%s could not be checked, so nothing was added. %s",
                                   self->wanted->template, template.reason ? template.reason : "")
                   : write_lesson(self);
    } else if (solution->verdict == VERDICT_FAIL) {
        error_refuse(self->error,
                     "%s does not pass the checks, so nothing was added. Mend it, or make its "
                     "sizes smaller with -D.",
                     self->wanted->solution);
    } else {
        error_trouble(self->error, "%s could not be checked, so nothing was added.",
                      self->wanted->solution);
    }
    result_free(&template);
    course_free(course);
    return done;
}

static bool was_too_slow(const struct result *result) {
    return findings_find(&result->findings, FINDING_HANG) ||
           findings_find(&result->findings, FINDING_LIMIT);
}

bool lab_import(const struct lab_import *wanted, struct lab_imported *imported,
                struct error *error) {
    static const char name_letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    struct import self = {
        .wanted = wanted, .imported = imported, .error = error, .template_compiles = true};
    *imported = (struct lab_imported){0};
    if (!*wanted->id || *wanted->id == '-' || wanted->id[strspn(wanted->id, name_letters)])
        return error_refuse(error,
                            "An id is a name of letters, digits, '_' and '-', such as lab_1.");
    bool done = choose_place(&self) && copy_source(&self, wanted->template, "templates") &&
                copy_source(&self, wanted->solution, "kernels") &&
                (!wanted->input || copy_data(&self, wanted->input));
    ARRAY_EACH(file, wanted->files)
        done = done && copy_data(&self, *file);
    if (done && !(done = prove(&self)) && was_too_slow(&imported->solution)) {
        self.is_large = true;
        *error = (struct error){0};
        done = prove(&self);
    }
    for (size_t i = 0; !done && i < self.made.count; i++)
        file_remove_tree(self.made.items[i]);
    words_free(&self.made);
    return done;
}

void lab_imported_free(struct lab_imported *imported) {
    free(imported->lesson), free(imported->compared);
    result_free(&imported->solution);
    words_free(&imported->warnings);
}
