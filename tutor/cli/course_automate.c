/* hiptutor course gradescope, and hiptutor course workflow */
#include "grader/base/file.h"
#include "tutor/classroom/escape.h"
#include "tutor/classroom/zip.h"
#include "tutor/cli/class.h"
#include "tutor/cli/output.h"

#include <string.h>

#define ASSIGNMENT_FLAG \
    { FLAG_ASSIGNMENT, "ID", "Grade that assignment of the course" }

static const char setup_script[] =
    "#!/bin/bash\n"
    "set -eu\n"
    "cd \"$(dirname \"$0\")\"\n"
    "chmod -R a+rX hiptutor\n"
    "chmod -R a+x hiptutor/bin hiptutor/lib hiptutor/share/hiptutor/harness\n"
    "packages() { bash hiptutor/share/hiptutor/packages.sh \"$@\"; }\n"
    "packages container autograder\n"
    "if find hiptutor/bin hiptutor/lib -type f -exec ldd {} + 2>/dev/null | grep -q 'not found'; "
    "then\n"
    "    packages bundle\n"
    "fi\n"
    "hiptutor/bin/hiptutor --version || {\n"
    "    echo 'This hiptutor was built for another system. Make the zip with the one from the "
    "bundle.' >&2\n"
    "    exit 1\n"
    "}\n";

static const char grading_script[] =
    "#!/bin/bash\n"
    "set -u\n"
    "export HOME=${HOME:-/root} LANG=C.UTF-8\n"
    "cd /autograder || exit\n"
    "out=$(mktemp -d)\n"
    "submitted=$(jq -r '.created_at // empty' submission_metadata.json)\n"
    "source/hiptutor/bin/hiptutor grade submission --student submitter --out \"$out/grades\" \\\n"
    "    ${submitted:+--submitted \"submitter=$submitted\"}%s >\"$out/log\" 2>&1\n"
    "cat \"$out/log\"\n"
    "mkdir -p results\n"
    "cp \"$out/grades/gradescope/submitter/results.json\" results/ ||\n"
    "    jq -Rs '{score: 0, output: (\"Nothing was graded, so this score is not final.\\n\" + .)}' "
    "\\\n"
    "        \"$out/log\" >results/results.json\n";

static bool choose_work(const struct invocation *invocation, struct class *class,
                        struct error *error) {
    return class_choose(class, invocation, error) &&
           (class->assignment || invocation_has(invocation, FLAG_EXERCISES) ||
            error_refuse(error, "Say what is graded, with --assignment ID or --exercises A,B."));
}

/* For the autograder's `grade`, as a shell wants them. */
static char *grading_flags(const struct invocation *invocation) {
    static const enum flag_id handed_on[] = {FLAG_ASSIGNMENT, FLAG_EXERCISES, FLAG_POINTS};
    struct text flags = {0};
    for (size_t i = 0; i < COUNT_OF(handed_on); i++)
        if (invocation_has(invocation, handed_on[i])) {
            text_add_format(&flags, " %s ", flag_name(handed_on[i]));
            escape_shell(&flags, invocation_value(invocation, handed_on[i]));
        }
    text_add(&flags, invocation_has(invocation, FLAG_COURSE) ? " --course source/course" : "");
    text_add(&flags, invocation_has(invocation, FLAG_NO_SANDBOX) ? " --no-sandbox" : "");
    return text_take(&flags);
}

static void add_parts(struct zip *zip, const char *name, const char *root,
                      const char *const *parts) {
    for (; *parts; parts++) {
        char *inner = text_format("%s/%s", name, *parts),
             *path = root ? text_format("%s/%s", root, *parts) : file_installed(*parts);
        if (file_exists(path))
            zip_add_path(zip, inner, path);
        free(inner), free(path);
    }
}

static enum status make_autograder(const struct invocation *invocation, struct error *error) {
    struct class class;
    bool done = choose_work(invocation, &class, error);
    if (done) {
        char *flags = grading_flags(invocation), *script = text_format(grading_script, flags);
        struct zip *zip = zip_create(invocation->operands.items[0]);
        zip_add_script(zip, "setup.sh", setup_script);
        zip_add_script(zip, "run_autograder", script);
        add_parts(zip, "hiptutor", NULL,
                  (const char *const[]){"bin/hiptutor", "lib/hiptutor", "share/hiptutor", NULL});
        if (invocation_has(invocation, FLAG_COURSE))
            add_parts(zip, "course", class.course->folder,
                      (const char *const[]){"lessons", "templates", "kernels", "expected", NULL});
        done = zip_finish(zip, error);
        free(flags), free(script);
    }
    if (done)
        output_say("Wrote %s. Upload it as the autograder. It holds the solutions, so keep it from "
                   "the students.",
                   invocation->operands.items[0]);
    class_free(&class);
    return done ? STATUS_SUCCESS : error->status;
}

const struct command command_course_gradescope = {
    .name = "course gradescope",
    .operands = "ZIP",
    .least = 1,
    .most = 1,
    .summary = "Make an autograder for Gradescope",
    .details = "The zip holds this hiptutor, the course that `--course` names, and the two scripts "
               "that Gradescope runs.",
    .flags =
        (const struct flag[]){ASSIGNMENT_FLAG,
                              EXERCISES_FLAG,
                              {FLAG_POINTS, "N", "What a pass earns, without an assignment"},
                              {FLAG_NO_SANDBOX, NULL,
                               "For a container that cannot make one: submissions can then cheat"},
                              {0}},
    .run = make_autograder,
};

static void add_workflow(struct text *out, const char *bundle, const char *course,
                         const char *flags) {
    text_add(out, "# Checks the answers at each push. This is advice: a grade comes from the "
                  "instructor's own check.\n"
                  "name: hiptutor\non: push\npermissions:\n  contents: read\njobs:\n  check:\n    "
                  "runs-on: ubuntu-latest\n"
                  "    container: debian:13\n    steps:\n      - name: Install\n        run: |\n"
                  "          apt-get update -qq\n          apt-get install -qq -y "
                  "--no-install-recommends ca-certificates curl git\n"
                  "          mkdir -p /opt/hiptutor\n          curl -fsSL ");
    escape_shell(out, bundle);
    text_add(out, " | tar -xz --strip-components=1 -C /opt/hiptutor\n          bash "
                  "/opt/hiptutor/share/hiptutor/packages.sh container\n");
    if (course) {
        text_add(out, "          git clone -q --depth 1 ");
        escape_shell(out, course);
        text_add(out, " /opt/course\n");
    }
    text_add_format(out,
                    "      - uses: actions/checkout@v4\n      - name: Check\n        run: |\n"
                    "          /opt/hiptutor/bin/hiptutor%s grade . --student you --no-sandbox "
                    "--out /tmp/grades%s\n"
                    "          cat /tmp/grades/feedback/you.txt\n          grep -q '^you,.*,pass' "
                    "/tmp/grades/totals.csv\n",
                    course ? " --course /opt/course" : "", flags);
}

/* A workflow's runner expands ${{ }} even within a shell's quotes. */
static bool is_plain(const char *address) {
    return !address || (!strpbrk(address, "\r\n") && !strstr(address, "${{"));
}

static enum status make_workflow(const struct invocation *invocation, struct error *error) {
    const char *bundle = invocation_value(invocation, FLAG_BUNDLE),
               *course = invocation_value(invocation, FLAG_FROM),
               *path = invocation->operands.items[0];
    struct class class;
    struct text out = {0}, ids = {0};
    char *folder = file_folder(path);
    bool done =
        choose_work(invocation, &class, error) &&
        (bundle || error_refuse(error, "Say where the workflow finds hiptutor: --bundle URL, of "
                                       "the file that `make bundle` writes.")) &&
        (course || !invocation_has(invocation, FLAG_COURSE) ||
         error_refuse(error, "Say where the workflow finds the exported course: --from URL.")) &&
        ((is_plain(bundle) && is_plain(course)) ||
         error_refuse(error, "An address cannot hold a line break or ${{."));
    /* By their ids, so that a push after the due time is still checked. */
    ARRAY_EACH(exercise, class.exercises)
        text_add_format(&ids, "%s%s", ids.length ? "," : " --exercises ", (*exercise)->id);
    if (done)
        add_workflow(&out, bundle, course, text_string(&ids));
    done =
        done && file_make_folder(folder, error) && file_write(path, out.bytes, out.length, error);
    if (done)
        output_say("Wrote %s. It belongs in .github/workflows/ of each student's repository.",
                   path);
    text_free(&out), text_free(&ids);
    class_free(&class);
    free(folder);
    return done ? STATUS_SUCCESS : error->status;
}

const struct command command_course_workflow = {
    .name = "course workflow",
    .operands = "FILE --bundle URL",
    .least = 1,
    .most = 1,
    .summary = "Make a GitHub Actions workflow that checks each push",
    .flags =
        (const struct flag[]){ASSIGNMENT_FLAG,
                              EXERCISES_FLAG,
                              {FLAG_BUNDLE, "URL", "Where hiptutor's bundle can be downloaded"},
                              {FLAG_FROM, "URL", "The git address of the exported course"},
                              {0}},
    .run = make_workflow,
};
