#include "frame/shadow_coverage.h"

void shadow_coverage_add(struct shadow_coverage *coverage, const struct shadow_coverage *other)
{
    for (uint32_t i = 0; i < coverage->light_count; i++) {
        struct light_coverage *light = &coverage->lights[i];
        struct vec shift = vec_sub(other->lights[i].eye, light->eye);
        for (int j = 0; j < CUBE_FACES; j++) {
            const struct box *area = &other->lights[i].areas[j];
            if (!box_is_empty(area))
                box_add_box(&light->areas[j],
                            &(struct box){vec_add(area->min, shift), vec_add(area->max, shift)});
        }
    }
}

double shadow_coverage_coarsening(const struct shadow_coverage *coverage, const struct shadow_coverage *wider)
{
    double worst = 1;
    for (uint32_t i = 0; i < coverage->light_count; i++) {
        const struct box *own = coverage->lights[i].areas, *others = wider->lights[i].areas;
        for (int j = 0; j < CUBE_FACES; j++)
            if (!box_is_empty(&own[j]))
                worst = fmax(worst, shadow_area_side(&others[j]) / shadow_area_side(&own[j]));
    }
    return worst;
}
