/* The flags that a grading folder keeps. */
#include "tutor/cli/policy.h"

#include "grader/base/due_time.h"
#include "grader/base/file.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/listing.h"

#include <string.h>

/* How a value is kept, so that it means the same in another folder or time zone. */
enum form { FORM_TEXT, FORM_PATH, FORM_TIME };

static const struct kept_flag {
    struct flag flag;
    enum form form;
} kept_flags[] = {
    {{.id = FLAG_COURSE, .value = "DIR"}, FORM_PATH},
    {{.id = FLAG_ASSIGNMENT, .value = "ID"}, FORM_TEXT},
    {{.id = FLAG_EXERCISES, .value = "A,B"}, FORM_TEXT},
    {{.id = FLAG_ROSTER, .value = "CSV"}, FORM_PATH},
    {{.id = FLAG_ALIASES, .value = "CSV"}, FORM_PATH},
    {{.id = FLAG_COLUMN, .value = "HEADING"}, FORM_TEXT},
    {{.id = FLAG_POINTS, .value = "N"}, FORM_TEXT},
    {{.id = FLAG_PASS_MARK, .value = "N"}, FORM_TEXT},
    {{.id = FLAG_DUE, .value = "TIME"}, FORM_TIME},
    {{.id = FLAG_ZERO_MISSING}, FORM_TEXT},
    {{.id = FLAG_KEEP_FILLED}, FORM_TEXT},
};

/* As in the file and after --forget: "due". */
static const char *key_of(const struct kept_flag *kept) {
    return flag_name(kept->flag.id) + strlen("--");
}

static bool forget(json_t *kept, const char *name, struct error *error) {
    struct text known = {0};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(kept_flags); i++) {
        const char *key = key_of(&kept_flags[i]);
        text_add_format(&known, "%s, ", key);
        if (strcmp(name, "all") == 0 || strcmp(name + strspn(name, "-"), key) == 0) {
            json_object_del(kept, key);
            found = true;
        }
    }
    if (!found)
        error_refuse(error, "--forget takes %sor all, not '%s'.", known.bytes, name);
    text_free(&known);
    return found;
}

static bool forget_as_asked(struct policy *policy, struct error *error) {
    struct words given = invocation_values(policy->typed, FLAG_FORGET), names = {0};
    bool done = true;
    ARRAY_EACH(list, given)
        words_split(&names, *list, ", ");
    ARRAY_EACH(name, names)
        done = done && forget(policy->kept, *name, error);
    words_free(&given), words_free(&names);
    return done;
}

/* False if the file has something else there than a list of strings. */
static bool add_kept(struct policy *policy, const struct kept_flag *kept, struct text *described) {
    const json_t *values = json_object_get(policy->kept, key_of(kept));
    if (!values || invocation_has(policy->typed, kept->flag.id))
        return true;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *value = json_string_value(json_array_get(values, i));
        if (!value)
            return false;
        ARRAY_PUSH(policy->invocation.flags, (struct given_flag){&kept->flag, value});
        text_add_format(described, "%s%s", described->length ? " " : "", flag_name(kept->flag.id));
        if (kept->flag.value) {
            text_add(described, " ");
            escape_shell(described, value);
        }
    }
    return json_is_array(values);
}

bool policy_read(struct policy *policy, const struct invocation *typed, struct error *error) {
    const char *folder = invocation_value(typed, FLAG_OUT);
    char *path = text_format("%s/" FOLDER_POLICY, folder);
    bool marked = listing_has(folder, FOLDER_MARK), exists = marked && file_exists(path);
    *policy = (struct policy){.invocation = *typed,
                              .typed = typed,
                              .kept = exists ? json_load_file(path, 0, NULL) : json_object(),
                              .is_unknown = marked && !exists && listing_has(folder, "grades.csv")};
    memset(&policy->invocation.flags, 0, sizeof policy->invocation.flags);
    ARRAY_EACH(given, typed->flags)
        ARRAY_PUSH(policy->invocation.flags, *given);
    struct text described = {0};
    bool done = forget_as_asked(policy, error), sound = json_is_object(policy->kept);
    for (size_t i = 0; sound && i < COUNT_OF(kept_flags); i++)
        sound = add_kept(policy, &kept_flags[i], &described);
    policy->described = text_printable(text_string(&described), described.length);
    done =
        done && (sound ||
                 error_refuse(error, "%s is damaged. Remove it, and give every flag again.", path));
    text_free(&described);
    free(path);
    return done;
}

bool policy_kept(const struct policy *policy, enum flag_id flag) {
    return invocation_has(&policy->invocation, flag) && !invocation_has(policy->typed, flag);
}

static char *lasting_value(const char *value, enum form form) {
    time_t moment;
    struct error ignored;
    if (form == FORM_TIME)
        return due_time_parse(value, &moment, &ignored) ? due_time_exact(moment) : NULL;
    return form == FORM_PATH ? realpath(value, NULL) : text_copy(value ? value : "");
}

bool policy_write(const struct policy *policy, const struct folder *folder, struct error *error) {
    json_t *json = json_object();
    bool done = true;
    for (const struct kept_flag *kept = kept_flags; kept < kept_flags + COUNT_OF(kept_flags);
         kept++) {
        json_t *values = json_array();
        ARRAY_EACH(given, policy->invocation.flags) {
            if (given->flag->id != kept->flag.id)
                continue;
            char *value = lasting_value(given->value, kept->form);
            if (!value || json_array_append_new(values, json_string(value)) != 0)
                done = error_refuse(
                    error, "The grading folder cannot keep %s %s. Use a name that is valid UTF-8.",
                    flag_name(kept->flag.id), given->value);
            free(value);
        }
        if (json_array_size(values) > 0)
            json_object_set(json, key_of(kept), values);
        json_decref(values);
    }
    done = done && folder_write_json(folder, FOLDER_POLICY, json_incref(json), error);
    json_decref(json);
    return done;
}

void policy_free(struct policy *policy) {
    ARRAY_FREE(policy->invocation.flags);
    json_decref(policy->kept);
    free(policy->described);
}
