/* Findings in a library's kernel, said in terms of the learner's call of that library. */
#ifndef SIMULATOR_CHECK_LIBRARY_WORDS_H
#define SIMULATOR_CHECK_LIBRARY_WORDS_H

#include "simulator/device/state.h"

/* `place` is that of the call. NULL unless the incident lies in a library's kernel, on no line of
 * the learner's, and is one that a wrong argument can cause. */
struct finding_record *library_words(const struct launch *launch, const struct incident *incident,
                                     struct place place);

#endif
