#include "net/huge_pages.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "protocol/limits.h"

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* Linux has it from 6.1, and the C library from 2.37. */
#endif

#define HUGE_PAGE_BYTES (2 * MIB)
#define LEAST_RECEIVED (8 * MIB) /* so that the page ahead is a small part of what has been counted */
#define SLOW_MICROSECONDS 1000   /* Small pages would have cost about this. */
#define PAUSE_MICROSECONDS 200000

static _Atomic gint64 paused_until;

/* The kernel collapses only an aligned mapping of a range that has at least one page. */
static bool collapse(struct blob_writer *writer, size_t offset)
{
    char *room = mmap(NULL, 2 * HUGE_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return false;
    char *page = room + -(uintptr_t)room % HUGE_PAGE_BYTES;
    blob_writer_overwrite(writer, offset + HUGE_PAGE_BYTES - 1, "", 1);
    bool done =
        mmap(page, HUGE_PAGE_BYTES, PROT_READ, MAP_SHARED | MAP_FIXED, writer->fd, (off_t)offset) == page &&
        madvise(page, HUGE_PAGE_BYTES, MADV_COLLAPSE) == 0;
    munmap(room, 2 * HUGE_PAGE_BYTES);
    return done;
}

void huge_pages_prepare(struct blob_writer *writer, size_t size, size_t due)
{
    size_t before = -writer->size % HUGE_PAGE_BYTES;
    if (writer->size < LEAST_RECEIVED || writer->failure || before >= size ||
        before + HUGE_PAGE_BYTES > due || g_get_monotonic_time() < paused_until)
        return;
    /* It is slow if memory must be compacted, or if a virtual machine has given its free pages to the host.
     */
    gint64 start = g_get_monotonic_time();
    if (!collapse(writer, writer->size + before) || g_get_monotonic_time() - start > SLOW_MICROSECONDS)
        paused_until = g_get_monotonic_time() + PAUSE_MICROSECONDS;
}
