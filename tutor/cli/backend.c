/* The flags that say where programs run, for every command that runs them. */
#include "tutor/cli/command.h"

const struct flag backend_flags[] = {
    {"--on", "sim|gpu|slurm", "Run on the simulated MI210, this machine's GPU, or through Slurm"},
    {0},
};

bool invocation_settle_backend(struct invocation *invocation, struct error *error) {
    const char *on = invocation_value(invocation, "--on");
    return !on || backend_parse(on, &invocation->settings.backend) ||
           error_refuse(error, "--on takes sim, gpu or slurm, not '%s'.", on);
}
