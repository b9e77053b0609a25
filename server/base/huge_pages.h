/* Asks for huge pages behind a large array that has not been touched yet. Filling it then takes one page
 * fault for every 2 MiB, and random accesses miss the TLB far less. */
#pragma once

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "protocol/limits.h"

/* Returns `memory`. */
static inline void *prefer_huge_pages(void *memory, size_t size)
{
    size_t before = (uintptr_t)memory % (size_t)getpagesize();
    if (size >= 4 * MIB)
        madvise((char *)memory - before, before + size, MADV_HUGEPAGE);
    return memory;
}
