#include "render/passes/list.h"

/* Each pass is defined in the file that its name starts with, which says when it runs and what it reads and
 * writes. */
/* clang-format off */
#define SCENE(X) \
    X(backdrop_front_pass) X(backdrop_pass) X(splats_backdrop_pass) X(backdrop_layers_pass) \
    X(cap_winding_pass) \
    X(background_pass) \
    X(opaque_pass) \
    X(occlusion_pass) X(occlusion_blur_pass) X(occlusion_darken_pass) \
    X(ground_pass) \
    X(outline_edges_pass) X(outline_pass) \
    X(splats_blended_depth_pass) X(splats_limits_pass) \
    X(splats_behind_edges_pass) X(splats_behind_blended_pass) \
    X(blended_pass) \
    X(splats_pass)

#define OUTPUTS(X) \
    X(splats_screen_pass) X(screen_pass) \
    X(resolve_pass) X(occlusion_darken_resolved_pass) X(outline_resolved_pass) \
    X(color_output_pass) \
    X(cap_data_winding_pass) X(cap_identity_pass) X(cap_data_pass) X(surface_data_pass) \
    X(data_output_pass) X(silhouettes_pass)

#define FRAME(X) \
    X(shadow_maps_pass) \
    X(ground_depth_pass) X(ground_rows_pass) X(ground_columns_pass) \
    SCENE(X) \
    OUTPUTS(X)

#define SAMPLE(X) \
    X(shadow_maps_pass) \
    X(sky_shadow_pass) X(sky_bounce_pass) X(sky_bounce_blur_pass) \
    SCENE(X) \
    X(samples_add_pass)

#define SAMPLED_FRAME(X) \
    X(sky_light_pass) \
    X(samples_pass) X(samples_tone_map_pass) \
    OUTPUTS(X)

#define OVERLAY(X) X(splats_screen_pass) X(screen_pass) X(resolve_pass) X(color_output_pass)
/* clang-format on */

#define DECLARE(name) extern const struct pass name;
#define ADDRESS(name) &(name),

FRAME(DECLARE)
SAMPLE(DECLARE)
SAMPLED_FRAME(DECLARE)

const struct pass *const FRAME_PASSES[] = {FRAME(ADDRESS) NULL};
const struct pass *const SAMPLE_PASSES[] = {SAMPLE(ADDRESS) NULL};
const struct pass *const SAMPLED_FRAME_PASSES[] = {SAMPLED_FRAME(ADDRESS) NULL};
const struct pass *const OVERLAY_PASSES[] = {OVERLAY(ADDRESS) NULL};
