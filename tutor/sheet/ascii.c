/* ASCII in place of other characters. */
#include "tutor/sheet/ascii.h"

#include "grader/base/memory.h"

char ascii_for_diagram(wchar_t code) {
    static const struct {
        char ascii;
        const wchar_t *others;
    } likenesses[] = {
        {'-', L"─━┄┅┈┉╌╍╴╶–—−‑"},
        {'=', L"═≡▓"},
        {'|', L"│┃║┆┇┊┋╎╏╵╷▏▕↕"},
        {'#', L"█■▇▆▅▉▊▋▌▐▀▪"},
        {'x', L"▒×✗✘╳"},
        {'.', L"░·…⋯▁□▫"},
        {'o', L"○◦°"},
        {'*', L"●•◆★"},
        {'+', L"✓✔±"},
        {'>', L"→▶►▸›»⇒≥↪"},
        {'<', L"←◀◄◂‹«⇐≤"},
        {'^', L"↑▲▴"},
        {'v', L"↓▼▾"},
        {'/', L"╱↗↙÷"},
        {'\\', L"╲↘↖"},
        {'~', L"≈↔◐"},
        {'\'', L"‘’′"},
        {'"', L"“”″"},
        {':', L"⋮"},
        {'_', L"▂▃▄"},
        {' ', L"\u00a0\u2009\u202f"},
        {'0', L"₀⁰"},
        {'1', L"₁¹"},
        {'2', L"₂²"},
        {'3', L"₃³"},
        {'a', L"àáâãäåα"},
        {'c', L"ç"},
        {'e', L"èéêë"},
        {'i', L"ìíîï"},
        {'n', L"ñ"},
        {'o', L"òóôõöø"},
        {'u', L"ùúûüµμ"},
    };
    if (code < 0x80)
        return (char)code;
    for (size_t i = 0; i < COUNT_OF(likenesses); i++)
        if (wcschr(likenesses[i].others, code))
            return likenesses[i].ascii;
    if (code >= L'─' && code <= L'╿')
        return '+';
    return code >= L'▀' && code <= L'▟' ? '#' : '?';
}

const char *ascii_for_prose(wchar_t code) {
    static const struct {
        wchar_t code;
        const char *ascii;
    } spellings[] = {
        {L'→', "->"},     {L'←', "<-"},    {L'↔', "<->"},  {L'⇒', "=>"},  {L'≤', "<="},
        {L'≥', ">="},     {L'≠', "!="},    {L'±', "+/-"},  {L'…', "..."}, {L'—', "--"},
        {L'²', "^2"},     {L'³', "^3"},    {L'√', "sqrt"}, {L'π', "pi"},  {L'α', "alpha"},
        {L'β', "beta"},   {L'Δ', "Delta"}, {L'Σ', "sum"},  {L'∑', "sum"}, {L'∞', "infinity"},
        {L'λ', "lambda"}, {L'∂', "d"},     {L'·', "-"},    {L'½', "1/2"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i].code == code)
            return spellings[i].ascii;
    return NULL;
}
