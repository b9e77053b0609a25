#include "base/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/blob.h"
#include "base/cache.h"
#include "base/dispose.h"
#include "protocol/limits.h"

#define SAMPLE_MICROSECONDS 50000
#define MAX_RESERVE (256 * MIB)
#define REFUSAL_MICROSECONDS (5 * G_USEC_PER_SEC) /* for so long, a refusal says that memory is short */
#define TRIM_BYTES (8 * MIB)

static uint64_t limit = UINT64_MAX / 2;
static _Atomic uint64_t heap;      /* as last sampled */
static _Atomic uint64_t unsampled; /* allocated since then, as far as we were told */
static _Atomic uint64_t promised;  /* admitted, and perhaps not allocated yet */
static _Atomic uint64_t overdraft; /* what heavy clients hold for a while, under claims that may overdraw */
static _Atomic gint64 sampled_at, refused_at;
static _Thread_local struct memory_claim *current;

/* The resident pages, less those of files and blobs. */
static uint64_t anonymous_bytes(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return heap;
    char *rest;
    g_ascii_strtoull(text, &rest, 10);
    uint64_t resident = g_ascii_strtoull(rest, &rest, 10), shared = g_ascii_strtoull(rest, NULL, 10);
    return (resident - shared) * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* Resident pages include freed ones that malloc keeps. mallinfo2 excludes those but is slow, so it is called
 * only when the difference could matter. */
static void sample_heap(void)
{
    unsampled = 0;
    uint64_t bytes = anonymous_bytes();
    if (bytes + blob_bytes_held() >= limit / 4) {
        struct mallinfo2 usage = mallinfo2();
        bytes = MIN(bytes, usage.uordblks + usage.hblkhd);
    }
    heap = bytes;
}

void memory_set_limit(uint64_t bytes)
{
    limit = bytes;
}

uint64_t memory_limit(void)
{
    return limit;
}

uint64_t memory_used(void)
{
    gint64 now = g_get_monotonic_time(), last = sampled_at;
    if (now - last > SAMPLE_MICROSECONDS && atomic_compare_exchange_strong(&sampled_at, &last, now))
        sample_heap();
    return heap + unsampled + blob_bytes_held();
}

static uint64_t reserve(void)
{
    return MIN(limit / 4, MAX_RESERVE);
}

uint64_t memory_light_share(void)
{
    return reserve() / 2;
}

static uint64_t overdrawn_limit(void)
{
    return limit + limit / 4;
}

static void settle(struct memory_claim *claim)
{
    unsampled += claim->promised;
    promised -= claim->promised;
    claim->promised = 0;
}

void memory_claim_begin(struct memory_claim *claim)
{
    current = claim;
}

static void close_claim(struct memory_claim *claim)
{
    settle(claim);
    overdraft -= claim->overdraft;
    claim->overdraft = 0;
}

void memory_claim_end(void)
{
    close_claim(g_steal_pointer(&current));
}

void memory_add_overdraft(int64_t bytes)
{
    overdraft += (uint64_t)bytes;
}

/* What others were promised may also be in the sample by now. A light client is spared that double count. */
static bool fits(uint64_t bytes, uint64_t ceiling, bool is_light)
{
    return memory_used() + (is_light ? bytes : promised) <= ceiling;
}

/* Tries each way to make room, the cheapest first. */
static bool make_room(uint64_t bytes, uint64_t ceiling, bool is_light)
{
    do {
        if (dispose_wait())
            dispose_wait(); /* for the blobs that the first lot released */
        sample_heap();
        if (fits(bytes, ceiling, is_light))
            return true;
    } while (cache_evict_oldest());
    return false;
}

static bool refuse(uint64_t bytes, uint64_t ceiling, struct error *err)
{
    if (bytes > ceiling)
        return error_set(err, ERROR_LIMIT,
                         "this needs at least %lu MiB, more than one client may have of the daemon's %lu MiB "
                         "(--max-memory)",
                         bytes / MIB, limit / MIB);
    refused_at = g_get_monotonic_time();
    return error_set(err, ERROR_BUSY, "the daemon has reached its limit of %lu MiB of memory (--max-memory)",
                     limit / MIB);
}

/* One client's overdraft would otherwise use up the reserve, so it is not counted against light clients. */
static uint64_t ceiling_for(const struct memory_claim *claim, bool is_light)
{
    if (!is_light)
        return claim->may_overdraw ? overdrawn_limit() : limit - reserve();
    if (claim->outlives_client)
        return limit - reserve() / 2;
    uint64_t own = claim->may_overdraw ? overdrawn_limit() : limit;
    return MIN(own + overdraft, overdrawn_limit() + memory_light_share());
}

static bool admit(struct memory_claim *claim, uint64_t bytes, struct error *err)
{
    settle(claim);
    bool is_light = claim->held + bytes <= memory_light_share();
    uint64_t ceiling = ceiling_for(claim, is_light);
    if (bytes > ceiling)
        return refuse(bytes, ceiling, err);
    promised += bytes; /* before the check, so that two threads cannot both take the last room */
    if (!fits(bytes, ceiling, is_light) && !make_room(bytes, ceiling, is_light)) {
        promised -= bytes;
        return refuse(bytes, ceiling, err);
    }
    claim->promised = bytes;
    claim->held += bytes;
    if (claim->may_overdraw && !is_light) {
        claim->overdraft += bytes;
        overdraft += bytes;
    }
    return true;
}

bool memory_admit_for(struct memory_claim claim, uint64_t bytes, struct error *err)
{
    bool admitted = admit(&claim, bytes, err);
    close_claim(&claim);
    return admitted;
}

bool memory_admit(uint64_t bytes, struct error *err)
{
    return current ? admit(current, bytes, err) : memory_admit_for((struct memory_claim){0}, bytes, err);
}

bool memory_admit_allocated(uint64_t bytes, struct error *err)
{
    if (current)
        current->held += bytes;
    unsampled += bytes; /* it may be in the last sample too, but a refusal takes a new one first */
    return memory_admit(0, err) || memory_refuse(bytes, err);
}

uint64_t memory_room(void)
{
    uint64_t used = memory_used(), kept = used - MIN(used, cache_bytes());
    return overdrawn_limit() - MIN(kept, limit);
}

bool memory_refuse(uint64_t bytes, struct error *err)
{
    return refuse(bytes, limit - reserve(), err);
}

/* A refusal while over a quarter of the limit is free only says that one request was huge. */
bool memory_is_short(void)
{
    bool has_just_refused = g_get_monotonic_time() - refused_at < REFUSAL_MICROSECONDS;
    return memory_used() + (has_just_refused ? limit / 4 : 0) > limit - reserve() + cache_bytes();
}

static void trim(G_GNUC_UNUSED void *nothing)
{
    struct mallinfo2 usage = mallinfo2();
    if (anonymous_bytes() > usage.uordblks + usage.hblkhd + TRIM_BYTES)
        malloc_trim(0);
}

void memory_trim(void)
{
    dispose(trim, NULL, SIZE_MAX);
}
