#include "render/heap.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "protocol/limits.h"

#define KEPT_BYTES (32 * MIB)
#define PREFAULTED_BYTES (24 * MIB)

void heap_keep_freed_buffers(void)
{
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
}

/* MADV_POPULATE_WRITE would hold a lock that the loader's calls of mmap wait for. */
static void *touch_pages(void *block)
{
    for (size_t offset = 0, page = (size_t)getpagesize(); offset < PREFAULTED_BYTES; offset += page)
        ((volatile char *)block)[offset] = 0;
    free(block); /* It stays in the heap, being less than KEPT_BYTES. */
    return NULL;
}

void heap_prefault(void)
{
    void *block = malloc(PREFAULTED_BYTES);
    pthread_t thread;
    if (block && pthread_create(&thread, NULL, touch_pages, block) == 0)
        pthread_detach(thread);
    else
        free(block);
}
