#include "render/splats/subsets.h"

static uint32_t object_of(const struct splat_view *view, const struct draw_list *list, uint32_t entry)
{
    const struct draw_splats *sets = draw_list_section(list, view->camera.section);
    const struct draw_identity *identities = draw_list_section(list, SECTION_IDENTITIES);
    return identities[sets[view->footprints[view->entries[entry].footprint].set].instance.id].object;
}

bool splat_subsets_fill(struct splat_subsets *subsets, const struct splat_view *view,
                        const struct draw_list *list, struct error *err)
{
    size_t objects = list->sections[SECTION_OBJECTS].count;
    subsets->view = view;
    uint32_t *places = subsets->ends = g_new0(uint32_t, objects + 1);
    if (!splats_allocate(&subsets->entries, view->count, sizeof *subsets->entries, err))
        return false;
    for (uint32_t i = 0; i < view->count; i++)
        places[object_of(view, list, i) + 1]++;
    for (size_t object = 1; object < objects; object++)
        places[object] += places[object - 1];
    for (uint32_t i = 0; i < view->count; i++)
        subsets->entries[places[object_of(view, list, i)]++] = view->entries[i];
    return true;
}

void splat_subsets_clear(struct splat_subsets *subsets)
{
    g_free(subsets->entries);
    g_free(subsets->ends);
}

static struct pixel_rect reach_of(const struct splat_view *view, const struct splat_entry *entry)
{
    const struct footprint *splat = &view->footprints[entry->footprint];
    float reach = splat->half_width + fabsf(splat->shear) * splat->half_height + 1;
    float width = (float)view->camera.width;
    uint32_t left = (uint32_t)CLAMP(splat->x - reach, 0, width),
             right = (uint32_t)CLAMP(splat->x + reach, 0, width);
    return (struct pixel_rect){left, entry->top, right - left, entry->bottom + 1u - entry->top};
}

struct splat_view splat_subset(const struct splat_subsets *subsets, uint32_t object)
{
    uint32_t first = object ? subsets->ends[object - 1] : 0;
    struct splat_view view = *subsets->view;
    view.entries = subsets->entries + first;
    view.count = subsets->ends[object] - first;
    view.camera.seen = (struct pixel_rect){0};
    for (uint32_t i = 0; i < view.count; i++)
        view.camera.seen = pixel_rect_union(view.camera.seen, reach_of(&view, &view.entries[i]));
    return view;
}
