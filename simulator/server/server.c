/* Making a server, and handing each request to the part that serves it. */
#include "simulator/check/observers.h"
#include "simulator/server/allowance.h"
#include "simulator/server/mirror.h"
#include "simulator/server/probe.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

void server_send(struct server *server, json_t *record) {
    if (report_is_wanted(record, server->options->checks))
        server->channels.send(record);
    else
        json_decref(record);
}

struct place server_place_of(struct server *server, host_call call) {
    return call == NO_HOST_CALL ? (struct place){0} : server->host->place_of(server->host, call);
}

static struct server *server_of(struct device_sink *sink) {
    return (struct server *)sink;
}

static void take_record(struct device_sink *sink, json_t *record) {
    server_send(server_of(sink), record);
}

static void print(struct device_sink *sink, enum device_stream stream, const char *text,
                  size_t length) {
    struct host *host = server_of(sink)->host;
    host->print(host, stream, text, length);
}

static struct place place_of(struct device_sink *sink, host_call call) {
    return server_place_of(server_of(sink), call);
}

static bool is_host_address(struct device_sink *sink, uint64_t address) {
    struct host *host = server_of(sink)->host;
    return host->is_mapped(host, address);
}

static void use_registered(struct device_sink *sink, struct allocation *allocation) {
    mirror_fetch(server_of(sink), allocation);
}

struct server *server_open(const struct options *options, struct host *host,
                           struct server_channels channels) {
    struct server *server = HEAP_NEW(struct server);
    *server = (struct server){.sink = {take_record, print, place_of, is_host_address,
                                       host->is_this_process ? NULL : use_registered},
                              .options = options,
                              .host = host,
                              .channels = channels,
                              .mirror_lock = PTHREAD_MUTEX_INITIALIZER};
    server->device = device_new(&gpu_mi210, options, &server->sink);
    observers_add_usual(server->device);
    server_send(server, start_record_json(&(struct start_record){*device_gpu(server->device)}));
    return server;
}

static bool serve_hello(struct server *server, const struct request *request,
                        struct payload payload, struct response *response) {
    (void)request, (void)payload;
    const struct options *options = server->options;
    const struct gpu *gpu = device_gpu(server->device);
    struct stat program = {0};
    fstat(server->channels.program, &program);
    json_t *json = json_object();
    host_options_write(
        json,
        &(struct host_options){.gpu = *gpu,
                               .compute_units = options->compute_units ? options->compute_units
                                                                       : gpu->compute_units,
                               .warp_size = options->warp_size ? options->warp_size : GPU_WAVE_SIZE,
                               .devices = options->devices,
                               .checks = options->checks,
                               .counts = options->counts,
                               .ignored_calls = options->ignored_calls,
                               .memory = options->memory,
                               .sources = options->sources,
                               .program_device = program.st_dev,
                               .program_inode = program.st_ino});
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    if (!text)
        report_out_of_memory();
    response->payload = (uint8_t *)text;
    response->payload_size = strlen(text);
    return true;
}

void server_refuse(struct server *server) {
    if (server->refusing)
        return;
    server->refusing = true;
    struct finding_record *finding =
        report_finding(FINDING_CRASH, (struct place){0},
                       "The program sent the GPU a request that HIP's runtime never makes.");
    report_set_advice(finding, "Does the host code write past an array, write to a file that it "
                               "did not open, or use the GPU both before and after fork()?");
    server->channels.send(report_finish(finding));
}

struct response server_serve(struct server *server, const struct request *request,
                             struct payload payload) {
    static server_handler *const handlers[] = {
        [REQUEST_HELLO] = serve_hello,       [REQUEST_ALLOCATE] = serve_allocate,
        [REQUEST_REGISTER] = serve_register, [REQUEST_FREE] = serve_free,
        [REQUEST_EXPOSE] = serve_expose,     [REQUEST_FIND] = serve_find,
        [REQUEST_LOAD] = serve_load,         [REQUEST_BIND] = serve_bind,
        [REQUEST_TRANSFER] = serve_transfer, [REQUEST_LAUNCH] = serve_launch,
        [REQUEST_TEST] = serve_test,         [REQUEST_FOOTPRINT] = serve_footprint};
    struct response response;
    memset(&response, 0, sizeof response); /* the padding goes to the host too */
    response.descriptor = -1;
    if (server->refusing || (size_t)request->kind >= sizeof handlers / sizeof *handlers ||
        !handlers[request->kind](server, request, payload, &response))
        server_refuse(server);
    if (!server->refusing)
        allowance_add(server, request, &response);
    response.reply.refused = server->refusing;
    return response;
}

bool server_schedule(struct slot slot, double seconds, struct payload after,
                     struct schedule *schedule) {
    *schedule = (struct schedule){
        .operation = slot.operation,
        .stream = slot.stream,
        .device = slot.device,
        .after = {.items = (uint64_t *)after.bytes, .count = after.size / sizeof(uint64_t)},
        .start = slot.start,
        .end = slot.start + seconds};
    return isfinite(schedule->end) && slot.device < MOST_DEVICES;
}

void server_finish(struct server *server) {
    launches_finish(server);
    probe_finish(server);
}

void server_free(struct server *server) {
    if (server->last)
        launch_end(server->last);
    mirror_forget_all(server);
    device_free(server->device);
    for (size_t i = 0; i < server->modules.count; i++)
        code_object_close(server->modules.items[i].object);
    ARRAY_FREE(server->modules);
    ARRAY_FREE(server->waiting);
    ARRAY_FREE(server->probed);
    ARRAY_FREE(server->excerpts);
    free(server);
}
