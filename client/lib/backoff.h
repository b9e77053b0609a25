/* Pauses between tries. They double, and are partly random so that clients refused together part ways. */
#pragma once

#include <glib.h>

#include "diorama.h"

/* Zeroed before the first try. */
struct backoff {
    gint64 since; /* the first pause */
    double pause; /* seconds */
};

/* Sleeps, after a try that failed with `cause`. False, at once, when `patience` is used up. */
bool backoff_pause(struct backoff *backoff, const struct diorama_patience *patience,
                   const struct diorama_error *cause);

/* The same for DIORAMA_BUSY alone. On giving up, `err` says how long it waited. */
bool backoff_if_busy(struct backoff *backoff, const struct diorama_patience *patience,
                     struct diorama_error *err);
