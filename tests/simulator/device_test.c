/* A device is an object: it shares nothing with another, and reaches only its own sink. */
#include "simulator/timing/timing.h"
#include "tests/simulator/test_device.h"

static void two_devices_keep_apart(void **state) {
    (void)state;
    struct test_device one, two;
    test_device_open(&one, &gpu_mi210, test_options());
    test_device_open(&two, &gpu_mi210, test_options());
    struct allocation *small = test_buffer(&one, 2, 100, 16), *large = test_buffer(&two, 5, 128, 7);
    /* Each has an address space of its own. */
    assert_int_equal(small->address, large->address);

    struct launch *first = test_begin_square(&one, small->address, 1, 128),
                  *second = test_begin_square(&two, large->address, 1, 128);
    assert_int_equal(launch_advance(first), LAUNCH_DONE);
    assert_int_equal(launch_advance(second), LAUNCH_DONE);
    launch_end(first);
    launch_end(second);
    assert_int_equal(test_element(small, 99), 2 * 2 + 3);
    assert_int_equal(test_element(large, 127), 5 * 5 + 3);
    assert_string_equal(test_finding_text(&one, "message"),
                        "Thread 100 of block 0 read values[100], but values has 100 elements "
                        "(allocated on line 16).");
    assert_int_equal(json_array_size(two.records), 0);
    assert_int_equal(two.places_asked, 0);

    test_device_close(&one);
    assert_int_equal(test_square(&two, large->address, 2, 64), LAUNCH_DONE);
    assert_string_equal(test_finding_text(&two, "kind"), "race");
    assert_int_equal(json_integer_value(json_object_get(json_array_get(two.records, 0), "launch")),
                     1);
    test_device_close(&two);
}

static void each_device_has_its_own_figures(void **state) {
    (void)state;
    struct gpu slow = gpu_mi210;
    slow.launch_seconds += 1;
    double seconds[2];
    for (int i = 0; i < 2; i++) {
        struct test_device test;
        test_device_open(&test, i ? &slow : &gpu_mi210, test_options());
        struct launch *launch =
            test_begin_square(&test, test_buffer(&test, 1, 64, 1)->address, 1, 64);
        assert_int_equal(launch_advance(launch), LAUNCH_DONE);
        seconds[i] = timing_seconds(launch);
        launch_end(launch);
        test_device_close(&test);
    }
    assert_float_equal(seconds[1] - seconds[0], 1, 1e-6);
}

static void the_sink_says_what_is_the_hosts(void **state) {
    (void)state;
    struct test_device test;
    test_device_open(&test, &gpu_mi210, test_options());
    test.host_address = UINT64_C(0x7f0000000000);
    assert_int_equal(test_square(&test, test.host_address, 1, 1), LAUNCH_DONE);
    assert_string_equal(test_finding_text(&test, "kind"), "host-pointer-on-device");
    json_array_clear(test.records);
    assert_int_equal(test_square(&test, (uintptr_t)&test, 1, 1), LAUNCH_DONE);
    assert_string_equal(test_finding_text(&test, "kind"), "out-of-bounds");
    test_device_close(&test);
}

static void a_memory_fault_comes_back_as_a_state(void **state) {
    (void)state;
    struct options options = test_options();
    options.checks = false;
    struct test_device test;
    test_device_open(&test, &gpu_mi210, options);
    assert_int_equal(test_square(&test, 0x5010, 1, 64), LAUNCH_ABORTED);
    assert_non_null(strstr(test.printed, "stderr: Memory access fault"));
    assert_non_null(strstr(test.printed, "address 0x5000."));
    assert_int_equal(json_array_size(test.records), 0);
    test_device_close(&test);
}

static void an_unknown_instruction_comes_back_as_a_state(void **state) {
    (void)state;
    struct test_device test;
    test_device_open(&test, &gpu_mi210, test_options());
    memory_fill(module_image(test.module), code_object_kernel(test.object, "square")->entry,
                &(uint8_t){0xff}, 1, 8);
    assert_int_equal(test_square(&test, test_buffer(&test, 1, 64, 1)->address, 1, 64),
                     LAUNCH_STOPPED);
    assert_string_equal(test_finding_text(&test, "kind"), "unsupported");
    test_device_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_devices_keep_apart),
        cmocka_unit_test(each_device_has_its_own_figures),
        cmocka_unit_test(the_sink_says_what_is_the_hosts),
        cmocka_unit_test(a_memory_fault_comes_back_as_a_state),
        cmocka_unit_test(an_unknown_instruction_comes_back_as_a_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
