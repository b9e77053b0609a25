#include "scene/frame.h"

#include <stdlib.h>

#include "base/color.h"
#include "scene/fit.h"
#include "scene/frustum.h"
#include "scene/settings.h"

/* Parts with equal keys share a draw. It has no padding, so it compares as bytes. */
struct batch_key {
    struct model *model;
    uint32_t part;
    uint16_t mirrored, blended;
    struct look look;
    uint32_t unused;
};

/* A part in view, in the form that is sorted. */
struct sighting {
    uint32_t group; /* its batch; all blended parts are one last group */
    float order;    /* within the group */
    uint32_t batch, instance;
};

struct planner {
    struct frame *frame;
    const struct frame_options *options;
    struct frustum frustum;
    GHashTable *batch_numbers; /* struct batch_key to its index in `batches` */
    GHashTable *models;        /* those in frame->models */
    GArray *batches, *instances, *sightings;
    float widest_point;
};

static guint hash_key(const void *key)
{
    uint32_t words[sizeof(struct batch_key) / sizeof(uint32_t)], hash = 0;
    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash << 5 | hash >> 27) * 0x9e3779b9u ^ words[i];
    return hash;
}

static gboolean keys_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct batch_key)) == 0;
}

/* Large enough that a scanned surface looks solid, taking its points to be spread evenly over its outline. */
static float point_size(const struct planner *planner, const struct view_box *box, uint32_t points)
{
    double diagonal = 2 * vec_length(vec_add(vec_add(box->half[0], box->half[1]), box->half[2]));
    double pixels =
        planner->options->height * frustum_apparent_size(&planner->frustum, diagonal, -box->center.z);
    double size = 0.7 * pixels / sqrt(points), largest = MAX(3, planner->options->height / 100.0);
    return (float)(size > 1.5 ? MIN(size, largest) : size > 0 ? 1.5 : largest);
}

static uint32_t find_batch(struct planner *planner, const struct batch_key *key, const struct view_box *box)
{
    void *number;
    if (g_hash_table_lookup_extended(planner->batch_numbers, key, NULL, &number))
        return GPOINTER_TO_UINT(number);

    const struct block *block = &key->model->block;
    const struct block_part *part = &block->parts[key->part];
    struct draw_batch batch = {
        .block_id = key->model->id,
        .part = key->part,
        .mirrored = key->mirrored,
        .blended = key->blended,
        .point_size = part->mode == MODE_POINTS ? point_size(planner, box, part->count) : 1,
        .material = look_apply(&key->look, &block->materials[part->material]),
    };
    planner->widest_point = MAX(planner->widest_point, batch.point_size);
    if (g_hash_table_add(planner->models, key->model))
        g_ptr_array_add(planner->frame->models, model_ref(key->model));
    uint32_t index = planner->batches->len;
    g_hash_table_insert(planner->batch_numbers, g_memdup2(key, sizeof *key), GUINT_TO_POINTER(index));
    g_array_append_val(planner->batches, batch);
    return index;
}

static void set_instance_transform(struct draw_instance *instance, const struct affine *to_view)
{
    struct affine normal = affine_normal_matrix(to_view);
    for (int i = 0; i < 3; i++) {
        for (int column = 0; column < 3; column++)
            instance->to_view[i][column] = (float)to_view->axis[column].at[i];
        instance->to_view[i][3] = (float)to_view->origin.at[i];
        vec_to_floats(normal.axis[i], instance->normal_matrix[i]);
    }
}

static void consider(struct planner *planner, const struct placed_part *placed)
{
    struct frame_stats *stats = &planner->frame->stats;
    struct affine to_view = frustum_to_view(&planner->frustum, &placed->world);
    struct view_box box = view_box(&placed->model->extents[placed->part].bounds, &to_view);
    if (!frustum_accept(&planner->frustum, &box)) {
        stats->culled++;
        return;
    }
    const struct block_part *part = &placed->model->block.parts[placed->part];
    const struct material *material = &placed->model->block.materials[part->material];
    const struct look *look = &placed->node->look;
    stats->drawn++;
    stats->triangles += mode_triangle_count(part->mode, part->count);

    struct draw_instance instance;
    set_instance_transform(&instance, &to_view);
    look_color(look, material, instance.color);
    struct batch_key key = {
        .model = placed->model,
        .part = placed->part,
        .mirrored = affine_determinant(&to_view) < 0,
        .blended = look_blends(look, material, instance.color),
        .look = look_without_color(look),
    };
    /* Opaque parts go front to back, so that hidden pixels are not shaded; blended ones must go back to
     * front. */
    uint32_t batch = find_batch(planner, &key, &box);
    struct sighting sighting = {
        .group = key.blended ? UINT32_MAX : batch,
        .order = (float)(key.blended ? box.center.z : -box.center.z),
        .batch = batch,
        .instance = planner->instances->len,
    };
    g_array_append_val(planner->instances, instance);
    g_array_append_val(planner->sightings, sighting);
}

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static struct draw_list make_header(const struct planner *planner, const struct settings *settings)
{
    const struct frame_options *options = planner->options;
    struct draw_list list = {
        .width = options->width,
        .height = options->height,
        .antialias = options->antialias,
        .covered = frustum_covered_pixels(&planner->frustum, options->width, options->height,
                                          1 + planner->widest_point / 2),
        .orthographic = planner->frustum.orthographic,
        .tone_mapping = settings->tone_mapping,
        .exposure = (float)settings->exposure,
    };
    color_to_bytes(settings->background, list.background);
    frustum_projection(&planner->frustum, list.projection);
    return list;
}

static struct blob *write_list(struct planner *planner, struct draw_list list, struct error *err)
{
    g_array_sort(planner->sightings, compare_sightings); /* stable, so ties keep the scene's order */
    g_autoptr(GArray) draws = g_array_new(false, false, sizeof(struct draw));
    g_autofree struct draw_instance *instances = g_new(struct draw_instance, planner->sightings->len);
    for (uint32_t i = 0; i < planner->sightings->len; i++) {
        const struct sighting *sighting = &g_array_index(planner->sightings, struct sighting, i);
        instances[i] = g_array_index(planner->instances, struct draw_instance, sighting->instance);
        if (i == 0 || sighting->batch != sighting[-1].batch)
            g_array_append_vals(draws, &(struct draw){.batch = sighting->batch, .first_instance = i}, 1);
        g_array_index(draws, struct draw, draws->len - 1).instance_count++;
    }
    list.batch_count = planner->batches->len;
    list.instance_count = planner->sightings->len;
    planner->frame->stats.draw_calls = list.draw_count = draws->len;

    struct blob_writer writer = {0};
    blob_writer_append(&writer, &list, sizeof list);
    blob_writer_append(&writer, planner->batches->data, list.batch_count * sizeof(struct draw_batch));
    blob_writer_append(&writer, draws->data, list.draw_count * sizeof(struct draw));
    blob_writer_append(&writer, instances, list.instance_count * sizeof *instances);
    return blob_writer_finish(&writer, err);
}

static void unref_model(void *model)
{
    model_unref(model);
}

static bool plan_stage(struct frame *frame, const struct stage *stage, const struct frame_options *options,
                       struct error *err)
{
    double aspect = (double)options->width / options->height;
    struct camera camera = *(const struct camera *)snapshot_find(stage->snapshot, ITEM_CAMERA, SOLE_ITEM);
    if (camera.automatic)
        camera_fit(&camera, stage, aspect, FIT_PICTURE);

    g_autoptr(GHashTable) batch_numbers = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    g_autoptr(GHashTable) models = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) batches = g_array_new(false, false, sizeof(struct draw_batch));
    g_autoptr(GArray) instances = g_array_new(false, false, sizeof(struct draw_instance));
    g_autoptr(GArray) sightings = g_array_new(false, false, sizeof(struct sighting));
    struct planner planner = {frame,         options,   frustum_create(&camera, aspect),
                              batch_numbers, models,    batches,
                              instances,     sightings, 1};
    for (size_t i = 0; i < stage->part_count; i++)
        consider(&planner, &stage->parts[i]);

    const struct settings *settings = snapshot_find(stage->snapshot, ITEM_SETTINGS, SOLE_ITEM);
    frame->draw_list = write_list(&planner, make_header(&planner, settings), err);
    return frame->draw_list;
}

bool frame_plan(struct frame *frame, const struct snapshot *snapshot, const struct frame_options *options,
                struct error *err)
{
    *frame = (struct frame){.models = g_ptr_array_new_with_free_func(unref_model)};
    struct stage stage;
    bool planned = stage_build(&stage, snapshot, err) && plan_stage(frame, &stage, options, err);
    stage_clear(&stage);
    return planned;
}

void frame_clear(struct frame *frame)
{
    g_clear_pointer(&frame->draw_list, blob_unref);
    g_clear_pointer(&frame->models, g_ptr_array_unref);
}
