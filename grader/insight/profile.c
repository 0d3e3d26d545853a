/* Adding up the counts of a run. */
#include "grader/insight/profile.h"

#include "grader/base/json.h"

#include <math.h>
#include <string.h>

static struct profile_line *line_for(struct profile_kernel *kernel, struct place place) {
    struct profile_line wanted = {.file = place.file ? place.file : "", .line = place.line};
    ARRAY_EACH(line, kernel->lines)
        if (line->line == wanted.line && strcmp(line->file, wanted.file) == 0)
            return line;
    ARRAY_PUSH(kernel->lines, wanted);
    return &kernel->lines.items[kernel->lines.count - 1];
}

static struct profile_kernel *kernel_for(struct profile *profile, const struct gpu *gpu,
                                         const struct launch_record *launch) {
    struct profile_kernel wanted = {.gpu = gpu,
                                    .shape = launch_shape_of(&launch->heading),
                                    .vgprs = (int64_t)launch->vgprs,
                                    .sgprs = (int64_t)launch->sgprs,
                                    .scratch_bytes = (int64_t)launch->scratch_bytes,
                                    .shared_bytes = (int64_t)launch->shared_bytes,
                                    .occupancy = (int64_t)launch->occupancy,
                                    .occupancy_limit =
                                        launch->occupancy_limit ? launch->occupancy_limit : ""};
    ARRAY_EACH(kernel, profile->kernels)
        if (strcmp(kernel->shape.kernel, wanted.shape.kernel) == 0 &&
            kernel->shape.line == wanted.shape.line &&
            kernel->shape.block_size == wanted.shape.block_size && kernel->vgprs == wanted.vgprs &&
            kernel->shared_bytes == wanted.shared_bytes)
            return kernel;
    ARRAY_PUSH(profile->kernels, wanted);
    return &profile->kernels.items[profile->kernels.count - 1];
}

static void add_cause(struct cause_array *causes, struct cause more) {
    ARRAY_EACH(cause, *causes)
        if (cause->limit == more.limit && cause->place.line == more.place.line &&
            strcmp(cause->place.file, more.place.file) == 0) {
            cause->seconds += more.seconds;
            return;
        }
    ARRAY_PUSH(*causes, more);
}

static void add_estimate(struct estimate *sum, const struct estimate *more) {
    if (!(more->seconds > 0))
        return;
    sum->achieved_occupancy =
        (sum->achieved_occupancy * sum->seconds + more->achieved_occupancy * more->seconds) /
        (sum->seconds + more->seconds);
    sum->seconds += more->seconds;
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        sum->limits.of[limit] += more->limits.of[limit];
    traffic_add(&sum->traffic, &more->traffic);
    sum->units_used = more->units_used > sum->units_used ? more->units_used : sum->units_used;
    sum->rounds = fmax(sum->rounds, more->rounds);
    ARRAY_EACH(cause, more->causes)
        if (cause->place.file)
            add_cause(&sum->causes, *cause);
}

static void add_launch(struct profile *profile, const struct gpu *gpu, const json_t *record) {
    struct launch_record launch = {0};
    launch_record_read(record, &launch);
    struct profile_kernel *kernel = kernel_for(profile, gpu, &launch);
    kernel->launches++;
    add_estimate(&kernel->estimate, &launch.estimate.value);
    counts_add(&kernel->counts, &launch.counts.sums);
    ARRAY_EACH(line, launch.lines)
        counts_add(&line_for(kernel, line->place)->counts, &line->counts);
    ARRAY_EACH(buffer, launch.buffers)
        kernel->least_bytes += fmin((double)buffer->bytes, (double)buffer->load_bytes) +
                               fmin((double)buffer->bytes, (double)buffer->store_bytes);
    launch_record_release(&launch);
}

static int by_place(const void *a, const void *b) {
    const struct profile_line *one = a, *other = b;
    int files = strcmp(other->file, one->file);
    return files ? files : (one->line > other->line) - (one->line < other->line);
}

struct profile profile_make(const struct recording *recording) {
    struct profile profile = {0};
    size_t index;
    const json_t *record;
    json_array_foreach(recording->records, index, record)
        if (record_kind_of(record) == RECORD_LAUNCH)
            add_launch(&profile, &recording->gpu, record);
    ARRAY_EACH(kernel, profile.kernels) {
        /* Lanes that read one element ask for more bytes than are moved. */
        if (profile_bytes_moved(kernel->gpu, &kernel->counts) > 0)
            kernel->least_bytes =
                fmin(kernel->least_bytes, profile_bytes_moved(kernel->gpu, &kernel->counts));
        if (kernel->lines.count)
            qsort(kernel->lines.items, kernel->lines.count, sizeof *kernel->lines.items, by_place);
    }
    return profile;
}

void profile_free(struct profile *profile) {
    ARRAY_EACH(kernel, profile->kernels) {
        ARRAY_FREE(kernel->lines);
        ARRAY_FREE(kernel->estimate.causes);
    }
    ARRAY_FREE(profile->kernels);
}

double profile_utilisation(const struct counts *counts) {
    return counts->vector_instructions ? (double)counts->active_lanes / RECORDING_LANES /
                                             (double)counts->vector_instructions
                                       : 1;
}

double profile_bytes_asked(const struct counts *counts) {
    return (double)(counts->load_bytes + counts->store_bytes);
}

double profile_bytes_moved(const struct gpu *gpu, const struct counts *counts) {
    return (double)(counts->load_segments + counts->store_segments) * gpu->segment_bytes;
}

double profile_flops(const struct counts *counts) {
    return (double)(counts->flops32 + counts->flops64);
}

/* The matrix cores work beside the vector units, so the busier of the two sets the peak. */
struct gpu profile_gpu_for(const struct profile_kernel *kernel) {
    struct gpu gpu = *kernel->gpu;
    const struct counts *counts = &kernel->counts;
    double flops = profile_flops(counts);
    double matrix_seconds = (double)counts->matrix_cycles / gpu.compute_units / gpu.simds_per_unit /
                            (gpu.clock_khz * 1e3);
    if (counts->matrix_flops && isnormal(matrix_seconds))
        gpu.peak_flops =
            flops / fmax(matrix_seconds, (flops - (double)counts->matrix_flops) / gpu.peak_flops);
    return gpu;
}

double profile_roof(const struct gpu *gpu, double intensity) {
    return fmin(gpu->peak_flops, intensity * gpu->peak_bytes_per_second);
}

enum limit profile_bottleneck(const struct profile_kernel *kernel) {
    return limit_seconds_largest(&kernel->estimate.limits);
}

bool profile_is_compute_bound(const struct profile_kernel *kernel) {
    struct limit_seconds limits = kernel->estimate.limits;
    limits.of[LIMIT_LAUNCH] = limits.of[LIMIT_DISPATCH] = 0;
    enum limit largest = limit_seconds_largest(&limits);
    return largest == LIMIT_ARITHMETIC || largest == LIMIT_SCALAR || largest == LIMIT_MATRIX;
}

static int by_seconds(const void *a, const void *b) {
    const struct cause *one = a, *other = b;
    int order = (one->seconds < other->seconds) - (one->seconds > other->seconds);
    return order ? order : one->place.line - other->place.line;
}

struct cause_array profile_main_causes(const struct profile_kernel *kernel) {
    const double large = 0.1;
    enum limit bottleneck = profile_bottleneck(kernel);
    struct cause_array causes = {0};
    ARRAY_EACH(cause, kernel->estimate.causes)
        if (cause->limit == bottleneck &&
            cause->seconds >= large * kernel->estimate.limits.of[bottleneck])
            ARRAY_PUSH(causes, *cause);
    if (causes.count)
        qsort(causes.items, causes.count, sizeof *causes.items, by_seconds);
    return causes;
}

double profile_memory_bytes(const struct profile_kernel *kernel) {
    return (double)(kernel->estimate.traffic.bytes_fetched +
                    kernel->estimate.traffic.bytes_written);
}

double profile_l1_hits(const struct profile_kernel *kernel) {
    const struct traffic *traffic = &kernel->estimate.traffic;
    return traffic->l1_reads ? 1 - (double)traffic->l1_misses / (double)traffic->l1_reads : NAN;
}

double profile_l2_hits(const struct profile_kernel *kernel) {
    const struct traffic *traffic = &kernel->estimate.traffic;
    return traffic->l2_requests ? 1 - (double)traffic->l2_misses / (double)traffic->l2_requests
                                : NAN;
}

static void put_estimate(json_t *json, const struct profile_kernel *kernel) {
    const struct estimate *estimate = &kernel->estimate;
    enum limit bottleneck = profile_bottleneck(kernel);
    json_put_finite(json, "estimated_seconds", estimate->seconds);
    json_put_text(json, "bottleneck", limit_name(bottleneck));
    json_t *lines = json_array();
    struct cause_array causes = profile_main_causes(kernel);
    ARRAY_EACH(cause, causes) {
        json_t *item = json_pack("{si}", "line", cause->place.line);
        json_put_text(item, "file", cause->place.file);
        json_put_finite(item, "share", cause->seconds / estimate->limits.of[bottleneck]);
        json_array_append_new(lines, item);
    }
    ARRAY_FREE(causes);
    json_object_set_new(json, "bottleneck_lines", lines);
    limit_seconds_put(json, "limit_seconds", &estimate->limits);
    json_put_finite(json, "achieved_occupancy", estimate->achieved_occupancy);
    json_put_finite(json, "l1_hit_rate", profile_l1_hits(kernel));
    json_put_finite(json, "l2_hit_rate", profile_l2_hits(kernel));
    json_object_update_new(
        json, json_pack("{si sI sI}", "compute_units_used", (int)estimate->units_used,
                        "memory_bytes_read", (json_int_t)estimate->traffic.bytes_fetched,
                        "memory_bytes_written", (json_int_t)estimate->traffic.bytes_written));
}

static json_t *counts_to_json(const struct counts *counts) {
    json_t *json = json_object();
    counts_write(json, counts);
    json_put_finite(json, "lane_utilisation", profile_utilisation(counts));
    return json;
}

static json_t *roofline_to_json(const struct profile_kernel *kernel) {
    double flops = profile_flops(&kernel->counts),
           intensity = flops > 0 ? flops / profile_bytes_moved(kernel->gpu, &kernel->counts) : 0;
    struct gpu gpu = profile_gpu_for(kernel);
    json_t *json =
        json_pack("{ss}", "bound", profile_is_compute_bound(kernel) ? "compute" : "memory");
    json_put_finite(json, "peak_flops_per_second", gpu.peak_flops);
    json_put_finite(json, "intensity", intensity);
    json_put_finite(json, "cached_intensity", flops > 0 ? flops / kernel->least_bytes : 0);
    json_put_finite(json, "memory_intensity", flops > 0 ? flops / profile_memory_bytes(kernel) : 0);
    json_put_finite(json, "most_flops_per_second", profile_roof(&gpu, intensity));
    return json;
}

static json_t *kernel_to_json(const struct profile_kernel *kernel) {
    json_t *json = launch_shape_to_json(&kernel->shape), *lines = json_array();
    ARRAY_EACH(line, kernel->lines) {
        json_t *item = json_object();
        json_put_text(item, "file", *line->file ? line->file : NULL);
        json_put_nonzero(item, "line", line->line);
        json_object_set_new(item, "counts", counts_to_json(&line->counts));
        json_array_append_new(lines, item);
    }
    json_object_update_new(
        json,
        json_pack("{sI sI sI sI sI sI}", "launches", (json_int_t)kernel->launches, "vgprs",
                  (json_int_t)kernel->vgprs, "sgprs", (json_int_t)kernel->sgprs, "scratch_bytes",
                  (json_int_t)kernel->scratch_bytes, "shared_bytes",
                  (json_int_t)kernel->shared_bytes, "occupancy", (json_int_t)kernel->occupancy));
    json_put_text(json, "occupancy_limit",
                  *kernel->occupancy_limit ? kernel->occupancy_limit : NULL);
    put_estimate(json, kernel);
    json_object_set_new(json, "roofline", roofline_to_json(kernel));
    json_object_set_new(json, "counts", counts_to_json(&kernel->counts));
    json_object_set_new(json, "lines", lines);
    return json;
}

json_t *profile_to_json(const struct profile *profile, const struct recording *recording) {
    json_t *kernels = json_array();
    ARRAY_EACH(kernel, profile->kernels)
        json_array_append_new(kernels, kernel_to_json(kernel));
    return json_pack("{sb sb si sf so}", "optimised", recording->optimised, "truncated",
                     recording->cut, "segment_bytes", (int)recording->gpu.segment_bytes,
                     "typical_error", recording->gpu.typical_error, "kernels", kernels);
}
