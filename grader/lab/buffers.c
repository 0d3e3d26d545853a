/* Holds what a run's kernels delivered to the host against what the solution's did. An answer may
 * name, order and pad its buffers as it likes, so each is found by its values. */
#include "grader/lab/buffers.h"

#include "grader/judge/compare.h"
#include "grader/judge/provenance.h"
#include "simulator/protocol/device.h"

#include <math.h>
#include <string.h>

struct delivered {
    struct probe_delivery about;
    const unsigned char *bytes;
    bool is_matched;
};

typedef ARRAY(struct delivered) delivered_list;

static delivered_list list_deliveries(const struct case_run *run) {
    delivered_list list = {0};
    const struct text *dumps = &run->dumps;
    for (size_t at = 0; at + sizeof(struct probe_delivery) <= dumps->length;) {
        struct delivered one = {0};
        memcpy(&one.about, dumps->bytes + at, sizeof one.about);
        at += sizeof one.about;
        uint64_t size = one.about.high - one.about.low;
        if (size > dumps->length - at)
            break;
        one.about.name[sizeof one.about.name - 1] = '\0';
        one.bytes = (const unsigned char *)dumps->bytes + at;
        at += PROBE_PADDED(size);
        ARRAY_PUSH(list, one);
    }
    return list;
}

static bool is_listed(const string_list *names, const char *name) {
    ARRAY_EACH(listed, *names)
        if (strcmp(*listed, name) == 0)
            return true;
    return false;
}

static struct typed_array values_from(const unsigned char *bytes, enum element_type type,
                                      size_t count) {
    return typed_array_copy(&(struct typed_array){type, count, (unsigned char *)bytes});
}

/* Read as real numbers, counts and indices are tiny, and a good part of any hashes is huge. */
static bool looks_real(const struct typed_array *values) {
    size_t ordinary = 0, wild = 0;
    for (size_t i = 0; i < values->count; i++) {
        double size = fabs(typed_array_real(values, i));
        ordinary += size > 1e-10 && size < 1e10;
        wild += !(size < 1e30);
    }
    return ordinary > 0 && wild < values->count / 20 + 1;
}

/* The debugging information gives the type, unless the kernel reached the buffer through a
 * structure, or the lab is too large to run without the optimiser. */
static enum element_type type_of(const struct delivered *one) {
    static const enum element_type integers[][2] = {[1] = {ELEMENT_UINT8, ELEMENT_INT8},
                                                    [2] = {ELEMENT_UINT16, ELEMENT_INT16},
                                                    [4] = {ELEMENT_UINT32, ELEMENT_INT32},
                                                    [8] = {ELEMENT_UINT64, ELEMENT_INT64}};
    uint64_t size = one->about.element_size;
    if (size != 1 && size != 2 && size != sizeof(double))
        size = sizeof(float);
    enum element_type real = size == sizeof(double) ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    bool is_real = size >= sizeof(float) && one->about.kind == DELIVERY_REAL;
    if (size >= sizeof(float) && one->about.kind == DELIVERY_UNKNOWN) {
        struct typed_array values =
            values_from(one->bytes, real, (one->about.high - one->about.low) / size);
        is_real = looks_real(&values);
        typed_array_free(&values);
    }
    return is_real ? real : integers[size][one->about.kind != DELIVERY_UNSIGNED];
}

void buffers_expect(const struct lab *lab, const struct case_run *run, struct expected *expected) {
    delivered_list list = list_deliveries(run);
    ARRAY_EACH(one, list) {
        const struct probe_delivery *about = &one->about;
        enum element_type type = type_of(one);
        uint64_t low = about->low > about->written_low ? about->low : about->written_low;
        uint64_t high = about->high < about->written_high ? about->high : about->written_high;
        size_t count = high > low ? (high - low) / element_size(type) : 0;
        if (!count || is_listed(&lab->ignored, about->name))
            continue;
        const char *name = *about->name ? about->name : "result";
        ARRAY_PUSH(expected->buffers,
                   (struct expected_buffer){
                       .name = text_printable(name, strlen(name)),
                       .offset = low,
                       .skipped = low - about->low,
                       .is_partial = count == about->blocks && count > 1,
                       .values = values_from(one->bytes + (low - about->low), type, count)});
    }
    ARRAY_FREE(list);
}

/* A buffer as the one output of a case. */
struct comparand {
    struct parameter parameter;
    struct argument argument;
};

/* Sums may be taken in any order, so an element near zero is allowed as much as a usual one. */
static void comparand_open(struct comparand *self, const struct lab *lab,
                           const struct expected_buffer *buffer) {
    const struct typed_array *values = &buffer->values;
    bool is_real = element_is_real(values->type),
         unordered = is_listed(&lab->unordered, buffer->name);
    double usual = values->type == ELEMENT_DOUBLE ? LAB_DOUBLE_TOLERANCE : LAB_FLOAT_TOLERANCE;
    self->parameter =
        (struct parameter){.name = buffer->name, .type = values->type, .pointer = true};
    self->argument =
        (struct argument){.parameter = &self->parameter,
                          .direction = DIRECTION_OUT,
                          .comparison = unordered ? COMPARE_UNORDERED : COMPARE_IN_ORDER,
                          .expected = typed_array_copy(values),
                          .relative = !is_real            ? 0
                                      : lab->relative < 0 ? usual
                                                          : lab->relative,
                          .absolute = lab->absolute,
                          .first_index = buffer->offset / element_size(values->type),
                          .terms = typed_array_new(ELEMENT_DOUBLE, 1)};
    if (unordered)
        typed_array_sort(&self->argument.expected);
    enum { SAMPLES = 101 };
    struct typed_array sizes = typed_array_new(ELEMENT_DOUBLE, SAMPLES);
    for (size_t i = 0; values->count && i < SAMPLES; i++)
        typed_array_set_real(&sizes, i,
                             fabs(typed_array_real(values, i * values->count / SAMPLES)));
    typed_array_sort(&sizes);
    double median = typed_array_real(&sizes, SAMPLES / 2);
    typed_array_set_real(&self->argument.terms, 0, median < 1e30 ? median : 0);
    typed_array_free(&sizes);
}

static void comparand_close(struct comparand *self) {
    typed_array_free(&self->argument.expected);
    typed_array_free(&self->argument.terms);
}

static bool is_poison(const unsigned char *element, size_t size) {
    size_t same = 0;
    while (same < size && element[same] == MEMORY_POISON)
        same++;
    return same == size && size >= sizeof(float);
}

/* The values at `bytes`, but for those that the solution left unwritten, which may be anything. */
static struct typed_array take_values(const struct argument *argument, const unsigned char *bytes,
                                      size_t available) {
    const struct typed_array *wanted = &argument->expected;
    struct typed_array values = typed_array_new(wanted->type, wanted->count);
    size_t size = element_size(wanted->type), all = typed_array_size(wanted);
    memcpy(values.bytes, bytes, available < all ? available : all);
    if (argument->comparison == COMPARE_UNORDERED)
        typed_array_sort(&values);
    else
        for (size_t at = 0; at < all; at += size)
            if (is_poison(wanted->bytes + at, size))
                memcpy(values.bytes + at, wanted->bytes + at, size);
    return values;
}

static size_t count_right(const struct argument *argument, const struct typed_array *values) {
    size_t right = 0;
    for (size_t i = 0; i < values->count; i++)
        right += argument_accepts(argument, values, i);
    return right;
}

/* The delivery that comes nearest to a buffer. */
struct nearest {
    struct delivered *delivered;
    struct typed_array values;
    size_t arrived, right;
    double merit;
};

static void try_at(struct nearest *nearest, const struct argument *argument, struct delivered *one,
                   uint64_t start) {
    uint64_t size = one->about.high - one->about.low;
    if (start >= size)
        return;
    struct nearest tried = {one, take_values(argument, one->bytes + start, size - start), 0, 0, 0};
    tried.arrived = (size - start) / element_size(tried.values.type);
    tried.right = count_right(argument, &tried.values);
    bool whole = tried.arrived >= tried.values.count;
    tried.merit = 1 + (double)tried.right + 0.5 * whole +
                  0.25 * (strcmp(one->about.name, argument->parameter->name) == 0);
    if (tried.merit > nearest->merit) {
        typed_array_free(&nearest->values);
        *nearest = tried;
    } else {
        typed_array_free(&tried.values);
    }
}

static bool report(const struct test_case *test_case, struct argument *argument,
                   const struct nearest *nearest, struct findings *findings) {
    const char *name = argument->parameter->name;
    size_t count = argument->expected.count;
    if (!nearest->delivered) {
        findings_add(findings, FINDING_WRONG_RESULT,
                     "The %zu value%s of %s never reach%s the host from a kernel.", count,
                     count == 1 ? "" : "s", name, count == 1 ? "es" : "")
            ->advice = text_copy(
            "Is the kernel launched, does it store its results, and are they copied back?");
    } else if (nearest->arrived < count) {
        findings_add(findings, FINDING_WRONG_RESULT,
                     "Only %zu of the %zu values of %s reach the host.", nearest->arrived, count,
                     name)
            ->advice = text_copy("Is the size of the copy in bytes?");
    } else if (nearest->right < count) {
        struct test_case alone = {.exercise = test_case->exercise,
                                  .plan = test_case->plan,
                                  .arguments = {argument, 1, 1}};
        struct error none; /* there is no verifier to be at fault */
        compare_case(&alone, &nearest->values, "", findings, &none);
    } else {
        return true;
    }
    return false;
}

static double sum_of(const struct typed_array *values, bool of_sizes) {
    double sum = 0;
    for (size_t i = 0; i < values->count; i++)
        sum += of_sizes ? fabs(typed_array_real(values, i)) : typed_array_real(values, i);
    return sum;
}

/* A value from each block depends on how many blocks there are. With another number of them, what
 * the host prints decides, or else their sum. */
static struct delivered *find_other_parts(const struct expected *expected,
                                          const struct argument *argument, delivered_list *list) {
    const struct typed_array *wanted = &argument->expected;
    struct delivered *found = NULL;
    ARRAY_EACH(one, *list) {
        struct typed_array parts =
            values_from(one->bytes, wanted->type,
                        (one->about.high - one->about.low) / element_size(wanted->type));
        bool adds_up = fabs(sum_of(&parts, false) - sum_of(wanted, false)) <=
                       argument->absolute + argument->relative * sum_of(wanted, true);
        bool is_whole = one->about.high >= one->about.written_high;
        if (!one->is_matched && parts.count != wanted->count &&
            (adds_up || (expected->lines.count && is_whole && !found)))
            found = one;
        typed_array_free(&parts);
    }
    return found;
}

void buffers_compare(const struct test_case *test_case, const struct expected *expected,
                     const struct case_run *run, struct findings *findings) {
    delivered_list list = list_deliveries(run);
    ARRAY_EACH(buffer, expected->buffers) {
        struct comparand comparand;
        struct nearest nearest = {0};
        comparand_open(&comparand, test_case->exercise->lab, buffer);
        ARRAY_EACH(one, list) {
            if (one->is_matched)
                continue;
            try_at(&nearest, &comparand.argument, one, buffer->skipped);
            if (buffer->offset - one->about.low != buffer->skipped)
                try_at(&nearest, &comparand.argument, one, buffer->offset - one->about.low);
        }
        struct delivered *parts = buffer->is_partial && nearest.right < buffer->values.count
                                      ? find_other_parts(expected, &comparand.argument, &list)
                                      : NULL;
        bool is_right = parts || report(test_case, &comparand.argument, &nearest, findings);
        typed_array_free(&nearest.values);
        comparand_close(&comparand);
        if (!is_right)
            break;
        (parts ? parts : nearest.delivered)->is_matched = true;
    }
    ARRAY_FREE(list);
}

bool buffers_hold(const struct lab *lab, const struct expected_buffer *buffer,
                  const struct case_run *skipped) {
    struct comparand comparand;
    struct probe_dump dump;
    struct typed_array memory = {.type = ELEMENT_UINT8};
    bool held = false;
    comparand_open(&comparand, lab, buffer);
    for (size_t at = 0; !held && provenance_next_dump(&skipped->dumps, &at, &dump, &memory);) {
        if (buffer->offset >= memory.count ||
            memory.count - buffer->offset < typed_array_size(&buffer->values))
            continue;
        struct typed_array values = take_values(&comparand.argument, memory.bytes + buffer->offset,
                                                memory.count - buffer->offset);
        /* A token kernel may supply a few. */
        held = 10 * count_right(&comparand.argument, &values) > 9 * values.count;
        typed_array_free(&values);
    }
    comparand_close(&comparand);
    return held;
}
