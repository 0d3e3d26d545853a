#compdef hiptutor
# Completion for hiptutor. Commands, flags and exercises are asked of the program itself.

local program=${~words[1]} i
local -a command place choices
for ((i = 2; i < CURRENT; i++)); do
    case $words[i] in
    -C | --course) place+=($words[i] ${(Q)words[i+1]}) && ((++i)) ;;
    --on | --job-on) ((++i)) ;;
    -*) ;;
    *) [[ -z $command || $command == course ]] && command+=($words[i]) ;;
    esac
done

if [[ $words[CURRENT-1] == --on ]]; then
    choices=(sim gpu slurm)
elif [[ $words[CURRENT-1] == --job-on ]]; then
    choices=(sim gpu)
elif [[ $words[CURRENT-1] == (-C|--course|--file) ]]; then
    choices=()
elif [[ $words[CURRENT] == -* ]]; then
    choices=($($program $command --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p'))
elif [[ -z $command ]]; then
    choices=($($program --help | sed -n '/^Commands:/,/^$/ s/^  \([a-z][a-z]*\).*/\1/p'))
elif [[ $command == course ]]; then
    choices=($($program --help | sed -n 's/^  course \([a-z]*\).*/\1/p'))
elif [[ $command == (show|check|watch|hint|solution|reset|history|restore) ]]; then
    choices=($($program $place list --json 2>/dev/null | grep -o '"id": *"[A-Za-z0-9_-]*"' | cut -d'"' -f4))
fi

compadd -a choices || _files
