/* Puts the background, the outline and the occlusion into the draw list. */
#include "base/color.h"
#include "frame/lens.h"
#include "frame/planner.h"

#define OCCLUSION_REACH 0.15    /* of the picture's shorter side */
#define MAX_OCCLUSION_REACH 256 /* pixels, by which the tiles of a large frame must overlap */

static void premultiply_srgb(const float color[4], float out[4])
{
    uint8_t bytes[4];
    color_to_bytes(color, bytes);
    for (int i = 0; i < 4; i++)
        out[i] = (i < 3 ? (float)bytes[i] / UINT8_MAX : 1) * (float)bytes[3] / UINT8_MAX;
}

static void add_background(struct planner *planner)
{
    const struct background *background = &planner->settings->background;
    struct draw_list *list = &planner->list;
    bool is_opaque = background->top[3] >= 1 && background->bottom[3] >= 1;
    list->background_style = BACKGROUND_STYLE_PICTURE;
    if (background->kind == BACKGROUND_COLOR) {
        list->background_style = BACKGROUND_STYLE_FLAT;
        color_to_bytes(background->top, list->background);
        if (list->background[3] == UINT8_MAX) { /* A translucent one is added as the picture is encoded. */
            premultiply_srgb(background->top, list->effects.background_top);
            premultiply_srgb(background->top, list->effects.background_bottom);
        }
        return;
    }
    if (background->kind == BACKGROUND_ENVIRONMENT) {
        list->background_style = BACKGROUND_STYLE_SKY;
        is_opaque = true;
    } else if (background->kind == BACKGROUND_IMAGE) {
        const struct resource *image =
            snapshot_find(planner->evaluation->snapshot, ITEM_TEXTURE, background->image);
        list->background_block = planner_use_block(planner, image->model);
        is_opaque = image->model->block.materials->alpha_mode == ALPHA_OPAQUE;
    } else {
        premultiply_srgb(background->top, list->effects.background_top);
        premultiply_srgb(background->bottom, list->effects.background_bottom);
    }
    list->background[3] = is_opaque ? UINT8_MAX : 0;
}

void planner_add_effects(struct planner *planner)
{
    const struct outline *outline = &planner->settings->outline;
    const struct occlusion *occlusion = &planner->settings->occlusion;
    struct draw_list *list = &planner->list;
    struct draw_effects *effects = &list->effects;
    add_background(planner);
    if (draw_lens_distorts(&list->lens))
        effects->lens = lens_uniforms(&list->lens);
    list->is_decorated =
        list->background_style != BACKGROUND_STYLE_FLAT || planner->sections[SECTION_GROUND]->len > 0;

    const GArray *states = planner->sections[SECTION_STATES];
    bool has_outlined = false, has_lit = false;
    for (guint i = 0; i < states->len; i++) {
        const struct draw_state *state = &g_array_index(states, struct draw_state, i);
        has_outlined |= state->outlined && state->style != STYLE_GROUND;
        has_lit |= !state->material.unlit || state->shader.size;
    }
    premultiply_srgb(outline->color, effects->outline_color);
    if (outline->is_on && has_outlined && effects->outline_color[3] > 0) {
        effects->outline_width = (float)(outline->width * draw_lens_density(&list->lens));
        effects->outline_chord = (float)(2 * sin(RADIANS(outline->angle) / 2));
        list->outlines_facets = outline->angle < SMOOTHED_ANGLE;
    }
    if (occlusion->is_on && has_lit && !planner_is_sampled(planner)) {
        double reach = OCCLUSION_REACH * MIN(list->format.width, list->format.height);
        effects->occlusion_strength = (float)occlusion->strength;
        effects->occlusion_radius = (float)occlusion->radius;
        effects->occlusion_reach = (float)MIN(occlusion->radius > 0 ? 2 * reach : reach, MAX_OCCLUSION_REACH);
    }
}
