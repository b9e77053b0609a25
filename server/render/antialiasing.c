#include "render/antialiasing.h"

#define MAX_SUPERSAMPLED_SIDE 4096

enum antialiasing antialiasing_choose(struct renderer *renderer, const struct draw_list *list)
{
    if (!list->format.antialias)
        return ANTIALIAS_NONE;
    if (list->sections[SECTION_SCREEN_DRAWS].count)
        return ANTIALIAS_MULTISAMPLE;
    if (frame_format_is_sampled(&list->format))
        return ANTIALIAS_NONE;
    /* Splats are smooth already, and are sized in pixels. */
    if (list->sections[SECTION_SPLATS].count || list->sections[SECTION_SCREEN_SPLATS].count)
        return list->sections[SECTION_DRAWS].count ? ANTIALIAS_MULTISAMPLE : ANTIALIAS_NONE;
    const struct draw *draws = draw_list_section(list, SECTION_DRAWS);
    const struct draw_state *states = draw_list_section(list, SECTION_STATES);
    uint64_t triangles = 0;
    for (size_t i = 0; i < list->sections[SECTION_DRAWS].count; i++) {
        const struct draw_state *state = &states[draws[i].state];
        const struct block_part *part =
            &gpu_cache_use(&renderer->cache, state->block_id)->block.parts[state->part];
        /* Lines, points and users' shaders measure in pixels, so they cannot be drawn at twice the size. */
        if (!mode_has_faces(part->mode) || state->style != STYLE_SOLID || state->shader.size)
            return ANTIALIAS_MULTISAMPLE;
        if (state->blended && draw_list_has_effects(list)) /* see pass_resolves_early */
            return ANTIALIAS_MULTISAMPLE;
        triangles += (uint64_t)draws[i].instance_count * mode_triangle_count(part->mode, part->count);
    }
    bool fits = MAX(list->format.width, list->format.height) <= MAX_SUPERSAMPLED_SIDE;
    bool is_dense = triangles * renderer->profile.supersample_below_pixels > pixel_rect_area(list->covered);
    return fits && is_dense ? ANTIALIAS_SUPERSAMPLE : ANTIALIAS_MULTISAMPLE;
}
