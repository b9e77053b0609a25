/* Counts the daemon's heap and blobs against --max-memory. Any thread may call these.
 *
 * The last part of the limit is a reserve for clients that hold little, so that no one client can lock the
 * others out. Reading what was already accepted may overdraw the limit by a quarter, since a scene that could
 * not be drawn, exported or opened could never be rescued. */
#pragma once

#include <stdint.h>

#include "protocol/error.h"

#define SMALL_REQUEST_BYTES (1 << 20) /* accepted even at the limit, because it may free something */

/* Says for whom a thread allocates. */
struct memory_claim {
    uint64_t held; /* by the client; each admission adds to it */
    bool may_overdraw;
    bool outlives_client; /* it may then use only half of the reserve, however little the client holds */
    uint64_t overdraft;   /* admitted to a heavy client because it may overdraw */
    uint64_t promised;    /* admitted last, and perhaps not allocated yet */
};

void memory_set_limit(uint64_t bytes); /* there is no limit until this is called */

/* Between these two, the calling thread's admissions belong to the claim. */
void memory_claim_begin(struct memory_claim *claim);
void memory_claim_end(void);

/* Counts memory that was overdrawn and outlasts its claim. Give the negative amount when it is freed. */
void memory_add_overdraft(int64_t bytes);

/* Call this just before allocating `bytes`. It drops caches if that makes them fit. The error is `busy`, or
 * `limit` if they could never fit. */
bool memory_admit(uint64_t bytes, struct error *err);
bool memory_admit_for(struct memory_claim claim, uint64_t bytes, struct error *err); /* outside any claim */

/* The same check, within a claim, for something whose size was not known until it was made. */
bool memory_admit_allocated(uint64_t bytes, struct error *err);

/* The most that a worker may make for the daemon to hold, and the error for a result that would be larger. */
uint64_t memory_room(void);
bool memory_refuse(uint64_t bytes, struct error *err);

uint64_t memory_limit(void);
uint64_t memory_used(void);
uint64_t memory_light_share(void); /* a client that holds no more may use the reserve */
bool memory_is_short(void);        /* whether work is being refused for lack of memory */

/* Returns the free pages that malloc keeps to the system, if there may be many. It works on another thread.
 */
void memory_trim(void);
