#!/bin/bash
# Many ways to get one exercise right or wrong, and the slower ways to build a program.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
source "$ROOT/tests/lib/answers.sh"

test_several_files_with_relocatable_device_code() {
    mkdir "odd \$place"
    printf '#include <hip/hip_runtime.h>\n__device__ int at(const int *p, int i) {\n return p[i];\n}\n' >"odd \$place/at it.cpp"
    cat >main.cpp <<'END'
#include <hip/hip_runtime.h>
__device__ int at(const int *p, int i);
__global__ void k(int *p) { *p = at(p, 1); }
int main() { int *p; puts(NOTE); hipMalloc(&p, 4); k<<<1, 1>>>(p); hipFree(p); }
END
    expect_status 1 hiptutor run -fgpu-rdc '-DNOTE="a; b"' main.cpp "odd \$place/at it.cpp" --report report.json
    expect_text stdout 'a; b'
    expect_json report.json '.findings[0] | .kind == "out-of-bounds" and .line == 3 and (.file | endswith("place/at it.cpp"))'
}

test_a_binary_whose_rpath_leads_to_the_real_runtime() {
    hipcc --offload-arch=gfx90a -w -DFIXED "$ROOT/tests/cases/mistakes/no_guard.cpp" -o built \
        -Wl,--disable-new-dtags -Wl,-rpath,/usr/lib/x86_64-linux-gnu
    expect_status 0 hiptutor run built
    expect_text stdout ok
}

test_a_toolchain_that_hides_its_commands_still_works() {
    user_settings 'return settings { hipcc = "./hipcc" }'
    cat >"$HOME/.config/hiptutor/hipcc" <<END
#!/bin/sh
case "\$*" in *-###*) exit 1 ;; esac
exec $(command -v hipcc) "\$@"
END
    chmod +x "$HOME/.config/hiptutor/hipcc"
    check_file 0 "$RIGHT"
    check_file 1 "$NO_GUARD"
    expect_first out-of-bounds 6
}

test_a_cold_shared_damaged_or_unwritable_cache_changes_nothing() {
    local file
    export XDG_CACHE_HOME="$PWD/my cache"
    hiptutor check vector_scale --file "$RIGHT" >other &
    check_file 1 "$NO_GUARD"
    wait $!
    for file in "$XDG_CACHE_HOME"/hiptutor/shared/*.pch; do
        touch -r "$file" stamp
        shred -n1 -x "$file"
        touch -r stamp "$file"
    done
    { cat "$RIGHT" && echo '// edited'; } >edited.cpp
    check_file 0 edited.cpp
    find "$XDG_CACHE_HOME" -type f -exec truncate -s 100 {} +
    check_file 0 "$RIGHT"
    XDG_CACHE_HOME=/dev/null/cache check_file 1 "$NO_GUARD"
}

test_device_code_larger_than_the_usual_blank() {
    printf '#include <hip/hip_runtime.h>\n__device__ int table[300000] = {1, 2, 3};\n' >p.cpp
    printf '__global__ void k() { printf("%%d", table[2]); }\nint main() { k<<<1, 1>>>(); hipDeviceSynchronize(); }\n' >>p.cpp
    expect_status 0 hiptutor run p.cpp
    expect_equal "$(cat stdout)" 3
}

if (($# == 0)); then
    for file in "$ROOT"/tests/cases/spellings/*.cpp; do
        run_case "$(basename "$file" .cpp)" expect_spelling "$file"
    done
fi
run_tests "$@"
