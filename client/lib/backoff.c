#include "backoff.h"

#include "failure.h"

#define FIRST_PAUSE 0.02
#define LONGEST_PAUSE 1.0

bool backoff_pause(struct backoff *backoff, const struct diorama_patience *patience,
                   const struct diorama_error *cause)
{
    gint64 now = g_get_monotonic_time();
    if (!backoff->since)
        backoff->since = now;
    double waited = (double)(now - backoff->since) / G_USEC_PER_SEC;
    if (!(waited < patience->seconds))
        return false;
    if (patience->on_wait)
        patience->on_wait(patience->context, waited, cause);

    backoff->pause = CLAMP(2 * backoff->pause, FIRST_PAUSE, LONGEST_PAUSE);
    double pause = g_random_double_range(backoff->pause / 2, backoff->pause);
    g_usleep((gulong)(MIN(pause, patience->seconds - waited) * G_USEC_PER_SEC));
    return true;
}

bool backoff_if_busy(struct backoff *backoff, const struct diorama_patience *patience,
                     struct diorama_error *err)
{
    if (!g_str_equal(err->kind, DIORAMA_BUSY) || !(patience->seconds > 0))
        return false;
    return backoff_pause(backoff, patience, err) ||
           failure_set(err, DIORAMA_BUSY, "still busy after %g s: %s", patience->seconds, err->message);
}
