#include "render/heap.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "protocol/limits.h"

#define KEPT_BYTES (32 * MIB)
#define PREFAULTED_BYTES (24 * MIB)
#define STEP_BYTES ((size_t)128 * 1024) /* The loader's calls of mmap wait for each step. */

void heap_keep_freed_buffers(void)
{
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
}

/* This changes no byte, so malloc may hand the pages out meanwhile. */
static void *populate(void *start)
{
    for (size_t done = 0; done < PREFAULTED_BYTES; done += STEP_BYTES)
        if (madvise((char *)start + done, STEP_BYTES, MADV_POPULATE_WRITE) != 0)
            break;
    return NULL;
}

void heap_prefault(void)
{
    void *room = aligned_alloc((size_t)getpagesize(), PREFAULTED_BYTES);
    pthread_t thread;
    if (room && pthread_create(&thread, NULL, populate, room) == 0)
        pthread_detach(thread);
    free(room); /* It stays in the heap, being less than KEPT_BYTES. */
}
