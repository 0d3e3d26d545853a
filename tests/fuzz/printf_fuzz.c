/* Any bytes, as the format and the arguments of a kernel's printf.
 * Sources: simulator/device/hostcall_format.c */
#include "simulator/device/hostcall.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static FILE *nowhere;
    if (!nowhere)
        nowhere = fopen("/dev/null", "we");
    size_t count = size / sizeof(uint64_t);
    if (count == 0)
        return 0;
    uint64_t *words = malloc(count * sizeof *words);
    require(nowhere && words);
    memcpy(words, bytes, count * sizeof *words);
    hostcall_format(nowhere, words, count);
    free(words);
    return 0;
}
