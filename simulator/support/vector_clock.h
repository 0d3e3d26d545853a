/* A vector clock with a time for each of very many keys. It is a tree whose nodes are shared
 * between clocks, so a copy is free, and a join costs only as much as the two clocks differ.
 *
 * NULL is the clock in which every time is 0. A pointer that a function below takes the address of
 * owns its clock. For one thread at a time. */
#ifndef SIMULATOR_SUPPORT_VECTOR_CLOCK_H
#define SIMULATOR_SUPPORT_VECTOR_CLOCK_H

#include <stdint.h>

struct vector_clock;

uint64_t vector_clock_at(const struct vector_clock *clock, uint64_t key);
#define VECTOR_CLOCK_NO_KEY UINT64_MAX
/* The first key from `from` on whose time is later than in `other`, or VECTOR_CLOCK_NO_KEY. */
uint64_t vector_clock_next_ahead(const struct vector_clock *clock, const struct vector_clock *other,
                                 uint64_t from);
/* Makes the key's time at least `time`. */
void vector_clock_raise(struct vector_clock **clock, uint64_t key, uint64_t time);
/* Makes each time at least that of `other`. */
void vector_clock_join(struct vector_clock **clock, struct vector_clock *other);
/* Assign NULL to free a clock. */
void vector_clock_assign(struct vector_clock **clock, struct vector_clock *other);

#endif
