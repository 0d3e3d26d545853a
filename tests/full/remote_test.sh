#!/bin/bash
# submit and review --fetch over SSH and HTTPS, against servers of the test's own on loopback.
# shellcheck source=tests/lib/test.sh
source "$(dirname "$0")/../lib/test.sh"
# shellcheck source=tests/lib/class.sh
source "$ROOT/tests/lib/class.sh"
# shellcheck source=tests/lib/slurm.sh
source "$ROOT/tests/lib/slurm.sh"

prepare() {
    unset SSH_AUTH_SOCK {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
    until PORT=$((30000 + RANDOM % 2000)) && port_is_free $PORT; do :; done
    git init -q --bare ada.git
    hiptutor init mine >/dev/null
    claim mine vector_scale pass "$RIGHT"
}

serve() {
    "$@" 2>server.log &
    # shellcheck disable=SC2064
    trap "kill $!" EXIT
    while port_is_free "$PORT"; do
        kill -0 $!
        sleep 0.05
    done
}

expect_round_trip() {
    expect_status 0 hiptutor -C mine submit "$1"
    claim mine matvec pass "$RIGHT"
    expect_status 0 hiptutor -C mine submit
    expect_equal "$(git -C ada.git rev-parse main)" "$(git -C mine rev-parse HEAD)"
    printf 'login,remote\nada,%s\n' "$1" >roster.csv
    expect_status 0 hiptutor review --roster roster.csv --fetch fetched --json
    expect_json stdout '.students[0].passed == 2'
}

test_ssh() {
    prepare
    mkdir -p "$HOME/.ssh"
    ((EUID != 0)) || mkdir -p /run/sshd
    ssh-keygen -q -t ed25519 -N '' -f host_key
    ssh-keygen -q -t ed25519 -N '' -f key
    serve /usr/sbin/sshd -D -e -f /dev/null -h "$PWD/host_key" -o ListenAddress=127.0.0.1:$PORT -o PidFile=none \
        -o AuthorizedKeysFile="$PWD/key.pub" -o StrictModes=no -o PasswordAuthentication=no
    local url
    url=ssh://$(id -un)@127.0.0.1:$PORT$PWD/ada.git
    cp key "$HOME/.ssh/id_ed25519"
    expect_status 3 hiptutor -C mine submit "$url"
    expect_text stderr hostkey
    echo "[127.0.0.1]:$PORT $(cat host_key.pub)" >"$HOME/.ssh/known_hosts"
    expect_round_trip "$url"
    rm "$HOME/.ssh/id_ed25519"
    expect_status 3 hiptutor -C mine submit "$url"
    expect_text stderr ssh-add
}

# One server, which is two hosts by its two names.
serve_https() {
    openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=127.0.0.1 \
        -addext subjectAltName=DNS:127.0.0.1,DNS:localhost 2>/dev/null
    export GIT_PROJECT_ROOT=$PWD
    serve socat OPENSSL-LISTEN:"$PORT",bind=127.0.0.1,fork,cert=cert.pem,key=key.pem,verify=0 \
        EXEC:"perl $ROOT/tests/fixtures/git_http.pl"
}

test_https() {
    prepare
    serve_https
    local url=https://ada@127.0.0.1:$PORT/ada.git
    HIPTUTOR_GIT_TOKEN=token expect_status 3 hiptutor -C mine submit $url
    expect_text stderr certificate
    export GIT_SSL_CAINFO=$PWD/cert.pem
    expect_status 3 hiptutor -C mine submit $url
    expect_text stderr HIPTUTOR_GIT_TOKEN
    expect_status 0 hiptutor -C mine submit ${url/ada@/ada:token@}
    expect_no_text stdout token
    expect_no_text mine/.git/hiptutor/remote token
    export HIPTUTOR_GIT_TOKEN=token
    expect_round_trip $url
}

test_the_token_goes_only_to_the_host_that_was_meant() {
    prepare
    serve_https
    hiptutor -C mine submit ada.git
    export GIT_SSL_CAINFO=$PWD/cert.pem HIPTUTOR_GIT_TOKEN=token
    local ours=127.0.0.1:$PORT other=localhost:$PORT fetch=(hiptutor review --roster roster.csv --fetch fetched --json)
    local secret
    secret="Basic $(printf ada:token | base64)"
    printf '%s\n' login,remote "ada,https://ada@$ours/ada.git" "eve,https://ada@$other/ada.git" >roster.csv
    expect_status 3 "${fetch[@]}"
    expect_text stderr 'withheld because the roster has addresses elsewhere too, such as that of eve'
    expect_no_text requests "$secret"
    expect_status 3 "${fetch[@]}" --token-host "$ours"
    expect_json stdout '.students[0].passed == 1 and (.students[1].problem | test("does not name localhost"))'
    expect_text requests "127.0.0.1 $secret"
    expect_no_text requests "localhost $secret"

    rm requests
    printf '%s\n' login,remote "ada,https://ada@$ours/moved-to/$ours/ada.git" \
        "eve,https://ada@$ours/moved-to/$other/ada.git" none, >roster.csv
    expect_status 3 "${fetch[@]}"
    expect_json stdout '.students[0].problem == null and (.students[1].problem | test("redirect"))'
    expect_no_text requests localhost
    expect_status 2 "${fetch[@]}" --token-host 'a b'
}

test_the_token_never_goes_out_in_the_clear() {
    prepare
    export GIT_PROJECT_ROOT=$PWD HIPTUTOR_GIT_TOKEN=token
    serve socat TCP-LISTEN:$PORT,bind=127.0.0.1,fork EXEC:"perl $ROOT/tests/fixtures/git_http.pl"
    expect_status 3 hiptutor -C mine submit http://ada@127.0.0.1:$PORT/ada.git </dev/null
    expect_text stderr 'accepted no key or password'
}

run_tests "$@"
