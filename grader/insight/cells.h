/* The state of each element of a map's buffer. For map.c alone. Each keeps the totals right. */
#ifndef GRADER_INSIGHT_CELLS_H
#define GRADER_INSIGHT_CELLS_H

#include "grader/insight/map.h"

/* From the buffer's runs, for at most that many elements. */
void cells_make(struct map_buffer *buffer, int64_t most);
/* What this launch never wrote, one of those runs may have. It puts them in order. */
void cells_excuse(struct map_buffer *buffer, map_run_list *writes);
/* Shows which elements of the buffer's result are wrong. */
void cells_mark_result(struct map_buffer *buffer);

#endif
