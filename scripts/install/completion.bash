# shellcheck shell=bash
# Completion for hiptutor. Commands, flags and exercises are asked of the program itself.

_hiptutor() {
    local program=$1 current=$2 previous=$3 word choices command=() place=() i
    for ((i = 1; i < COMP_CWORD; i++)); do
        word=${COMP_WORDS[i]}
        if [[ $word == -C || $word == --course ]]; then
            place+=("$word" "${COMP_WORDS[++i]}")
        elif [[ $word == --on || $word == --job-on ]]; then
            ((++i))
        elif [[ $word != -* && (${#command[@]} == 0 || ${command[*]} == course) ]]; then
            command+=("$word")
        fi
    done
    program=${program/#\~\//$HOME/}
    if [[ $previous == --on ]]; then
        choices="sim gpu slurm"
    elif [[ $previous == --job-on ]]; then
        choices="sim gpu"
    elif [[ $previous == -C || $previous == --course || $previous == --file ]]; then
        choices=
    elif [[ $current == -* ]]; then
        choices=$("$program" "${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p')
    else
        case ${command[*]} in
        "") choices=$("$program" --help | sed -n '/^Commands:/,/^$/ s/^  \([a-z][a-z]*\).*/\1/p' | sort -u) ;;
        course) choices=$("$program" --help | sed -n 's/^  course \([a-z]*\).*/\1/p') ;;
        show | check | watch | hint | solution | reset | history | restore)
            choices=$("$program" "${place[@]}" list --json 2>/dev/null | grep -o '"id": *"[A-Za-z0-9_-]*"' | cut -d'"' -f4)
            ;;
        *) choices= ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -F _hiptutor hiptutor
