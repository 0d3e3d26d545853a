/* Any bytes, as a lab's expected results, as what it printed, and as source to be likened. */
#include "grader/judge/expected.h"
#include "grader/lab/printed.h"
#include "tests/fuzz/input.h"
#include "tutor/classroom/similar.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct text file = {0};
    struct expected expected;
    text_add_bytes(&file, (const char *)bytes, size);
    if (expected_unpack(&file, &expected)) {
        struct text packed = expected_pack(&expected);
        expected_free(&expected);
        require(expected_unpack(&packed, &expected));
        text_free(&packed);
    }
    expected_free(&expected);

    const char *output = text_string(&file);
    struct words results = printed_results(output, output, "");
    struct findings findings = {0};
    printed_compare(&results, output, 0, 0, false, &findings);
    require(findings.count == 0);
    words_free(&results);

    struct snapshot source = {0};
    snapshot_add(&source, "a.cpp", output, size);
    require(*similar_digest(&source, size % 2).hex);
    snapshot_free(&source);
    text_free(&file);
    return 0;
}
