/* Room for the race checker's shadows. */
#include "simulator/check/race.h"

#include "simulator/support/heap.h"

enum { MAPPED_FROM = 64 << 10 };

size_t race_shadow_bytes(uint64_t size) {
    return (size / GRANULE_BYTES + 1) * sizeof(struct granule);
}

struct granule *race_shadow_new(uint64_t size) {
    size_t bytes = race_shadow_bytes(size);
    return bytes >= MAPPED_FROM ? heap_map(bytes) : heap_zeroed(bytes, 1);
}

void race_shadow_free(struct granule *shadow, uint64_t size) {
    if (race_shadow_bytes(size) >= MAPPED_FROM)
        heap_unmap(shadow, race_shadow_bytes(size));
    else
        free(shadow);
}

uint32_t race_new_generation(void) {
    static _Atomic uint32_t last;
    return ++last;
}
