/* A mask is the lengths of its runs, down the columns, starting with a run outside it. From the fourth on, a
 * length is written as its difference from the one two before, in groups of five bits, lowest first. */
#include "masks.h"

#include "client/cli/image/image.h"

#define GROUP_BITS 5
#define GROUP_VALUES (1 << GROUP_BITS)
#define FIRST_CHARACTER '0'

struct mask {
    GString *code;
    long end;        /* of the last run that is written */
    long earlier[2]; /* the last two lengths, by the parity of their numbers */
    unsigned runs;
};

static void append_signed(GString *code, long number)
{
    for (bool more = true; more;) {
        long group = number & (GROUP_VALUES - 1);
        number = (number - group) / GROUP_VALUES;
        more = number != (group >= GROUP_VALUES / 2 ? -1 : 0); /* the last group's top bit is the sign */
        g_string_append_c(code, (char)(FIRST_CHARACTER + group + (more ? GROUP_VALUES : 0)));
    }
}

static void end_run(struct mask *mask, long end)
{
    long length = end - mask->end, *earlier = &mask->earlier[mask->runs % 2];
    append_signed(mask->code, mask->runs > 2 ? length - *earlier : length);
    *earlier = length;
    mask->end = end;
    mask->runs++;
}

static void cross_border(GHashTable *masks, unsigned label, long at)
{
    if (label == 0)
        return;
    struct mask *mask = g_hash_table_lookup(masks, GUINT_TO_POINTER(label));
    if (!mask) {
        mask = g_new0(struct mask, 1);
        mask->code = g_string_new(NULL);
        g_hash_table_insert(masks, GUINT_TO_POINTER(label), mask);
    }
    end_run(mask, at);
}

static GHashTable *encode(const struct image *image)
{
    g_autoptr(GHashTable) masks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    unsigned inside = 0;
    long at = 0;
    for (unsigned x = 0; x < image->width; x++) {
        for (unsigned y = 0; y < image->height; y++, at++) {
            unsigned label = ((const uint16_t *)image->pixels)[((size_t)y * image->width + x) * CHANNELS];
            if (label == inside)
                continue;
            cross_border(masks, inside, at);
            cross_border(masks, label, at);
            inside = label;
        }
    }
    GHashTable *codes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, masks);
    for (void *label, *value; g_hash_table_iter_next(&each, &label, &value);) {
        struct mask *mask = value;
        end_run(mask, at);
        g_hash_table_insert(codes, label, g_string_free(mask->code, false));
    }
    return codes;
}

GHashTable *masks_encode(GBytes *label_png, GError **error)
{
    struct image image;
    GHashTable *codes = image_read_png(&image, label_png, 16, error) ? encode(&image) : NULL;
    image_clear(&image);
    return codes;
}
