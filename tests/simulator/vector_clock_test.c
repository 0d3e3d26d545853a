/* Vector clocks share their nodes and remember joins. Plain arrays do neither, and must agree. */
#include "simulator/support/vector_clock.h"

#include "simulator/isa/bits.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

enum { CLOCKS = 6, KEYS = 80, STEPS = 40000 };
enum step { RAISE, JOIN, JOIN_AGAIN, ASSIGN, CLEAR, KINDS_OF_STEP };

static unsigned below(uint64_t *seed, unsigned end) {
    return (unsigned)(bits_mix(++*seed) % end);
}

static void random_steps_agree_with_arrays(void **state) {
    (void)state;
    struct vector_clock *clocks[CLOCKS] = {0};
    uint64_t times[CLOCKS][KEYS] = {0}, seed = 1;
    for (uint64_t time = 1; time <= STEPS; time++) {
        unsigned to = below(&seed, CLOCKS), from = below(&seed, CLOCKS), key = below(&seed, KEYS);
        switch ((enum step)below(&seed, time % KEYS ? CLEAR : KINDS_OF_STEP)) {
        case RAISE: vector_clock_raise(&clocks[to], key, times[to][key] = time); break;
        case ASSIGN:
            vector_clock_assign(&clocks[to], clocks[from]);
            memmove(times[to], times[from], sizeof *times);
            break;
        case CLEAR:
            vector_clock_assign(&clocks[to], NULL);
            memset(times[to], 0, sizeof *times);
            break;
        default:
            vector_clock_join(&clocks[to], clocks[from]);
            for (key = 0; key < KEYS; key++)
                times[to][key] = GREATER(times[to][key], times[from][key]);
        }
        for (unsigned clock = 0; clock < CLOCKS; clock++)
            for (key = 0; key < KEYS; key++)
                assert_int_equal(vector_clock_at(clocks[clock], key), times[clock][key]);
    }
    for (unsigned clock = 0; clock < CLOCKS; clock++)
        vector_clock_assign(&clocks[clock], NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_steps_agree_with_arrays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
