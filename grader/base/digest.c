/* SHA-256 over a sequence of pieces. */
#include "grader/base/digest.h"

#include "grader/base/memory.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

void digest_add_bytes(struct digest *digest, const char *bytes, size_t length) {
    struct sha256_ctx state;
    uint8_t sum[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, sizeof digest->hex, (const uint8_t *)digest->hex);
    if (length)
        sha256_update(&state, length, (const uint8_t *)bytes);
    sha256_digest(&state, sizeof sum, sum);
    base16_encode_update(digest->hex, sizeof sum, sum);
}

void digest_add(struct digest *digest, const char *string) {
    digest_add_bytes(digest, string, string ? strlen(string) + 1 : 0);
}

void digest_add_words(struct digest *digest, const struct words *words) {
    ARRAY_EACH(word, *words)
        digest_add(digest, *word);
    digest_add(digest, NULL);
}
