/* Spreads work over the processor's cores. */
#pragma once

#include <stdint.h>

uint32_t parallel_thread_count(void);

/* Calls `run` once for each task below `count`, in any order, and returns when all are done. Calls that run
 * at once have different values of `thread`, below parallel_thread_count. Where threads cannot be started, as
 * in the sandbox, the caller's does all of the work. */
void parallel_for(uint32_t count, void (*run)(void *data, uint32_t task, uint32_t thread), void *data);
