# shellcheck shell=bash
# The forms, names and locales that people's files come in. Source it after answers.sh.

# shellcheck disable=SC2034
FORMS=(plain bom crlf cr crcrlf utf16 utf16be_unmarked utf32 latin1 no_final_newline)
export ODD="it's \"my\" \$HOME é"

# save_as FORM: filters UTF-8 text.
save_as() {
    case $1 in
    plain) cat ;;
    bom) printf '\xef\xbb\xbf' && cat ;;
    crlf) sed 's/$/\r/' ;;
    cr) tr '\n' '\r' ;;
    crcrlf) sed 's/$/\r\r/' ;;
    utf16) sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16 ;;
    utf16be_unmarked) iconv -f UTF-8 -t UTF-16BE ;;
    utf32) iconv -f UTF-8 -t UTF-32 ;;
    latin1) iconv -f UTF-8 -t LATIN1 ;;
    no_final_newline) head -c -1 ;;
    esac
}

# write_program FILE: an answer to vector_scale, with a main, that is out of bounds on line 6.
write_program() {
    sed '1s/$/ Größe, été./' "$NO_GUARD" >"$1"
    echo 'int main() { double v[3] = {}; vector_scale(v, v, 0.5, 3); } // fin' >>"$1"
}

# use_locale NAME CHARACTER_SET: compiles it, since the machine may have none but C.
use_locale() {
    mkdir -p "$BUILT/test-locales"
    export LOCPATH=$BUILT/test-locales
    [[ -s $LOCPATH/$1.$2/LC_COLLATE ]] || localedef -i "$1" -f "$2" "$LOCPATH/$1.$2"
    export LC_ALL=$1.$2
}
