/* What each lane is made of, by the daemon's flags. */
#pragma once

#include "pool/queue.h"

struct lane_plan {
    const char *role;
    struct process_kind kind; /* of its workers, if it has any */
    unsigned size;            /* the most threads */
    unsigned warm;            /* the first of them, which start with the daemon and stay */
    unsigned reserve;         /* the last, for a newcomer while slow jobs hold all the others */
    unsigned owner_share;     /* the most that one owner's jobs may hold */
};

struct lane_plan lane_plan(enum lane lane);
