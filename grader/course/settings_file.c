/* Settings from Lua files. */
#include "grader/course/settings_file.h"

#include "grader/base/file.h"
#include "grader/course/lua/script.h"
#include "grader/source/encoding.h"

#include <string.h>

struct words settings_files(const char *workspace) {
    struct words files = {0};
    const char *site = getenv("HIPTUTOR_SITE_SETTINGS");
    char *installed = file_installed("etc/hiptutor/settings.lua");
    char *user = file_for_user("XDG_CONFIG_HOME", ".config", "hiptutor/settings.lua");
    if (site && *site)
        words_add(&files, site);
    else
        WORDS_ADD(&files, "/etc/hiptutor/settings.lua", installed);
    WORDS_ADD(&files, user);
    if (workspace)
        words_add_format(&files, "%s/settings.lua", workspace);
    free(user);
    free(installed);
    return files;
}

/* A path starts at the file's own folder. A program's bare name is left for the PATH. */
static void anchor(char **path, const char *file, bool is_program) {
    if (!*path || **path == '/' || (is_program && !strchr(*path, '/')))
        return;
    char *real = realpath(file, NULL), *folder = file_folder(real ? real : file);
    if (text_starts_with(*path, "~/") && getenv("HOME"))
        text_replace(path, text_format("%s%s", getenv("HOME"), *path + 1));
    else
        text_replace(path, text_format("%s/%s", folder, *path));
    free(folder);
    free(real);
}

static bool load_file(struct settings *settings, const char *path, struct error *error) {
    struct script *script = script_read(path, error);
    if (!script)
        return false;
    struct text clean = {0};
    encoding_clean(script->source.bytes, script->source.length, &clean);
    text_free(&script->source);
    script->source = clean;
    struct script_call call = {
        .function = "settings", .seconds = SCRIPT_BRIEF, .request = json_object()};
    bool done = script_call(script, NULL, &call, error);
    if (done) {
        settings_from_json(settings, call.reply);
        anchor(&settings->hipcc, path, true);
        anchor(&settings->nvcc, path, true);
        anchor(&settings->job_folder, path, false);
    }
    script_call_free(&call);
    script_free(script);
    return done;
}

bool settings_load(struct settings *settings, const char *workspace, struct error *error) {
    struct words files = settings_files(workspace);
    bool done = true;
    ARRAY_EACH(file, files)
        done = done && (!file_exists(*file) || load_file(settings, *file, error));
    words_free(&files);
    return done;
}
