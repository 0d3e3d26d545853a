/* The loader, on a bundle that hipcc made of tests/fixtures/runtime/module_kernel.cpp with
 * --genco -O2 -gline-tables-only -fno-discard-value-names. */
#include "simulator/loader/bundle.h"
#include "simulator/loader/name.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include <cmocka.h>

enum { ROOM = 1 << 16 };

static uint8_t bundle[ROOM];
static size_t bundle_size;

static int read_bundle(void **state) {
    (void)state;
    FILE *file = fopen("tests/fuzz/fixtures/loader/version4.bundle", "rb");
    if (!file)
        return 1;
    bundle_size = fread(bundle, 1, sizeof bundle, file);
    return fclose(file);
}

static struct code_object *open_well(const uint8_t *bytes, size_t size) {
    char *problem = NULL;
    struct code_object *object = bundle_open(bytes, size, &problem);
    if (!object)
        fail_msg("%s", problem);
    return object;
}

static void describes_kernels(void **state) {
    (void)state;
    struct code_object *object = open_well(bundle, bundle_size);
    const struct kernel *square = code_object_kernel(object, "square");
    assert_int_equal(square->explicit_count, 3);
    assert_string_equal(square->arguments[0].name, "values");
    assert_string_equal(square->arguments[0].value_kind, "global_buffer");
    assert_int_equal(square->arguments[1].size, 1);
    assert_int_equal(square->arguments[2].offset, 12);
    assert_int_equal(square->entry, code_object_symbol(object, "square")->offset);
    assert_string_equal(kernel_name(code_object_kernel(object, "_ZN4demo5scaleIfEEvPT_")), "scale");
    assert_null(code_object_kernel(object, "cube"));
    code_object_close(object);
}

static void relocates_pointers(void **state) {
    (void)state;
    struct code_object *object = open_well(bundle, bundle_size);
    uint64_t base = UINT64_C(1) << 45, pointer;
    uint8_t *image = calloc(code_object_image_size(object), 1);
    code_object_place(object, image, base);
    const struct code_symbol *offset = code_object_symbol(object, "offset");
    memcpy(&pointer, image + code_object_symbol(object, "offset_address")->offset, sizeof pointer);
    assert_int_equal(pointer, base + offset->offset);
    assert_int_equal(image[offset->offset], 3);
    assert_ptr_equal(code_object_symbol_at(object, offset->offset + 3), offset);
    free(image);
    code_object_close(object);
}

static void follows_inline_chains(void **state) {
    (void)state;
    struct code_object *object = open_well(bundle, bundle_size);
    const struct code_symbol *square = code_object_symbol(object, "square");
    size_t inlined = 0;
    for (uint64_t at = square->offset; at < square->offset + square->size; at += 4) {
        struct source_frame frames[8];
        size_t count = code_object_frames(object, at, frames, 8);
        assert_string_equal(frames[count - 1].function, "square");
        if (strcmp(frames[0].function, "twice") != 0)
            continue;
        inlined++;
        assert_int_equal(count, 2);
        assert_int_equal(frames[0].line, 9);
        assert_int_equal(frames[1].line, 17);
        assert_string_equal(frames[0].file, "tests/fixtures/runtime/module_kernel.cpp");
        assert_ptr_equal(frames[0].file, frames[1].file);
    }
    assert_true(inlined > 0);
    code_object_close(object);
}

/* Writes the bundle in one of clang's compressed forms, and gives its size. */
static size_t compress_bundle(uint8_t *to, uint8_t version, bool zstd) {
    size_t width = version == 3 ? 8 : 4, header = 16 + (version == 1 ? 1 : 2) * width;
    uLongf size = ROOM - header;
    if (zstd)
        size = ZSTD_compress(to + header, size, bundle, bundle_size, 1);
    else
        assert_int_equal(compress(to + header, &size, bundle, bundle_size), Z_OK);
    size += header;
    memcpy(to, (uint8_t[]){'C', 'C', 'O', 'B', version, 0, zstd, 0}, 8);
    memcpy(to + 8, &size, width);
    memcpy(to + header - 8 - width, &bundle_size, width);
    return size;
}

static void expands_each_compressed_form(void **state) {
    (void)state;
    static uint8_t packed[ROOM];
    for (int form = 0; form < 6; form++) {
        size_t size = compress_bundle(packed, (uint8_t)(1 + form / 2), form % 2);
        struct code_object *object = open_well(packed, sizeof packed);
        assert_non_null(code_object_kernel(object, "square"));
        code_object_close(object);
        char *problem = NULL;
        assert_null(bundle_open(packed, size - 8, &problem));
        assert_non_null(strstr(problem, "damaged"));
        free(problem);
    }
}

static void refuses_every_cut(void **state) {
    (void)state;
    const uint8_t *elf = memmem(bundle, bundle_size, "\177ELF", 4);
    for (size_t size = 0; size + 64 < bundle_size - (size_t)(elf - bundle); size += 7) {
        char *problems[2] = {0};
        assert_null(bundle_open(bundle, size, &problems[0]));
        assert_null(bundle_open(elf, size, &problems[1]));
        assert_true(problems[0] && problems[1]);
        free(problems[0]);
        free(problems[1]);
    }
}

static void makes_names_plain(void **state) {
    (void)state;
    static const char *const names[][2] = {
        {"_Z5scalePKdPddi", "scale"},
        {"_ZL5table", "table"},
        {"_ZZ6reducePfE4tile", "tile"},
        {"_ZN12_GLOBAL__N_14fillEPi", "fill"},
        {"_ZNK4demo6MatrixIfE2atEi", "at"},
        {"_ZL5table.static.1a2b", "table"},
        {"square.kd", "square"},
        {"_Z99short", "_Z99short"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_string_equal(name_of_symbol(names[i][0]), names[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_kernels),     cmocka_unit_test(relocates_pointers),
        cmocka_unit_test(follows_inline_chains), cmocka_unit_test(expands_each_compressed_form),
        cmocka_unit_test(refuses_every_cut),     cmocka_unit_test(makes_names_plain),
    };
    return cmocka_run_group_tests(tests, read_bundle, NULL);
}
