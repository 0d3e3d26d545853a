/* The settings and flags that say where programs run, for every command that runs them. */
#include "tutor/cli/command.h"

#include "grader/course/settings_file.h"

#include <string.h>

const struct flag backend_flags[] = {
    {"--on", "sim|gpu|slurm", "Run on the simulated MI210, this machine's GPU, or through Slurm"},
    {"--skip-sim", NULL, "Go to the GPU without the simulator's verdict first"},
    {"--arch", "NAME", "Build for this GPU architecture, not the detected one"},
    {"--partition", "NAME", "The Slurm partition"},
    {"--account", "NAME", "The Slurm account"},
    {"--reservation", "NAME", "The Slurm reservation"},
    {"--gres", "SPEC", "What a Slurm job asks for, such as gpu:1"},
    {"--time", "LIMIT", "A Slurm job's time limit"},
    {"--job-on", "sim|gpu", "What a Slurm job runs on; sim is for nodes without a GPU"},
    {0},
};

/* Settings name programs to run, so those in someone else's work are never obeyed. */
char *invocation_own_workspace(const struct invocation *invocation) {
    const char *named = invocation_value(invocation, "-C");
    char *folder = named ? text_copy(named) : workspace_locate();
    if (invocation->command->runs_others_work || !workspace_exists(folder) ||
        !workspace_is_own(folder))
        text_replace(&folder, NULL);
    return folder;
}

static bool take_places(struct invocation *invocation, struct error *error) {
    struct settings *settings = &invocation->settings;
    const char *on = invocation_value(invocation, "--on");
    const char *job_on = invocation_value(invocation, "--job-on");
    if (on && !backend_parse(on, &settings->backend))
        return error_refuse(error, "--on takes sim, gpu or slurm, not '%s'.", on);
    if (job_on && strcmp(job_on, "sim") != 0 && strcmp(job_on, "gpu") != 0)
        return error_refuse(error, "--job-on takes sim or gpu, not '%s'.", job_on);
    if (job_on)
        settings->job_on_sim = strcmp(job_on, "sim") == 0;
    settings->skip_simulator = invocation_has(invocation, "--skip-sim");
    return true;
}

static bool take_names(struct invocation *invocation, struct error *error) {
    struct settings *settings = &invocation->settings;
    const struct {
        const char *flag;
        char **field;
    } names[] = {{"--arch", &settings->architecture}, {"--partition", &settings->partition},
                 {"--account", &settings->account},   {"--reservation", &settings->reservation},
                 {"--gres", &settings->gres},         {"--time", &settings->time}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = invocation_value(invocation, names[i].flag);
        if (value)
            text_replace(names[i].field, text_copy(value));
    }
    const char *arch = invocation_value(invocation, "--arch");
    return !arch ||
           ((text_starts_with(arch, "gfx") || text_starts_with(arch, "sm_")) &&
            !arch[strspn(arch, "abcdefghijklmnopqrstuvwxyz0123456789_")]) ||
           error_refuse(error, "--arch takes a name such as gfx90a or sm_90, not '%s'.", arch);
}

bool invocation_settle_backend(struct invocation *invocation, struct error *error) {
    char *workspace = invocation_own_workspace(invocation);
    bool loaded = settings_load(&invocation->settings, workspace, error);
    free(workspace);
    return loaded && take_places(invocation, error) && take_names(invocation, error);
}
