/* How long the turns of resident blocks are. With equal turns, an endless loop would have to use up
 * the budgets of them all. So one block that is plainly at work has *priority*, and its turns keep
 * doubling. Blocks that may be waiting get short and equal turns, since any of them may be the one
 * that the others wait for. livelock.h says when those hang. */
#ifndef SIMULATOR_DEVICE_PRIORITY_H
#define SIMULATOR_DEVICE_PRIORITY_H

#include "simulator/device/block.h"

struct turn_length priority_turn_of(struct block *block);
/* After that turn. `is_at_work` if the block used all of it, and showed no sign of waiting. */
void priority_note_turn(struct block *block, struct turn_length length, bool is_at_work);

#endif
