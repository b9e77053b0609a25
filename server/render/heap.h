/* Fits malloc to a renderer, which allocates the same large buffers for frame after frame. */
#pragma once

void heap_keep_freed_buffers(void);

/* Has another thread map the pages that the driver and a first picture will take from the heap. Loading the
 * driver keeps only one core busy, and those pages' faults would otherwise follow it. */
void heap_prefault(void);
