/* Index maps made from records, which a learner's process may have written. */
#include "grader/insight/map.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* `runs` has the JSON of one run for each launch. */
static struct recording launches_on_buffers(size_t buffers, int64_t bytes,
                                            const char *const *runs) {
    json_t *records = json_array();
    for (; *runs; runs++) {
        json_t *list = json_array();
        for (size_t i = 1; i <= buffers; i++)
            json_array_append_new(list,
                                  json_pack("{sI sI s[o]}", "allocation", (json_int_t)i, "bytes",
                                            (json_int_t)bytes, "runs", json_loads(*runs, 0, NULL)));
        json_array_append_new(records, json_pack("{ss so}", "record", "map", "buffers", list));
    }
    return recording_open(json_pack("{so}", "records", records));
}

static void what_other_launches_wrote_is_not_missed(void **state) {
    (void)state;
    struct recording recording = launches_on_buffers(
        1, 20,
        (const char *const[]){"[\"write\", 0, 4, 0, 1, 1]", "[\"write\", 0, 9, 14, 1, 1]",
                              "[\"write\", 0, 2, 3, 1, 1]", "[\"atomic\", 0, 9, -1, 1, 1]",
                              "[\"read\", 0, 20, 0, 1, 1]", NULL});
    struct map map = map_make(&recording, 0, 0);
    const struct map_buffer *buffer = map.buffers.items;
    assert_int_equal(buffer->totals[MAP_WRITTEN], 4);
    assert_int_equal(buffer->totals[MAP_OTHER_LAUNCH], 10);
    assert_int_equal(buffer->totals[MAP_NEVER_WRITTEN], 6);
    assert_int_equal(map_notable_element(buffer), 8);
    map_free(&map);
    recording_free(&recording);
}

static void huge_buffers_share_a_bounded_number_of_cells(void **state) {
    (void)state;
    struct recording recording = launches_on_buffers(
        64, INT64_MAX, (const char *const[]){"[\"write\", 0, 4, 0, 1, 1]", NULL});
    struct map map = map_make(&recording, 0, 0);
    ARRAY_EACH(buffer, map.buffers) {
        assert_int_equal(buffer->end - buffer->first, (1 << 24) / 64);
        assert_int_equal(map_cell_at(buffer, INT64_C(1) << 40).state, MAP_NEVER_WRITTEN);
    }
    map_free(&map);
    recording_free(&recording);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_other_launches_wrote_is_not_missed),
        cmocka_unit_test(huge_buffers_share_a_bounded_number_of_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
