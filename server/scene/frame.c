#include "base/color.h"
#include "scene/planner.h"
#include "scene/viewpoint.h"

#define MAX_BATCHES 200000

/* A part to be drawn, in the form that is sorted. */
struct sighting {
    uint32_t group; /* its batch; all blended parts are one last group */
    float order;    /* within the group */
    uint32_t batch, instance;
};

/* The draws of one view, before they are sorted. */
struct gathering {
    GArray *sightings, *instances;
};

static bool is_pick(const struct planner *planner)
{
    return planner->list.format.passes == 0;
}

static uint32_t mark_for(struct planner *planner, const struct placed_part *placed)
{
    GArray *marks = planner->frame->marks;
    if (!is_pick(planner) && !(planner->list.format.passes >> PASS_ID & 1))
        return 0;
    const struct showing *showing = placed->showing;
    struct mark mark = {showing->placed->node->item.name,
                        block_name(&showing->placed->asset->model->block, TABLE_PARTS, showing->part),
                        showing->part, placed->instance};
    if (is_pick(planner) || marks->len == 0 ||
        g_array_index(marks, struct mark, marks->len - 1).node != mark.node)
        g_array_append_val(marks, mark);
    return marks->len;
}

static void set_transform(struct draw_instance *instance, const struct affine *to_view, bool inside_out)
{
    struct affine normal = affine_normal_matrix(to_view);
    for (int i = 0; i < 3; i++) {
        for (int column = 0; column < 3; column++)
            instance->to_view[i][column] = (float)to_view->axis[column].at[i];
        instance->to_view[i][3] = (float)to_view->origin.at[i];
        vec_to_floats(vec_scale(normal.axis[i], inside_out ? -1 : 1), instance->normal_matrix[i]);
    }
}

/* Opaque parts go front to back, so that hidden pixels are not shaded; blended ones must go back to front. */
static void gather(struct planner *planner, struct gathering *gathering, struct batch_key *key,
                   const struct draw_instance *instance, const struct view_box *box)
{
    uint32_t batch = planner_batch(planner, key, box);
    bool blended = g_array_index(planner->sections[SECTION_BATCHES], struct draw_batch, batch).blended;
    struct sighting sighting = {blended ? UINT32_MAX : batch,
                                (float)(blended ? box->center.z : -box->center.z), batch,
                                gathering->instances->len};
    g_array_append_vals(gathering->instances, instance, 1);
    g_array_append_val(gathering->sightings, sighting);
}

static void gather_part(struct planner *planner, struct gathering *gathering,
                        const struct placed_part *placed, const struct affine *to_view,
                        const struct view_box *box, bool in_view)
{
    const struct showing *showing = placed->showing;
    const struct asset *asset = showing->placed->asset;
    const struct block *block = &asset->model->block;
    const struct block_part *part = &block->parts[showing->part];
    const struct material *material = &block->materials[showing->material];
    const struct look *look = showing->look;
    bool inverted = asset->adjustment.invert_winding;

    struct draw_instance instance = {.id = in_view ? mark_for(planner, placed) : 0};
    set_transform(&instance, to_view, inverted && block->meshes[part->mesh].normals_follow_winding);
    look_color(look, material, instance.color);
    float own_alpha =
        material->alpha_mode == ALPHA_MASK && !look_has(look, LOOK_COLOR) ? material->color[3] : 1;
    for (int i = 0; placed->instance != NO_INDEX && i < 4; i++)
        instance.color[i] *=
            g_array_index(showing->placed->node->instances, struct instance, placed->instance).color[i];
    struct batch_key key = {
        asset->model,
        showing->deformed,
        showing->part,
        showing->material,
        .mirrored =
            (affine_determinant(to_view) < 0) ^ inverted ^ (showing->deformed && showing->deformed->mirrored),
        .translucent = instance.color[3] < own_alpha,
        .inverts_v = asset->adjustment.invert_v,
        .look = look_without_color(look),
    };
    gather(planner, gathering, &key, &instance, box);

    if (in_view && look_has(look, LOOK_EDGES) && !look->wireframe && mode_has_faces(part->mode)) {
        memcpy(instance.color, look->edges, sizeof instance.color);
        key.is_edges = true;
        key.translucent |= look->edges[3] < 1;
        gather(planner, gathering, &key, &instance, box);
    }
}

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Leaves the gathering empty. */
static void emit_draws(struct planner *planner, struct gathering *gathering, enum section section)
{
    GArray *draws = planner->sections[section], *instances = planner->sections[SECTION_INSTANCES];
    g_array_sort(gathering->sightings, compare_sightings); /* stable, so ties keep the scene's order */
    uint32_t first = instances->len;
    g_array_set_size(instances, first + gathering->sightings->len);
    for (uint32_t i = 0; i < gathering->sightings->len; i++) {
        const struct sighting *sighting = &g_array_index(gathering->sightings, struct sighting, i);
        g_array_index(instances, struct draw_instance, first + i) =
            g_array_index(gathering->instances, struct draw_instance, sighting->instance);
        if (i == 0 || sighting->batch != sighting[-1].batch)
            g_array_append_vals(draws, &(struct draw){sighting->batch, first + i}, 1);
        g_array_index(draws, struct draw, draws->len - 1).instance_count++;
    }
    g_array_set_size(gathering->sightings, 0);
    g_array_set_size(gathering->instances, 0);
}

static const struct block_part *block_part_of(const struct placed_part *placed)
{
    return &placed->showing->placed->asset->model->block.parts[placed->showing->part];
}

static bool has_room(const struct planner *planner)
{
    return planner->sections[SECTION_BATCHES]->len <= MAX_BATCHES;
}

static void gather_shadows(struct planner *planner, struct gathering *gathering, const GArray *boxes)
{
    for (size_t i = 0; i < boxes->len && has_room(planner); i++) {
        const struct placed_part *placed = &planner->stage->parts[i];
        const struct view_box *box = &g_array_index(boxes, struct view_box, i);
        if (mode_has_faces(block_part_of(placed)->mode) && planner_may_shade(planner, box)) {
            struct affine to_view = frustum_to_view(&planner->frame->frustum, &placed->world);
            gather_part(planner, gathering, placed, &to_view, box, false);
        }
    }
    emit_draws(planner, gathering, SECTION_SHADOW_DRAWS);
}

static bool gather_all(struct planner *planner, struct error *err)
{
    struct frame *frame = planner->frame;
    g_autoptr(GArray) sightings = g_array_new(false, false, sizeof(struct sighting));
    g_autoptr(GArray) instances = g_array_new(false, false, sizeof(struct draw_instance));
    g_autoptr(GArray) all_boxes = g_array_new(false, false, sizeof(struct view_box));
    g_autoptr(GArray) boxes_in_view = g_array_new(false, false, sizeof(struct view_box));
    struct gathering gathering = {sightings, instances};
    bool shadows = planner->shadow_light_count > 0 && planner->list.format.passes >> PASS_COLOR & 1;

    for (size_t i = 0; i < planner->stage->part_count && has_room(planner); i++) {
        const struct placed_part *placed = &planner->stage->parts[i];
        if (!shadows && !placed->showing->look->shader &&
            frustum_clearly_misses(&frame->frustum, placed->showing->bounds, &placed->world)) {
            frame->stats.culled++;
            continue;
        }
        struct affine to_view = frustum_to_view(&frame->frustum, &placed->world);
        struct view_box box = view_box(placed->showing->bounds, &to_view);
        if (shadows)
            g_array_append_val(all_boxes, box);
        /* A user's shader may put its vertices anywhere. */
        if (!frustum_accept(&frame->frustum, &box, placed->showing->look->shader)) {
            frame->stats.culled++;
            continue;
        }
        if (shadows)
            g_array_append_val(boxes_in_view, box);
        frame->stats.drawn++;
        frame->stats.triangles +=
            mode_triangle_count(block_part_of(placed)->mode, block_part_of(placed)->count);
        gather_part(planner, &gathering, placed, &to_view, &box, true);
    }
    emit_draws(planner, &gathering, SECTION_DRAWS);
    frame->stats.draw_calls = planner->sections[SECTION_DRAWS]->len;
    if (boxes_in_view->len > 0) {
        planner_aim_shadows(planner, boxes_in_view, all_boxes);
        gather_shadows(planner, &gathering, all_boxes);
    }
    return has_room(planner) ||
           error_set(err, ERROR_LIMIT, "the frame has more than the limit of %d distinct parts and materials",
                     MAX_BATCHES);
}

static void finish_header(struct planner *planner, const struct settings *settings)
{
    const struct frustum *frustum = &planner->frame->frustum;
    struct draw_list *list = &planner->list;
    struct frame_format *format = &list->format;
    list->covered = is_pick(planner) ? (struct pixel_rect){format->pick_x, format->pick_y, 1, 1}
                                     : frustum_covered_pixels(frustum, format->width, format->height,
                                                              1 + planner->widest_stroke);
    list->orthographic = frustum->orthographic;
    list->tone_mapping = settings->tone_mapping;
    list->exposure = (float)settings->exposure;
    list->seconds = (float)planner->stage->moment.seconds;
    color_to_bytes(settings->background, list->background);
    if (list->shows_environment && !is_pick(planner)) {
        list->covered = (struct pixel_rect){0, 0, format->width, format->height};
        list->background[3] = UINT8_MAX;
    }
    frustum_projection(frustum, list->projection);
    if (format->depth_scale == 0) { /* a power of ten, which seldom changes from one frame to the next */
        double far = frustum->far > 0 ? MIN(frustum->far, frustum->farthest) : frustum->farthest;
        format->depth_scale = far > 0 ? pow(10, ceil(log10(far / UINT16_MAX))) : 1;
    }
}

static struct blob *write_list(struct planner *planner, struct error *err)
{
    struct blob_writer writer = {0};
    blob_writer_reserve(&writer, sizeof planner->list);
    for (int i = 0; i < SECTION_COUNT; i++) {
        GArray *rows = planner->sections[i];
        planner->list.sections[i].count = rows->len;
        planner->list.sections[i].offset = blob_writer_append_aligned(
            &writer, rows->data, (size_t)rows->len * g_array_get_element_size(rows));
    }
    blob_writer_overwrite(&writer, 0, &planner->list, sizeof planner->list);
    return blob_writer_finish(&writer, err);
}

static bool plan_stage(struct frame *frame, const struct stage *stage, const struct frame_options *options,
                       struct error *err)
{
    static const guint ROW_SIZES[SECTION_COUNT] = {sizeof(struct draw_batch),
                                                   sizeof(struct draw),
                                                   sizeof(struct draw),
                                                   sizeof(struct draw_instance),
                                                   sizeof(struct draw_light),
                                                   sizeof(struct draw_uniform),
                                                   1};
    const struct frame_format *format = &options->format;
    struct camera camera;
    if (!viewpoint_resolve(&camera, options->camera, stage, (double)format->width / format->height, err))
        return false;
    frame->frustum = frustum_create(&camera, format->width, format->height);
    frame->animating = stage->animating;

    g_autoptr(GHashTable) batch_numbers = batch_numbers_create();
    g_autoptr(GHashTable) models = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    struct planner planner = {frame,
                              stage,
                              {*format, .camera_pose = camera_pose(&camera)},
                              .batch_numbers = batch_numbers,
                              .models = models,
                              .stored = stored};
    for (int i = 0; i < SECTION_COUNT; i++)
        planner.sections[i] = g_array_new(false, false, ROW_SIZES[i]);
    const struct settings *settings = snapshot_find(stage->snapshot, ITEM_SETTINGS, SOLE_ITEM);
    if (planner_add_lights(&planner, settings, err) && gather_all(&planner, err)) {
        finish_header(&planner, settings);
        frame->draw_list = write_list(&planner, err);
    }
    for (int i = 0; i < SECTION_COUNT; i++)
        g_array_unref(planner.sections[i]);
    return frame->draw_list;
}

static void unref_model(void *model)
{
    model_unref(model);
}

bool frame_plan(struct frame *frame, const struct snapshot *snapshot, const struct frame_options *options,
                struct error *err)
{
    *frame = (struct frame){.models = g_ptr_array_new_with_free_func(unref_model),
                            .marks = g_array_new(false, false, sizeof(struct mark))};
    struct stage stage;
    bool planned =
        stage_build(&stage, snapshot, options->moment, err) && plan_stage(frame, &stage, options, err);
    stage_clear(&stage);
    return planned;
}

void frame_clear(struct frame *frame)
{
    g_clear_pointer(&frame->draw_list, blob_unref);
    g_clear_pointer(&frame->models, g_ptr_array_unref);
    g_clear_pointer(&frame->marks, g_array_unref);
}

struct vec frame_unproject(const struct frame *frame, uint32_t x, uint32_t y, double depth)
{
    const struct draw_list *list = (const struct draw_list *)frame->draw_list->data;
    const struct view_window *window = &frame->frustum.window;
    double across = window->left + (x + 0.5) / list->format.width * (window->right - window->left);
    double up = window->top - (y + 0.5) / list->format.height * (window->top - window->bottom);
    double spread = list->orthographic ? 1 : depth;
    return affine_point(&list->camera_pose, vec(across * spread, up * spread, -depth));
}
