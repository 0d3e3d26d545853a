#!/bin/bash
# Writes the manual page from the program's own help, so that the two cannot disagree.
#   scripts/install/manual.sh PROGRAM
set -euo pipefail
program=$1

# An indented line is a term and its description, or else goes on with the description before it.
as_roff() {
    sed -e 's/\\/\\e/g; s/-/\\-/g' | awk -v shared="$1" '
        /^Usage: / { sub(/^Usage: /, ""); print ".B " $0; next }
        /^Commands:/ { skipping = 1; next }
        /^$/ { skipping = 0; print ".PP"; next }
        skipping || /^Flags:/ { next }
        /^  [^ ]/ {
            sub(/^  /, ""); term = $0; sub(/  .*/, "", term); sub(/.*  /, "")
            repeated = !shared && term ~ /^\\-(C|\\-course|\\-help|\\-version)( |$)/
            if (!repeated) { print ".TP"; print ".B " term; if ($0 != term) print "\\&" $0 }
            next
        }
        /^ / { sub(/^ +/, ""); if (!repeated) print "\\&" $0; next }
        /^Exit status/ && !shared { next }
        { print "\\&" $0 }'
}

cat <<ROFF
.TH HIPTUTOR 1 "" "$("$program" --version)"
.SH NAME
hiptutor \- learn, teach and grade HIP GPU programming
.SH DESCRIPTION
ROFF
"$program" --help | as_roff 1
echo .SH COMMANDS
"$program" --help | sed -n '/^Commands:/,/^$/ s/^  \([a-z][a-z ]*[a-z]\)\b.*/\1/p' | sed 's/  .*//' |
    while read -r -a command; do
        echo ".SS ${command[*]}"
        "$program" "${command[@]}" --help | as_roff 0
    done
cat <<'ROFF'
.SH FILES
.TP
.I ~/hiptutor
The default workspace.
.TP
.I $XDG_CONFIG_HOME/hiptutor/settings.lua
Your settings.
.TP
.I $XDG_CACHE_HOME/hiptutor
Precompiled headers and built programs. It is safe to delete.
.SH SEE ALSO
.BR hipcc (1),
.BR git (1),
and the manual in
.I share/doc/hiptutor
beside this program's
.I bin
folder.
ROFF
