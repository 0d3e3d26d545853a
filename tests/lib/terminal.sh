# shellcheck shell=bash
# Driving a program through a real terminal. Source it after test.sh.

terminal() { tmux -u -f /dev/null -S "$HOME/tmux" "$@"; }

# terminal_open COLUMNS ROWS COMMAND...: the window stays after the command, showing "[ended N]".
terminal_open() {
    local columns=$1 rows=$2
    shift 2
    trap 'terminal kill-server 2>/dev/null || true' EXIT
    # A new server would race with the end of an old one.
    local old
    old=$(terminal display-message -p '#{session_name}' 2>/dev/null || true)
    # shellcheck disable=SC2016
    terminal new-session -d -x "$columns" -y "$rows" bash -c \
        'trap : INT; stty -g >~/stty-before; "$@"; s=$?; stty -g >~/stty-after; echo "[ended $s]"; sleep 600' \
        - env TERM=tmux-256color "$@" \; set-option -g status off
    [[ -z $old ]] || terminal kill-session -t "$old"
}

press() { terminal send-keys "$@"; }
type_text() { terminal send-keys -l -- "$1"; }
resize() { terminal resize-window -x "$1" -y "$2"; }

# Leaves the screen's text in ./screen.
capture() { terminal capture-pane -p >screen; }

# wait_until COMMAND...: until it succeeds on a fresh capture. The limit only ends a test that hangs.
wait_until() {
    local deadline=$((SECONDS + ${SCREEN_PATIENCE:-120}))
    until capture && "$@"; do
        ((SECONDS < deadline)) || fail "never true: $*" "$(cat screen)"
        sleep 0.03
    done
}

screen_has() { grep -qF -- "$1" screen; }
screen_lacks() { ! screen_has "$1"; }
wait_for() { wait_until screen_has "$1"; }
wait_for_no() { wait_until screen_lacks "$1"; }

screen_is() {
    sed -E 's/20[0-9]{2}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}/YYYY-MM-DD hh:mm/; s/estimated [0-9.]+ us/estimated N us/; s/after step [0-9]+/after step N/' screen >screen.masked
    diff -u "$1" screen.masked >screen.diff 2>&1
}

# expect_screen NAME: the screen comes to be tests/fixtures/screens/NAME.txt. With SCREEN_DUMPS set
# to a folder, a copy with its colours is left there.
expect_screen() {
    local file=$ROOT/tests/fixtures/screens/$1.txt
    if [[ -n ${UPDATE_SCREENS:-} ]]; then
        sleep 0.5
        capture
        screen_is "$file" || cp screen.masked "$file"
    fi
    (SCREEN_PATIENCE=20 wait_until screen_is "$file") 2>/dev/null || fail "$(cat screen.diff)"
    [[ -z ${SCREEN_DUMPS:-} ]] || terminal capture-pane -p -e -N >"$SCREEN_DUMPS/${1//\//-}.ansi"
}

# The program has ended with that status, and left the terminal as it found it.
expect_terminal_restored() {
    wait_for "[ended $1]"
    cmp "$HOME/stty-before" "$HOME/stty-after"
    expect_equal "$(terminal display-message -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}')" "0 1 0"
}

# The process that terminal_open started.
terminal_program() { pgrep -P "$(terminal display-message -p '#{pane_pid}')"; }
