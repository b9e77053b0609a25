#include "random.h"

#include <math.h>

#define SHA256_BYTES 32
#define DOUBLE_BITS 53

/* Changing this changes every data set. docs/datasets.md gives the definition. */
double sample_unit(const struct sample *sample, const char *owner, const char *name)
{
    if (sample->extreme != AT_RANDOM)
        return sample->extreme == AT_MOST;
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT "\n%s\n%u\n%s\n%s", sample->seed,
                                            sample->model, sample->index, owner, name);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);
    guint64 digest[SHA256_BYTES / sizeof(guint64)];
    g_checksum_get_digest(checksum, (guint8 *)digest, &(gsize){sizeof digest});
    return ldexp((double)(GUINT64_FROM_BE(digest[0]) >> (64 - DOUBLE_BITS)), -DOUBLE_BITS);
}

double sample_range(const struct sample *sample, const char *owner, const char *name, const cJSON *range)
{
    struct range ends = range_of(range);
    return ends.least + (ends.most - ends.least) * sample_unit(sample, owner, name);
}

unsigned sample_choice(const struct sample *sample, const char *owner, const char *name, unsigned count)
{
    unsigned choice = (unsigned)(sample_unit(sample, owner, name) * count);
    return MIN(choice, count - 1);
}
