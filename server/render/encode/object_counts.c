#include "render/encode/object_counts.h"

struct object_count *object_counts_create(const struct draw_list *list)
{
    const struct draw_object *objects = draw_list_section(list, SECTION_OBJECTS);
    struct object_count *counts = g_new(struct object_count, list->sections[SECTION_OBJECTS].count);
    for (size_t i = 0; i < list->sections[SECTION_OBJECTS].count; i++)
        counts[i] = (struct object_count){objects[i].label};
    return counts;
}

void object_counts_add_row(struct object_count *counts, const struct draw_list *list, uint32_t y,
                           const uint32_t *identities)
{
    const struct draw_identity *rows = draw_list_section(list, SECTION_IDENTITIES);
    for (uint32_t start = 0, end = 0; start < list->covered.width; start = end) {
        while (end < list->covered.width && identities[end] == identities[start])
            end++;
        struct object_count *count = &counts[rows[identities[start]].object];
        count->visible += end - start;
        count->box =
            pixel_rect_union(count->box, (struct pixel_rect){list->covered.x + start, y, end - start, 1});
    }
}
