#include "commands/tally.h"

GTree *tallies(void)
{
    static GTree *all;
    if (!all)
        all = g_tree_new((GCompareFunc)strcmp);
    return all;
}

void tally_request(const char *method, enum error_kind outcome, double seconds)
{
    struct tally *tally = g_tree_lookup(tallies(), method);
    if (!tally)
        g_tree_insert(tallies(), (void *)method, tally = g_new0(struct tally, 1));
    size_t bucket = 0;
    while (bucket < G_N_ELEMENTS(LATENCY_BOUNDS) && seconds > LATENCY_BOUNDS[bucket])
        bucket++;
    tally->outcomes[outcome]++;
    tally->latencies[bucket]++;
    tally->seconds += seconds;
}
