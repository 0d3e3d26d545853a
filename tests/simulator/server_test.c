/* What the device does with requests that the library never makes, as from a host that tampers. */
#include "simulator/server/server.h"
#include "tests/simulator/test_device.h"

#include <math.h>
#include <unistd.h>

struct test_host {
    struct host host;
    struct options options;
    struct server *server;
    struct code_object *object;
    struct reply module;
};

static json_t *records;

static void keep(json_t *record) {
    json_array_append_new(records, record);
}

static struct place nowhere(struct host *host, host_call call) {
    (void)host, (void)call;
    return (struct place){0};
}

/* The host's memory is this process's, but the device is not told so. */
static void move(struct host *host, enum piece_direction direction, const struct piece *pieces,
                 size_t count) {
    (void)host;
    for (const struct piece *piece = pieces; piece < pieces + count; piece++)
        memcpy(direction == PIECES_TO_HOST ? (uint8_t *)piece->host : piece->device,
               direction == PIECES_TO_HOST ? piece->device : (uint8_t *)piece->host, piece->size);
}

static struct reply ask(struct test_host *test, struct request request, struct payload payload) {
    struct response response = server_serve(test->server, &request, payload);
    free(response.payload);
    if (response.descriptor >= 0)
        close(response.descriptor);
    return response.reply;
}

static int set_up(void **state) {
    struct test_host *test = *state = calloc(1, sizeof *test);
    records = json_array();
    test->host = (struct host){.place_of = nowhere, .move = move};
    test->options = test_options();
    test->options.counts = true;
    test->server = server_open(&test->options, &test->host, (struct server_channels){keep, -1, -1});
    test->object = test_code_object();
    struct payload code;
    code.bytes = code_object_file(test->object, &code.size);
    test->module = ask(test, (struct request){.kind = REQUEST_LOAD}, code);
    return test->module.module != 1;
}

static int tear_down(void **state) {
    struct test_host *test = *state;
    server_finish(test->server);
    server_free(test->server);
    code_object_close(test->object);
    json_decref(records);
    free(test);
    return 0;
}

static struct reply ask_memory(struct test_host *test, enum request_kind kind, uint64_t address,
                               uint64_t size) {
    return ask(test, (struct request){.kind = kind, .memory = {.address = address, .size = size}},
               (struct payload){0});
}

static uint64_t allocate(struct test_host *test, uint64_t size) {
    return ask_memory(test, REQUEST_ALLOCATE, 0, size).allocation.address;
}

static struct request copy(uint64_t to, uint64_t from, uint64_t size) {
    return (struct request){
        .kind = REQUEST_TRANSFER,
        .transfer.shape = {
            .to.address = to, .from.address = from, .width = size, .height = 1, .depth = 1}};
}

static struct reply square(struct test_host *test, uint64_t values, uint32_t n) {
    const struct kernel *kernel = code_object_kernel(test->object, "square");
    uint8_t *arguments = test_square_arguments(kernel, values, n);
    struct reply reply = ask(test,
                             (struct request){.kind = REQUEST_LAUNCH,
                                              .launch.kernel = {.module = test->module.module,
                                                                .kernel = kernel_number(kernel),
                                                                .grid = {1, 1, 1},
                                                                .block = {n, 1, 1}}},
                             (struct payload){arguments, kernel->kernarg_size});
    free(arguments);
    return reply;
}

static void tell(struct test_host *test, const char *record) {
    server_relay(test->server, (struct payload){(const uint8_t *)record, strlen(record)});
}

static const json_t *last_record(void) {
    return json_array_get(records, json_array_size(records) - 1);
}

static struct finding_record last_finding(void) {
    assert_int_equal(record_kind_of(last_record()), RECORD_FINDING);
    struct finding_record finding = {0};
    finding_record_read(last_record(), &finding);
    finding_record_release(&finding);
    return finding;
}

static void expect_refusal(struct test_host *test, struct reply reply) {
    assert_true(reply.refused);
    assert_int_equal(last_finding().kind, FINDING_CRASH);
    assert_false(record_is_hosts(last_record()));
    assert_true(ask_memory(test, REQUEST_ALLOCATE, 0, 4).refused);
}

static void a_copy_is_recorded_with_the_bytes_that_it_moved(void **state) {
    int32_t in[] = {2, 3}, out[2] = {0};
    uint64_t buffer = allocate(*state, sizeof in);
    ask(*state, copy(buffer, (uintptr_t)in, sizeof in), (struct payload){0});
    assert_int_equal(square(*state, buffer, 2).launch.state, LAUNCH_DONE);
    ask(*state, copy((uintptr_t)out, buffer, sizeof out), (struct payload){0});
    assert_int_equal(out[1], 12);
    struct copy_record record = {0};
    copy_record_read(last_record(), &record);
    assert_int_equal(record.bytes, sizeof out);
    assert_int_equal(record.direction, COPY_TO_HOST);
    assert_false(record.pinned);
}

static void registered_memory_is_fetched_for_each_launch(void **state) {
    int32_t values[] = {2, 3, 4};
    ask_memory(*state, REQUEST_REGISTER, (uintptr_t)values, sizeof values);
    square(*state, (uintptr_t)values, 2);
    values[0] = 1;
    square(*state, (uintptr_t)values, 1);
    assert_memory_equal(values, ((int32_t[]){4, 12, 4}), sizeof values);
}

static void a_copy_may_not_leave_its_buffer(void **state) {
    int32_t in[2] = {0};
    expect_refusal(*state, ask(*state, copy(allocate(*state, 4), (uintptr_t)in, sizeof in),
                               (struct payload){0}));
}

static void the_host_may_not_write_code(void **state) {
    struct test_host *test = *state;
    uint32_t instruction = 0;
    uint64_t entry =
        test->module.allocation.address + code_object_kernel(test->object, "square")->entry;
    expect_refusal(test, ask(test, copy(entry, (uintptr_t)&instruction, sizeof instruction),
                             (struct payload){0}));
}

static void the_gap_after_a_buffer_may_not_be_registered(void **state) {
    expect_refusal(*state, ask_memory(*state, REQUEST_REGISTER, allocate(*state, 4) + 4, 4096));
}

static void a_buffer_is_not_exposed_in_silence(void **state) {
    expect_refusal(*state, ask_memory(*state, REQUEST_EXPOSE, allocate(*state, 4), 0));
}

static void a_buffer_is_exposed_after_the_finding(void **state) {
    tell(*state, "{\"record\":\"finding\",\"kind\":\"device-pointer-on-host\"}");
    assert_true(ask_memory(*state, REQUEST_EXPOSE, allocate(*state, 4), 0).allocation.number);
}

static void a_block_may_not_be_too_large(void **state) {
    expect_refusal(*state, square(*state, allocate(*state, 4), GPU_LARGEST_BLOCK + 1));
}

static void a_time_must_be_a_number(void **state) {
    uint64_t buffer = allocate(*state, 4);
    struct request request = copy(buffer, buffer, 4);
    request.transfer.slot.start = NAN;
    expect_refusal(*state, ask(*state, request, (struct payload){0}));
}

static void the_host_may_not_tell_of_a_launch(void **state) {
    tell(*state, "{\"record\":\"launch\",\"counts\":{\"threads\":1000}}");
    expect_refusal(*state, ask_memory(*state, REQUEST_FIND, 0, 0));
}

/* A doubtful finding is dropped later, with any real one that has been merged into it. */
static void the_hosts_finding_is_marked_and_cannot_pose_as_a_kernels(void **state) {
    tell(*state, "{\"record\":\"finding\",\"kind\":\"race\",\"severity\":\"warning\","
                 "\"doubtful\":true,\"launch\":0,\"host\":false}");
    struct finding_record finding = last_finding();
    assert_true(record_is_hosts(last_record()));
    assert_int_equal(finding.severity, SEVERITY_ERROR);
    assert_false(finding.doubtful || finding.launch.present);
}

static void many_requests_excuse_some_of_the_hosts_time(void **state) {
    enum { REQUESTS = 30000 };
    for (int i = 0; i < REQUESTS; i++)
        ask_memory(*state, REQUEST_FREE, allocate(*state, 1), 0);
    double excused = 0;
    size_t index = 0;
    const json_t *record = NULL;
    json_array_foreach(records, index, record) {
        excused = fmax(excused, json_number_value(json_object_get(record, "library_seconds")));
    }
    assert_in_range((long)excused, 1, 3);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_copy_is_recorded_with_the_bytes_that_it_moved),
        TEST(registered_memory_is_fetched_for_each_launch),
        TEST(a_copy_may_not_leave_its_buffer),
        TEST(the_host_may_not_write_code),
        TEST(the_gap_after_a_buffer_may_not_be_registered),
        TEST(a_buffer_is_not_exposed_in_silence),
        TEST(a_buffer_is_exposed_after_the_finding),
        TEST(a_block_may_not_be_too_large),
        TEST(a_time_must_be_a_number),
        TEST(many_requests_excuse_some_of_the_hosts_time),
        TEST(the_host_may_not_tell_of_a_launch),
        TEST(the_hosts_finding_is_marked_and_cannot_pose_as_a_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
