/* Where and how programs are built and run. */
#include "grader/settings/settings.h"

#include <string.h>

static const char *const backend_names[] = {
    [BACKEND_SIM] = "sim", [BACKEND_GPU] = "gpu", [BACKEND_SLURM] = "slurm"};

const char *backend_name(enum backend backend) {
    return backend_names[backend];
}

bool backend_parse(const char *name, enum backend *backend) {
    for (size_t i = 0; i < COUNT_OF(backend_names); i++)
        if (strcmp(name, backend_names[i]) == 0) {
            *backend = (enum backend)i;
            return true;
        }
    return false;
}

void settings_free(struct settings *settings) {
    char *strings[] = {settings->hipcc,     settings->nvcc,    settings->architecture,
                       settings->partition, settings->account, settings->reservation,
                       settings->gres,      settings->time,    settings->job_folder};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    ARRAY_EACH(module, settings->modules)
        free(*module);
    ARRAY_FREE(settings->modules);
    *settings = (struct settings){0};
}
