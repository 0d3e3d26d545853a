/* Between two barriers, most accesses to shared memory plainly cannot race: they only read, or lie
 * apart, or each thread keeps to its own cells. Such accesses are only listed. At the first of any
 * other kind, the race checker is shown the list, and then all the rest as they come. */
#ifndef SIMULATOR_CHECK_LEDGER_H
#define SIMULATOR_CHECK_LEDGER_H

#include "simulator/device/shape.h"

/* One access, or with a second bias two like ones. */
struct ledger_entry {
    struct wave *wave;
    struct site *site;
    struct shape *shape;
    lane_mask lanes;
    uint32_t biases[2]; /* the same unless it is a pair of reads */
    uint8_t bytes;
    enum touch touch;
};

/* Every entry is held against a write, so one is listed only while there are few. */
enum { LEDGER_ENTRIES = 2048, LEDGER_ENTRIES_WITH_WRITES = 96 };

struct ledger {
    unsigned count, room; /* there is no room once the race checker has taken over */
    bool has_writes;
    unsigned measured; /* entries whose extents are known */
    struct extent extents[LEDGER_ENTRIES_WITH_WRITES][2];
    struct ledger_entry entries[LEDGER_ENTRIES];
};

static inline void ledger_clear(struct ledger *ledger, bool lists) {
    ledger->count = ledger->measured = 0;
    ledger->has_writes = false;
    ledger->room = lists ? LEDGER_ENTRIES : 0;
}

/* Lists the access if it cannot race with itself or with any entry. If not, hands over. */
bool ledger_admit(struct ledger *ledger, const struct ledger_entry *access);

/* Shows the race checker all that is listed, and lists no more until the next barrier. */
void ledger_hand_over(struct ledger *ledger);

/* What the race checker needs to be told of an access to shared memory. */
struct race_access ledger_race_access(const struct ledger_entry *access);

/* Lists a read, or shows it to the race checker. */
void ledger_note_read(struct ledger *ledger, const struct ledger_entry *read);

/* Where a read may be written without more ado, or NULL. */
static inline struct ledger_entry *ledger_place_for_read(struct ledger *ledger) {
    return !ledger->has_writes && ledger->count < ledger->room ? &ledger->entries[ledger->count++]
                                                               : NULL;
}

#endif
