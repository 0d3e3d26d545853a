/* HIP's functions for graphs and stream capture. */
#include "simulator/runtime/call.h"
#include "simulator/runtime/graph.h"
#include "simulator/runtime/graph_launch.h"
#include "simulator/runtime/handle.h"
#include "simulator/runtime/kernel_call.h"
#include "simulator/runtime/ordinal.h"
#include "simulator/runtime/stream.h"
#include "simulator/runtime/transfer.h"

static struct graph *graph_of(hip_handle handle) {
    return handle_get(HANDLE_GRAPH, handle);
}

static hip_handle handle_of_node(struct node *node) {
    return node->handle ? node->handle : (node->handle = handle_new(HANDLE_NODE, node));
}

HIP_API hipGraphCreate(hip_handle *graph, unsigned flags) {
    return CALL(flags ? hipErrorInvalidValue : GIVE(graph, handle_new(HANDLE_GRAPH, graph_new())));
}

HIP_API hipGraphClone(hip_handle *copy, hip_handle graph) {
    return CALL(graph_of(graph) ? GIVE(copy, handle_new(HANDLE_GRAPH, graph_copy(graph_of(graph))))
                                : hipErrorInvalidValue);
}

static enum hip_error destroy(enum handle_type type, hip_handle handle) {
    struct graph *graph = handle_take(type, handle);
    if (!graph)
        return hipErrorInvalidValue;
    graph_free(graph);
    return hipSuccess;
}

HIP_API hipGraphDestroy(hip_handle graph) {
    return CALL(destroy(HANDLE_GRAPH, graph));
}

HIP_API hipGraphExecDestroy(hip_handle executable) {
    return CALL(destroy(HANDLE_EXECUTABLE, executable));
}

static struct node *node_in(const struct graph *graph, hip_handle handle) {
    struct node *node = handle_get(HANDLE_NODE, handle);
    return node && node->graph == graph ? node : NULL;
}

/* What every function that adds a node is given. */
struct placement {
    hip_handle *node, graph;
    const hip_handle *after;
    size_t count;
};

/* Takes the work. */
static enum hip_error add(struct placement placement, struct work work) {
    struct graph *graph = graph_of(placement.graph);
    bool valid = graph && placement.node && (placement.after || !placement.count);
    for (size_t i = 0; valid && i < placement.count; i++)
        valid = node_in(graph, placement.after[i]);
    if (!valid) {
        work_release(&work);
        return hipErrorInvalidValue;
    }
    struct node *node = graph_add(graph, work);
    for (size_t i = 0; i < placement.count; i++)
        ARRAY_PUSH(node->after, node_in(graph, placement.after[i])->index);
    return GIVE(placement.node, handle_of_node(node));
}

#define PLACEMENT hip_handle *node, hip_handle graph, const hip_handle *after, size_t count
#define PLACED ((struct placement){node, graph, after, count})

HIP_API hipGraphAddEmptyNode(PLACEMENT) {
    return CALL(add(PLACED, work_new(WORK_NOTHING)));
}

struct hip_kernel_node {
    struct dim3 block;
    void **extra;
    void *function;
    struct dim3 grid;
    void **arguments;
    unsigned shared_bytes;
};

static enum hip_error prepare_kernel(const struct hip_kernel_node *kernel, struct work *work) {
    if (!kernel)
        return hipErrorInvalidValue;
    const struct function *function = program_function(kernel->function);
    return kernel_call_prepare(
        &(struct kernel_call){function ? function : handle_get(HANDLE_FUNCTION, kernel->function),
                              kernel->grid, kernel->block, kernel->shared_bytes, kernel->arguments,
                              kernel->extra, false},
        ordinal_current(), work);
}

HIP_API hipGraphAddKernelNode(PLACEMENT, const struct hip_kernel_node *kernel) {
    call_begin(__func__);
    struct work work;
    enum hip_error status = prepare_kernel(kernel, &work);
    return call_end(status == hipSuccess ? add(PLACED, work) : status);
}

static enum hip_error replace_kernel(struct node *node, const struct hip_kernel_node *kernel) {
    struct work work;
    enum hip_error status = node && node->work.kind == WORK_LAUNCH ? prepare_kernel(kernel, &work)
                                                                   : hipErrorInvalidValue;
    if (status == hipSuccess) {
        work_release(&node->work);
        node->work = work;
    }
    return status;
}

HIP_API hipGraphKernelNodeSetParams(hip_handle node, const struct hip_kernel_node *kernel) {
    return CALL(replace_kernel(handle_get(HANDLE_NODE, node), kernel));
}

HIP_API hipGraphExecKernelNodeSetParams(hip_handle executable, hip_handle handle,
                                        const struct hip_kernel_node *kernel) {
    call_begin(__func__);
    const struct graph *graph = handle_get(HANDLE_EXECUTABLE, executable);
    const struct node *node = handle_get(HANDLE_NODE, handle);
    bool belongs = graph && node && node->graph->number == graph->made_from &&
                   node->index < graph->nodes.count;
    return call_end(replace_kernel(belongs ? graph->nodes.items[node->index] : NULL, kernel));
}

static enum hip_error add_transfer(struct placement placement, struct transfer transfer) {
    struct work work = work_new(transfer_bytes(&transfer.shape) ? WORK_TRANSFER : WORK_NOTHING);
    work.transfer = transfer;
    work.transfer.asynchronous = true;
    enum hip_error status = work.kind == WORK_TRANSFER ? transfer_check(&work) : hipSuccess;
    return status == hipSuccess ? add(placement, work) : status;
}

HIP_API hipGraphAddMemcpyNode(PLACEMENT, const struct hip_copy_3d *copy) {
    return CALL(copy ? add_transfer(PLACED, transfer_3d(copy)) : hipErrorInvalidValue);
}

HIP_API hipGraphAddMemcpyNode1D(PLACEMENT, uint64_t to, uint64_t from, size_t size,
                                enum hip_copy_kind kind) {
    return CALL(add_transfer(PLACED, transfer_linear(to, from, size, kind)));
}

struct hip_fill_node {
    uint64_t address;
    unsigned element_size;
    size_t height, pitch;
    unsigned value;
    size_t width;
};

HIP_API hipGraphAddMemsetNode(PLACEMENT, const struct hip_fill_node *fill) {
    if (!fill || (fill->element_size != 1 && fill->element_size != 2 && fill->element_size != 4))
        return CALL(hipErrorInvalidValue);
    size_t width = fill->width * fill->element_size;
    struct transfer rows = {
        .shape = {.to = {fill->address, fill->height > 1 ? fill->pitch : width, 0},
                  .width = width,
                  .height = fill->height,
                  .depth = 1}};
    return CALL(add_transfer(PLACED, transfer_with_pattern(rows, fill->value, fill->element_size)));
}

struct hip_host_node {
    hip_host_function *function;
    void *data;
};

HIP_API hipGraphAddHostNode(PLACEMENT, const struct hip_host_node *host) {
    call_begin(__func__);
    if (!host || !host->function)
        return call_end(hipErrorInvalidValue);
    struct work work = work_new(WORK_CALLBACK);
    work.callback = (struct callback){.plain = host->function, .data = host->data};
    return call_end(add(PLACED, work));
}

static enum hip_error add_edges(const struct graph *graph, const hip_handle *from,
                                const hip_handle *to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct node *first = from ? node_in(graph, from[i]) : NULL;
        struct node *second = to ? node_in(graph, to[i]) : NULL;
        if (!first || !second || first == second)
            return hipErrorInvalidValue;
        ARRAY_PUSH(second->after, first->index);
    }
    return graph ? hipSuccess : hipErrorInvalidValue;
}

HIP_API hipGraphAddDependencies(hip_handle graph, const hip_handle *from, const hip_handle *to,
                                size_t count) {
    return CALL(add_edges(graph_of(graph), from, to, count));
}

static enum hip_error list_nodes(const struct graph *graph, hip_handle *nodes, size_t *count) {
    if (!graph || !count)
        return hipErrorInvalidValue;
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->nodes.count ? handle_of_node(graph->nodes.items[i]) : NULL;
    if (!nodes || *count > graph->nodes.count)
        *count = graph->nodes.count;
    return hipSuccess;
}

HIP_API hipGraphGetNodes(hip_handle graph, hip_handle *nodes, size_t *count) {
    return CALL(list_nodes(graph_of(graph), nodes, count));
}

static enum hip_error instantiate(hip_handle *executable, const struct graph *graph) {
    size_t *order = graph ? graph_order(graph) : NULL;
    if (!order)
        return hipErrorInvalidValue;
    free(order);
    return GIVE(executable, handle_new(HANDLE_EXECUTABLE, graph_copy(graph)));
}

/* The further arguments of these two are for a log and for flags, which ROCm makes no use of. */
HIP_API hipGraphInstantiate(hip_handle *executable, hip_handle graph) {
    return CALL(instantiate(executable, graph_of(graph)));
}

HIP_API hipGraphInstantiateWithFlags(hip_handle *executable, hip_handle graph) {
    return CALL(instantiate(executable, graph_of(graph)));
}

static enum hip_error update(struct graph *executable, const struct graph *graph, int *result) {
    enum { UPDATED, TOPOLOGY_CHANGED = 2, TYPE_CHANGED };
    if (!executable || !graph || !result)
        return hipErrorInvalidValue;
    *result = graph->nodes.count == executable->nodes.count ? UPDATED : TOPOLOGY_CHANGED;
    for (size_t i = 0; *result == UPDATED && i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->work.kind != executable->nodes.items[i]->work.kind)
            *result = TYPE_CHANGED;
    for (size_t i = 0; *result == UPDATED && i < graph->nodes.count; i++) {
        work_release(&executable->nodes.items[i]->work);
        executable->nodes.items[i]->work = work_copy(&graph->nodes.items[i]->work);
    }
    return *result == UPDATED ? hipSuccess : hipErrorGraphExecUpdateFailure;
}

HIP_API hipGraphExecUpdate(hip_handle executable, hip_handle graph, hip_handle *faulty,
                           int *result) {
    (void)GIVE(faulty, NULL);
    return CALL(update(handle_get(HANDLE_EXECUTABLE, executable), graph_of(graph), result));
}

HIP_API hipGraphUpload(hip_handle executable, hip_handle stream) {
    return CALL(handle_get(HANDLE_EXECUTABLE, executable) && stream_get(stream)
                    ? hipSuccess
                    : hipErrorInvalidValue);
}

static enum hip_error launch(const struct graph *graph, struct stream *stream) {
    if (!graph || !stream)
        return graph ? stream_invalid() : hipErrorInvalidValue;
    graph_launch(graph, stream);
    return hipSuccess;
}

HIP_API hipGraphLaunch(hip_handle executable, hip_handle stream) {
    return CALL(launch(handle_get(HANDLE_EXECUTABLE, executable), stream_get(stream)));
}

static enum hip_error begin_capture(struct stream *stream, unsigned mode) {
    enum { LAST_MODE = 2 };
    if (!stream || mode > LAST_MODE)
        return hipErrorInvalidValue;
    if (!stream->number || stream->capture)
        return stream->capture ? hipErrorIllegalState : hipErrorStreamCaptureUnsupported;
    stream->capture = graph_new();
    stream->began_capture = true;
    return hipSuccess;
}

HIP_API hipStreamBeginCapture(hip_handle stream, unsigned mode) {
    return CALL(begin_capture(stream_get(stream), mode));
}

static enum hip_error end_capture(struct stream *stream, hip_handle *handle) {
    if (!stream || !handle)
        return hipErrorInvalidValue;
    if (!stream->began_capture)
        return stream->capture ? hipErrorStreamCaptureUnmatched : hipErrorIllegalState;
    *handle = handle_new(HANDLE_GRAPH, stream->capture);
    stream_end_capture(stream->capture);
    return hipSuccess;
}

HIP_API hipStreamEndCapture(hip_handle stream, hip_handle *graph) {
    return CALL(end_capture(stream_get(stream), graph));
}

static enum hip_error describe_capture(const struct stream *stream, int *active,
                                       unsigned long long *id) {
    if (stream && stream->capture)
        (void)GIVE(id, stream->capture->number);
    return stream ? GIVE(active, stream->capture != NULL) : stream_invalid();
}

HIP_API hipStreamIsCapturing(hip_handle stream, int *active) {
    return CALL(describe_capture(stream_get(stream), active, NULL));
}

HIP_API hipStreamGetCaptureInfo(hip_handle stream, int *active, unsigned long long *id) {
    return CALL(describe_capture(stream_get(stream), active, id));
}

/* The mode says which calls a capture forbids, and the simulator allows them all. */
HIP_API hipThreadExchangeStreamCaptureMode(unsigned *mode) {
    static _Thread_local unsigned current;
    unsigned before = current;
    current = mode ? *mode : current;
    return CALL(GIVE(mode, before));
}
