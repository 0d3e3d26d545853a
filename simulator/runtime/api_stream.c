/* HIP's functions for streams and callbacks. */
#include "simulator/runtime/call.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/queue.h"
#include "simulator/runtime/stream.h"

enum { HIGHEST_PRIORITY = -1, LOWEST_PRIORITY = 1 };

static enum hip_error create(hip_handle *handle, unsigned flags, int priority) {
    if (flags > STREAM_NON_BLOCKING)
        return hipErrorInvalidValue;
    return GIVE(handle, stream_create(flags, (priority > 0) - (priority < 0)));
}

HIP_API hipStreamCreate(hip_handle *stream) {
    return CALL(create(stream, 0, 0));
}

HIP_API hipStreamCreateWithFlags(hip_handle *stream, unsigned flags) {
    return CALL(create(stream, flags, 0));
}

HIP_API hipStreamCreateWithPriority(hip_handle *stream, unsigned flags, int priority) {
    return CALL(create(stream, flags, priority));
}

HIP_API hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
    (void)GIVE(least, LOWEST_PRIORITY);
    (void)GIVE(greatest, HIGHEST_PRIORITY);
    return CALL(hipSuccess);
}

static enum hip_error destroy(hip_handle handle) {
    struct stream *stream = handle_take(HANDLE_STREAM, handle);
    if (!stream)
        return handle ? stream_invalid() : hipErrorInvalidHandle;
    stream_destroy(stream);
    return hipSuccess;
}

HIP_API hipStreamDestroy(hip_handle stream) {
    return CALL(destroy(stream));
}

static enum hip_error await(hip_handle handle, bool only_ask) {
    struct stream *stream = stream_get(handle);
    if (!stream)
        return stream_invalid();
    if (stream->capture)
        return hipErrorStreamCaptureUnsupported;
    if (only_ask)
        return queue_is_ready(stream_point(stream)) ? hipSuccess : hipErrorNotReady;
    queue_wait_in_call(stream_point(stream));
    return hipSuccess;
}

HIP_API hipStreamSynchronize(hip_handle stream) {
    return CALL(await(stream, false));
}

HIP_API hipStreamQuery(hip_handle stream) {
    return CALL(await(stream, true));
}

HIP_API hipStreamGetFlags(hip_handle handle, unsigned *flags) {
    call_begin(__func__);
    const struct stream *stream = stream_get(handle);
    return call_end(stream ? GIVE(flags, stream->flags) : stream_invalid());
}

HIP_API hipStreamGetPriority(hip_handle handle, int *priority) {
    call_begin(__func__);
    const struct stream *stream = stream_get(handle);
    return call_end(stream ? GIVE(priority, stream->priority) : stream_invalid());
}

HIP_API hipStreamGetId(hip_handle handle, unsigned long long *id) {
    call_begin(__func__);
    const struct stream *stream = stream_get(handle);
    return call_end(stream ? GIVE(id, stream->number) : stream_invalid());
}

static enum hip_error give_device(hip_handle handle, int *device) {
    const struct stream *stream = stream_get(handle);
    return stream ? GIVE(device, (int)stream->ordinal) : stream_invalid();
}

HIP_API hipStreamGetDevice(hip_handle stream, int *device) {
    return CALL(give_device(stream, device));
}

EXPORT int hipGetStreamDeviceId(hip_handle stream) {
    int device = -1;
    CALL(give_device(stream, &device));
    return device;
}

static enum hip_error add_callback(struct callback callback) {
    struct stream *stream = stream_get(callback.stream);
    if (!stream)
        return stream_invalid();
    if (!callback.plain && !callback.with_status)
        return hipErrorInvalidValue;
    struct work work = work_new(WORK_CALLBACK);
    work.callback = callback;
    stream_add(stream, work);
    return hipSuccess;
}

HIP_API hipStreamAddCallback(hip_handle stream, hip_stream_callback *function, void *data,
                             unsigned flags) {
    return CALL(flags ? hipErrorInvalidValue
                      : add_callback((struct callback){NULL, function, stream, data}));
}

HIP_API hipLaunchHostFunc(hip_handle stream, hip_host_function *function, void *data) {
    return CALL(add_callback((struct callback){function, NULL, stream, data}));
}
