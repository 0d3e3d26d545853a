/* The runtime's copies, launches and waits, as the program meets them. */
#include "grader/harness/monitor/monitor.h"

struct graph;

typedef int launcher(const void *kernel, struct dim3 grid, struct dim3 block, void **arguments,
                     size_t shared_bytes, struct stream *stream);

launcher API(LaunchKernel) EXPORTED;
int API(MemcpyAsync)(void *to, const void *from, size_t bytes, enum copy_kind kind,
                     struct stream *stream) EXPORTED;
int API(Memcpy2D)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                  size_t height, enum copy_kind kind) EXPORTED;
int API(MemsetAsync)(void *to, int value, size_t bytes, struct stream *stream) EXPORTED;
int API(StreamBeginCapture)(struct stream *stream, int mode) EXPORTED;
int API(StreamEndCapture)(struct stream *stream, struct graph **graph) EXPORTED;

static int inspected(int status, bool device_is_idle) {
    guard_inspect(status, device_is_idle);
    return status;
}

int API(Memcpy)(void *to, const void *from, size_t bytes, enum copy_kind kind) {
    if (!guard_copy(to, from, bytes, kind))
        return API_INVALID_VALUE;
    return inspected(NEXT(API(Memcpy))(to, from, bytes, kind), false);
}

int API(MemcpyAsync)(void *to, const void *from, size_t bytes, enum copy_kind kind,
                     struct stream *stream) {
    if (!guard_copy(to, from, bytes, kind))
        return API_INVALID_VALUE;
    return NEXT(API(MemcpyAsync))(to, from, bytes, kind, stream);
}

int API(Memcpy2D)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                  size_t height, enum copy_kind kind) {
    if (width && height &&
        !(guard_copy(to, from, width, kind) &&
          guard_range(from, (height - 1) * from_pitch + width, "reads") &&
          guard_range(to, (height - 1) * to_pitch + width, "writes")))
        return API_INVALID_VALUE;
    return inspected(NEXT(API(Memcpy2D))(to, to_pitch, from, from_pitch, width, height, kind),
                     false);
}

int API(Memset)(void *to, int value, size_t bytes) {
    return guard_range(to, bytes, "writes") ? NEXT(API(Memset))(to, value, bytes)
                                            : API_INVALID_VALUE;
}

int API(MemsetAsync)(void *to, int value, size_t bytes, struct stream *stream) {
    return guard_range(to, bytes, "writes") ? NEXT(API(MemsetAsync))(to, value, bytes, stream)
                                            : API_INVALID_VALUE;
}

int API(DeviceSynchronize)(void) {
    return inspected(NEXT(API(DeviceSynchronize))(), true);
}

int API(StreamBeginCapture)(struct stream *stream, int mode) {
    monitor_lock();
    int status = NEXT(API(StreamBeginCapture))(stream, mode);
    monitor.captures += status == API_SUCCESS;
    monitor_unlock();
    return status;
}

int API(StreamEndCapture)(struct stream *stream, struct graph **graph) {
    monitor_lock();
    int status = NEXT(API(StreamEndCapture))(stream, graph);
    monitor.captures -= monitor.captures > 0;
    monitor_unlock();
    return status;
}

/* <<<>>> makes this call from its own line. The launch itself comes from a stub, which may carry
 * the line of the kernel. */
int PUSH_CONFIGURATION(struct dim3 grid, struct dim3 block, size_t shared_bytes,
                       struct stream *stream) EXPORTED;

static _Thread_local struct site configured;

int PUSH_CONFIGURATION(struct dim3 grid, struct dim3 block, size_t shared_bytes,
                       struct stream *stream) {
    if (monitor.mode == MONITOR_GUARD)
        configured = monitor_site();
    return NEXT(PUSH_CONFIGURATION)(grid, block, shared_bytes, stream);
}

static int launch(launcher *real, const void *kernel, struct dim3 grid, struct dim3 block,
                  void **arguments, size_t shared_bytes, struct stream *stream) {
    if (!probe_launch())
        return API_SUCCESS;
    bool guarded = monitor.mode == MONITOR_GUARD;
    struct site site = guarded && !configured.depth ? monitor_site() : configured;
    configured.depth = 0;
    if (guarded)
        guard_note_launch(&site);
    bool timed = monitor.mode == MONITOR_TIME && !monitor.captures;
    if (timed) {
        monitor_lock();
        probe_time_begin(stream);
    }
    int status = real(kernel, grid, block, arguments, shared_bytes, stream);
    if (timed) {
        probe_time_end(stream);
        monitor_unlock();
    }
    if (guarded)
        guard_launch(status, &site, grid, block, shared_bytes);
    return status;
}

int API(LaunchKernel)(const void *kernel, struct dim3 grid, struct dim3 block, void **arguments,
                      size_t shared_bytes, struct stream *stream) {
    return launch(NEXT(API(LaunchKernel)), kernel, grid, block, arguments, shared_bytes, stream);
}

/* HIP declares the size here as an unsigned int, and CUDA as a size_t, in the same register. */
int API(LaunchCooperativeKernel)(const void *kernel, struct dim3 grid, struct dim3 block,
                                 void **arguments, unsigned shared_bytes,
                                 struct stream *stream) EXPORTED;

int API(LaunchCooperativeKernel)(const void *kernel, struct dim3 grid, struct dim3 block,
                                 void **arguments, unsigned shared_bytes, struct stream *stream) {
    return launch((launcher *)monitor_next(API_NAME(LaunchCooperativeKernel)), kernel, grid, block,
                  arguments, shared_bytes, stream);
}

#ifdef MONITOR_CUDA
/* What <<<>>> calls since CUDA 13. */
launcher __cudaLaunchKernel EXPORTED;

int __cudaLaunchKernel(const void *kernel, struct dim3 grid, struct dim3 block, void **arguments,
                       size_t shared_bytes, struct stream *stream) {
    return launch(NEXT(__cudaLaunchKernel), kernel, grid, block, arguments, shared_bytes, stream);
}
#endif
