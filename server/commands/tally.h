/* How each method's requests have ended, and how long they took. On the loop only. */
#pragma once

#include <stdint.h>

#include "protocol/error.h"

static const double LATENCY_BOUNDS[] = {0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60};

struct tally {
    uint64_t outcomes[ERROR_KIND_COUNT];
    uint64_t latencies[G_N_ELEMENTS(LATENCY_BOUNDS) + 1]; /* each under the first bound that it is within */
    double seconds;
};

void tally_request(const char *method, enum error_kind outcome, double seconds); /* a name that lasts */
GTree *tallies(void);                                                            /* by method */
