/* An observer that the engine knows nothing of: this file is all that it takes. It is a toy cache,
 * which counts a miss for each granule's first access. */
#include "tests/simulator/test_device.h"

#include "simulator/device/state.h"

struct totals {
    uint64_t misses, bytes_read, bytes_written, lanes_outside, instructions, waves;
    unsigned starts, finishes;
    int32_t first_overwritten, first_stored;
};

/* Workers run side by side, so each adds to totals of its own. */
static void on_access(const struct observer *self, const struct access_event *event) {
    struct totals *mine = worker_state_of(self, event->wave->worker);
    mine->lanes_outside += (unsigned)__builtin_popcountll(event->outside);
    EACH_RUN(part, event) {
        if (event->outside & run_lanes(part->run) || part->allocation->kind != MEMORY_DEVICE)
            continue;
        atomic_bool *cached = shadow_of(self, part->allocation);
        mine->misses += !atomic_exchange(&cached[part->offset / GRANULE_BYTES], true);
        *(event->touch == TOUCH_WRITE ? &mine->bytes_written : &mine->bytes_read) +=
            run_bytes(part->run, event->bytes);
    }
    if (event->overwrote & 1 && !mine->first_overwritten) {
        memcpy(&mine->first_overwritten, event->previous, sizeof(int32_t));
        mine->first_stored = (int32_t)event->values[0][0];
    }
}

static void on_instruction(const struct observer *self, struct wave *wave, struct decoded_op *op,
                           lane_mask exec) {
    (void)op;
    (void)exec;
    ++*(uint64_t *)wave_state_of(self, wave);
}

static void on_wave_ends(const struct observer *self, struct wave *wave) {
    struct totals *mine = worker_state_of(self, wave->worker);
    mine->instructions += *(uint64_t *)wave_state_of(self, wave);
    mine->waves++;
}

static enum interest on_launch_starts(const struct observer *self, struct launch *launch) {
    (void)launch;
    ((struct totals *)self->device_state)->starts++;
    return INTEREST_ANY_ORDER;
}

static void on_launch_finishes(const struct observer *self, struct launch *launch) {
    struct totals *all = self->device_state;
    all->finishes++;
    for (unsigned i = 0; i < launch->worker_count; i++) {
        const struct totals *one = worker_state_of(self, &launch->workers[i]);
        all->misses += one->misses;
        all->bytes_read += one->bytes_read;
        all->bytes_written += one->bytes_written;
        all->lanes_outside += one->lanes_outside;
        all->instructions += one->instructions;
        all->waves += one->waves;
        if (i == 0) {
            all->first_overwritten = one->first_overwritten;
            all->first_stored = one->first_stored;
        }
    }
}

static const struct observer_type toy_cache = {
    .state = {.device = sizeof(struct totals),
              .worker = sizeof(struct totals),
              .wave = sizeof(uint64_t),
              .granule = sizeof(atomic_bool)},
    .launch_starts = on_launch_starts,
    .launch_finishes = on_launch_finishes,
    .wave_ends = on_wave_ends,
    .instruction = on_instruction,
    .access = {[GLOBAL_MEMORY] = on_access},
};

/* Runs `square` on a buffer of twos. */
static struct totals observe(const struct observer_type *type, struct options options,
                             size_t elements, uint32_t blocks, uint32_t n) {
    struct test_device test;
    test_device_make(&test, &gpu_mi210, options);
    const struct observer *observer = device_add_observer(test.device, type);
    test_device_load(&test);
    assert_int_equal(test_square(&test, test_buffer(&test, 2, elements, 1)->address, blocks, n),
                     LAUNCH_DONE);
    struct totals totals = *(struct totals *)observer->device_state;
    test_device_close(&test);
    return totals;
}

static void hears_the_same_on_the_quick_and_the_full_way(void **state) {
    (void)state;
    struct options full = test_options();
    full.shortcuts = false;
    struct totals both[] = {observe(&toy_cache, test_options(), 200, 1, 256),
                            observe(&toy_cache, full, 200, 1, 256)};
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(both[i].bytes_read, 200 * sizeof(int));
        assert_int_equal(both[i].bytes_written, 200 * sizeof(int));
        assert_int_equal(both[i].lanes_outside, 2 * 56);
        assert_int_equal(both[i].misses, 4);
        assert_int_equal(both[i].waves, 4);
    }
    assert_true(both[0].instructions > 4 * 10);
    assert_int_equal(both[0].instructions, both[1].instructions);
}

static void sees_what_a_store_overwrote(void **state) {
    (void)state;
    struct totals totals = observe(&toy_cache, test_options(), 64, 2, 64);
    assert_int_equal(totals.first_overwritten, 2 * 2 + 3);
    assert_int_equal(totals.first_stored, 7 * 7 + 3);
}

static bool is_block_3(const struct observer *self, const struct block *block) {
    (void)self;
    return block->number == 3;
}

static void may_watch_one_block(void **state) {
    (void)state;
    struct observer_type choosy = toy_cache;
    choosy.watches_block = is_block_3;
    struct totals totals = observe(&choosy, test_options(), 128, 5, 128);
    assert_int_equal(totals.waves, 2);
    assert_int_equal(totals.bytes_written, 128 * sizeof(int));
}

/* Late in the launch it makes up a race between blocks, as the race checker might find one. */
static void claim_a_race(const struct observer *self, const struct access_event *event) {
    on_access(self, event);
    if (event->wave->block->number == 3000)
        incident_note(event->wave, 1,
                      &(struct incident){.type = INCIDENT_RACE, .site = event->site});
}

static void starts_afresh_when_the_engine_undoes_a_launch(void **state) {
    (void)state;
    struct observer_type claiming = toy_cache;
    claiming.access[GLOBAL_MEMORY] = claim_a_race;
    int32_t results[2];
    for (unsigned threads = 1; threads <= 2; threads++) {
        struct options options = test_options();
        options.threads = threads;
        options.shortcuts = false; /* or it would also start again after speculating */
        /* Undoing is the engine's own, so it works with no race checker on the device. */
        struct test_device test;
        test_device_make_bare(&test, &gpu_mi210, options);
        const struct totals *totals = device_add_observer(test.device, &claiming)->device_state;
        test_device_load(&test);
        struct allocation *values = test_buffer(&test, 2, 64, 1);
        assert_int_equal(test_square(&test, values->address, 4000, 64), LAUNCH_DONE);
        assert_int_equal(totals->starts, threads);
        assert_int_equal(totals->finishes, 1);
        assert_int_equal(totals->waves, 4000);
        assert_int_equal(totals->first_overwritten, 2 * 2 + 3);
        results[threads - 1] = test_element(values, 63);
        test_device_close(&test);
    }
    assert_int_equal(results[0], results[1]);
}

/* All blocks square the same elements. */
static void starts_afresh_when_a_speculation_fails(void **state) {
    (void)state;
    struct test_device test;
    test_device_make_bare(&test, &gpu_mi210, test_options());
    const struct totals *totals = device_add_observer(test.device, &toy_cache)->device_state;
    test_device_load(&test);
    struct allocation *values = test_buffer(&test, 2, 64, 1);
    assert_int_equal(test_square(&test, values->address, 4, 64), LAUNCH_DONE);
    uint64_t starts = totals->starts;
    assert_true(starts > 1);
    assert_int_equal(totals->finishes, 1);
    assert_int_equal(totals->waves, 4);
    assert_int_equal(totals->first_overwritten, 2 * 2 + 3);
    /* The buffer remembers. */
    assert_int_equal(test_square(&test, values->address, 4, 64), LAUNCH_DONE);
    assert_int_equal(totals->starts, starts + 1);
    test_device_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hears_the_same_on_the_quick_and_the_full_way),
        cmocka_unit_test(sees_what_a_store_overwrote),
        cmocka_unit_test(may_watch_one_block),
        cmocka_unit_test(starts_afresh_when_a_speculation_fails),
        cmocka_unit_test(starts_afresh_when_the_engine_undoes_a_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
