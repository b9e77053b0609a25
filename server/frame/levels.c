/* Chooses a level of detail for each part whose triangles are smaller than the picture can show. The choice
 * follows from the request and the model, and never from what has been built already. */
#include "base/memory.h"
#include "frame/planner.h"
#include "frame/shadow_groups.h"
#include "model/decimation/clearance.h"
#include "model/decimation/sampling.h"

#define MIN_FRAME_TRIANGLES 100000 /* in the parts that could be simplified; fewer would not repay it */
#define MIN_PART_TRIANGLES 2048    /* fewer cost little beside a draw call and its pixels */
#define MAX_TRIANGLE_AREA 4 /* pixels; if the usual one is larger, too few could go to pay for a level */
#define AREA_SAMPLES 63
#define MIN_PIXELS_ACROSS 32 /* A part that looks smaller is mostly outline, and gets this size's level. */
#define PIXELS_PER_GAP 2     /* a level then moves its surface by about half the gap to another */
#define GLOSSY_ROUGHNESS 0.3

static void free_level(void *level)
{
    model_unref(((struct level *)level)->model);
    g_free(level);
}

static bool frame_allows_levels(const struct planner *planner)
{
    const struct settings *settings = planner->settings;
    return planner_has_color(planner) && !planner->list.format.full_detail &&
           !(settings->outline.is_on && settings->outline.angle < SMOOTHED_ANGLE);
}

/* Wireframes and edges show the triangles themselves. A shader or a pose may magnify any detail. */
static bool part_allows_levels(const struct planner *planner, const struct placed_part *placed)
{
    if (placed_triangle_count(placed) < MIN_PART_TRIANGLES)
        return false;
    const struct renderable *renderable = placed->renderable;
    const struct block *block = renderable_block(renderable);
    const struct material *material = &block->materials[renderable->material];
    return block->meshes[renderable_part(renderable)->mesh].indices && !renderable->deformed &&
           !renderable->override->shader && !override_has(renderable->override, edges) &&
           !planner_is_wireframe(planner, renderable->override) &&
           material_uv_attribute(material, 0) < SHADED_ATTRIBUTES &&
           material_uv_attribute(material, 1) < SHADED_ATTRIBUTES;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of a sample, in the mesh's units. */
static double usual_triangle_area(const struct renderable *renderable)
{
    struct placed_part unmoved = {renderable, NO_INDEX, AFFINE_IDENTITY};
    double areas[AREA_SAMPLES];
    for (uint32_t i = 0; i < AREA_SAMPLES; i++) {
        struct vec corners[3];
        placed_triangle(&unmoved, scattered_index(i, placed_triangle_count(&unmoved)), corners);
        areas[i] =
            vec_length(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]))) / 2;
    }
    qsort(areas, AREA_SAMPLES, sizeof *areas, compare_doubles);
    return areas[AREA_SAMPLES / 2];
}

/* What the instances of a renderable have in common. */
struct candidate {
    const struct renderable *renderable;
    double usual_area;
    enum lit_by lit_by;
    bool is_glossy;
};

static struct candidate make_candidate(const struct renderable *renderable, const struct candidate *last)
{
    const struct block *block = renderable_block(renderable);
    const struct block_part *part = renderable_part(renderable);
    struct material material = override_apply(renderable->override, &block->materials[renderable->material]);
    bool has_normals = block->meshes[part->mesh].attributes[ATTRIBUTE_NORMAL] && !material.flat;
    double roughness = material.is_glossy ? 1 - material.roughness : material.roughness;
    return (struct candidate){
        renderable,
        last->renderable && renderable_part(last->renderable) == part ? last->usual_area
                                                                      : usual_triangle_area(renderable),
        material.unlit ? LIT_BY_NOTHING
        : has_normals  ? LIT_BY_VERTICES
                       : LIT_BY_FACES,
        roughness < GLOSSY_ROUGHNESS || material.clearcoat > 0 || material.transmission > 0,
    };
}

/* No part of the box is nearer than this. Where it is not much too near, it is the depth of the sphere around
 * the box, since that keeps one level for a model that turns or is orbited. */
static double steady_depth(const struct view_box *box)
{
    double nearest = -view_box_reach(box, vec(0, 0, 1));
    double radius = vec_length(vec_add(vec_add(box->half[0], box->half[1]), box->half[2]));
    return fmin(fmax(-box->center.z - radius, 0.75 * nearest), nearest);
}

/* The views that a level must suit. Those that share shadow maps share their levels too, since a surface must
 * cast its shadow with the level that is seen. */
struct audience {
    const struct frustum *first, *end;
};

static struct audience audience_of(const struct planner *planner)
{
    const GArray *shared = planner->shadow_group ? planner->shadow_group->frustums : NULL;
    const struct frustum *first =
        shared ? &g_array_index(shared, struct frustum, 0) : &planner->frame->frustum;
    return (struct audience){first, first + (shared ? shared->len : 1)};
}

static struct view_box box_seen_from(const struct frustum *frustum, const struct placed_part *placed)
{
    struct affine to_view = frustum_to_view(frustum, &placed->world);
    return view_box(placed->renderable->bounds, &to_view);
}

/* The least width that a pixel has on the part, in the mesh's units. It is not positive if the part reaches
 * an eye. */
static double narrowest_pixel(struct audience audience, const struct placed_part *placed)
{
    double width = INFINITY;
    for (const struct frustum *frustum = audience.first; frustum < audience.end; frustum++) {
        if (!frustum_intersects(frustum, placed->renderable->bounds, &placed->world))
            continue;
        struct view_box box = box_seen_from(frustum, placed);
        double depth = frustum->orthographic ? 1 : fmax(steady_depth(&box), frustum->near);
        width = fmin(width, frustum->pixel_width * depth);
    }
    return width / affine_largest_scale(&placed->world);
}

/* Reflections magnify the errors of normals, and so does the edge of a lamp's light. */
static double fineness(const struct planner *planner, const struct candidate *candidate)
{
    if (candidate->lit_by == LIT_BY_NOTHING)
        return 1;
    return candidate->is_glossy ? 2 : planner->sections[SECTION_LIGHTS]->len > 0 ? M_SQRT2 : 1;
}

static int16_t step_for(double pixel)
{
    return (int16_t)floor(LEVELS_PER_OCTAVE * log2(pixel));
}

static bool is_dense(const struct candidate *candidate, double pixel)
{
    return pixel > 0 &&
           candidate->usual_area < MAX_TRIANGLE_AREA * exp2(2.0 * step_for(pixel) / LEVELS_PER_OCTAVE);
}

/* A frame may overdraw the limit by a quarter, so a model that could be loaded can still be drawn. */
static bool fits_in_memory(const struct model *model, uint32_t part)
{
    return decimation_bytes(model, part) <= memory_limit() / 4;
}

/* Returns false if the part is to be drawn in full. So is one that a section cuts, since it must fit its cap.
 */
static bool choose_key(struct level_key *key, const struct planner *planner, const struct placed_part *placed,
                       const struct candidate *candidate)
{
    const struct renderable *renderable = placed->renderable;
    struct model *model = renderable->placed->resource->model;
    struct view_box box = box_seen_from(&planner->frame->frustum, placed);
    double pixel = narrowest_pixel(audience_of(planner), placed) / fineness(planner, candidate);
    pixel = MIN(pixel, vec_length(box_size(renderable->bounds)) / MIN_PIXELS_ACROSS);
    if (!is_dense(candidate, pixel) || planner_side_of_cut(planner, &box) <= 0)
        return false;
    if (!fits_in_memory(model, renderable->part))
        return false;
    pixel = fmin(pixel, PIXELS_PER_GAP * model_clearance(model, renderable->part));
    if (!is_dense(candidate, pixel))
        return false;
    *key = (struct level_key){model->id, renderable->part, step_for(pixel), (uint16_t)candidate->lit_by};
    return true;
}

/* Returns NULL if the budget of triangles does not allow for another level of that part. */
static struct level *want_level(struct frame *frame, const struct placed_part *placed,
                                const struct level_key *key, uint64_t *budget)
{
    struct level *level = g_hash_table_lookup(frame->levels, key);
    if (level || placed_triangle_count(placed) > *budget)
        return level;
    *budget -= placed_triangle_count(placed);
    level = g_memdup2(&(struct level){*key, placed->renderable->placed->resource->model}, sizeof *level);
    g_hash_table_add(frame->levels, level);
    return level;
}

static bool is_candidate(const struct planner *planner, const struct placed_part *placed)
{
    if (!part_allows_levels(planner, placed))
        return false;
    struct audience audience = audience_of(planner);
    for (const struct frustum *frustum = audience.first; frustum < audience.end; frustum++)
        if (frustum_intersects(frustum, placed->renderable->bounds, &placed->world))
            return true;
    return false;
}

static bool has_enough_to_gain(const struct planner *planner)
{
    const struct evaluation *evaluation = planner->evaluation;
    if (evaluation->most_triangles < MIN_PART_TRIANGLES)
        return false;
    uint64_t triangles = 0;
    for (size_t i = 0; i < evaluation->part_count && triangles < MIN_FRAME_TRIANGLES; i++)
        if (is_candidate(planner, &evaluation->parts[i]))
            triangles += placed_triangle_count(&evaluation->parts[i]);
    return triangles >= MIN_FRAME_TRIANGLES;
}

static void choose_levels(struct planner *planner)
{
    const struct evaluation *evaluation = planner->evaluation;
    struct frame *frame = planner->frame;
    frame->levels = g_hash_table_new_full(level_key_hash, level_keys_equal, free_level, NULL);
    frame->part_levels = g_new0(const struct level *, evaluation->part_count);
    /* The levels must fit in one block, and building them has no time limit. */
    uint64_t budget = MAX_MODEL_TRIANGLES;
    struct candidate candidate = {0};
    for (size_t i = 0; i < evaluation->part_count; i++) {
        const struct placed_part *placed = &evaluation->parts[i];
        const struct renderable *renderable = placed->renderable;
        if (!is_candidate(planner, placed))
            continue;
        if (renderable != candidate.renderable)
            candidate = make_candidate(renderable, &candidate);
        struct level_key key;
        if (choose_key(&key, planner, placed, &candidate))
            frame->part_levels[i] = want_level(frame, placed, &key, &budget);
    }
}

static const struct frame *frame_that_chooses(const struct planner *planner)
{
    return planner->shadow_group ? &planner->shadow_group->source : planner->frame;
}

bool planner_choose_levels(struct planner *planner, struct error *err)
{
    if (frame_that_chooses(planner) != planner->frame || !frame_allows_levels(planner) ||
        !has_enough_to_gain(planner))
        return true;
    choose_levels(planner);
    return level_cache_get(planner->frame->levels, err);
}

const struct level *planner_level_of(const struct planner *planner, const struct placed_part *placed)
{
    const struct level *const *levels = frame_that_chooses(planner)->part_levels;
    const struct level *level = levels ? levels[placed - planner->evaluation->parts] : NULL;
    return level && level->model ? level : NULL;
}
