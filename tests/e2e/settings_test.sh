#!/bin/bash
# Settings files, doctor, and back ends that are not there.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/answers.sh"
source "$ROOT/tests/lib/workspace.sh"

test_doctor_tries_each_part_and_settings_apply_in_order() {
    hide_gpus
    export HIPTUTOR_SITE_SETTINGS=$PWD/site.lua
    echo 'return settings { partition = "site", account = "site", gres = "site", time = 5, modules = { "rocm/6.2" } }' >site.lua
    user_settings 'return settings { partition = "user", account = "user", gres = "user" }'
    new_workspace "$HOME/hiptutor"
    printf '\xef\xbb\xbfreturn settings { partition = "workspace", account = "workspace" }\r\n' >settings.lua
    expect_status 0 hiptutor doctor --json --partition flag
    expect_json stdout '.settings | [.partition, .account, .gres, .time, .modules] ==
        ["flag", "workspace", "user", "5", ["rocm/6.2"]]'
    expect_json stdout '[.parts[] | {(.part): .status}] | add |
        [.compiler, .simulator, .sandbox, .gpu] == ["ok", "ok", "ok", "missing"]'
}

test_a_faulty_settings_file_gets_its_line() {
    user_settings $'\nreturn settings { partiton = "gpu" }'
    check_file 2 "$RIGHT"
    expect_text stderr "settings.lua:2"
    expect_text stderr "no field 'partiton'"
    user_settings 'os.execute("touch made")'
    check_file 2 "$RIGHT"
    [[ ! -e made ]]
}

test_without_a_gpu_nothing_falls_back() {
    hide_gpus
    user_settings 'return settings { on = "gpu" }'
    check_file 3 "$NO_GUARD"
    expect_json stdout '.verdict == "error" and .backend == "gpu" and (.reason | contains("no GPU"))'
    expect_status 3 hiptutor run "$ROOT/tests/cases/mistakes/no_guard.cpp"
    check_file 1 "$NO_GUARD" --on sim
}

test_without_slurm_the_reason_is_given() {
    expect_status 3 env PATH=/nonexistent "$BUILT/bin/hiptutor" check vector_scale --file "$RIGHT" \
        --on slurm --job-on sim --json
    expect_json stdout '.verdict == "error" and (.reason | contains("no sbatch"))'
    expect_equal "$(ls "$HOME/.local/state/hiptutor/jobs")" ""
}

run_tests "$@"
