#include "frame/billboard.h"
#include "frame/lens.h"
#include "frame/planner.h"
#include "frame/shadow_groups.h"

#define MAX_SAMPLED_PIXELS (UINT64_C(1) << 33) /* 1024 samples of 3840x2160 */

static bool is_blurred(const struct planner *planner)
{
    return planner_is_sampled(planner) && planner->list.aperture > 0;
}

static bool fills_frame(const struct planner *planner)
{
    const struct draw_list *list = &planner->list;
    return list->is_decorated || planner->sections[SECTION_SCREEN_DRAWS]->len > 0 ||
           planner->sections[SECTION_SCREEN_SPLATS]->len > 0 || is_blurred(planner);
}

static void finish_header(struct planner *planner)
{
    const struct settings *settings = planner->settings;
    const struct frustum *frustum = &planner->frame->frustum;
    struct draw_list *list = &planner->list;
    struct frame_format *format = &list->format;
    double margin = 1 + planner->widest_stroke + (float)draw_list_outline_reach(list);
    if (planner_is_pick(planner) && draw_lens_distorts(&list->lens))
        list->covered = lens_picked_pixels(&list->lens, format);
    else if (planner_is_pick(planner))
        list->covered = (struct pixel_rect){format->pick_x, format->pick_y, 1, 1};
    else if (fills_frame(planner))
        list->covered = (struct pixel_rect){0, 0, format->width, format->height};
    else
        list->covered = frustum_covered_pixels(frustum, format->width, format->height, margin);
    list->blended =
        is_blurred(planner)
            ? list->covered
            : pixel_rect_overlap(list->covered, frustum_covered_pixels(&planner->blended, format->width,
                                                                       format->height, margin));
    list->orthographic = frustum->orthographic;
    list->up_axis = settings->up_axis;
    list->tone_mapping = settings->tone_mapping;
    list->exposure = (float)settings->exposure;
    list->seconds = (float)planner->evaluation->moment.seconds;
    frustum_projection(frustum, list->projection);
    if (format->depth_scale == 0) { /* a power of ten, which seldom changes from one frame to the next */
        double far = frustum_deepest(frustum);
        format->depth_scale = far > 0 ? pow(10, ceil(log10(far / UINT16_MAX))) : 1;
    }
}

static struct blob *write_list(struct planner *planner, struct error *err)
{
    struct blob_writer writer = {0};
    struct draw_list headers[LENS_HEADER_COUNT];
    bool distorts = draw_lens_distorts(&planner->list.lens);
    size_t header_bytes = distorts ? sizeof headers : sizeof planner->list;
    blob_writer_reserve(&writer, header_bytes);
    for (int i = 0; i < SECTION_COUNT; i++) {
        GArray *rows = planner->sections[i];
        planner->list.sections[i].count = rows->len;
        planner->list.sections[i].offset = blob_writer_append_aligned(
            &writer, rows->data, (size_t)rows->len * g_array_get_element_size(rows));
    }
    if (distorts)
        lens_split_list(&planner->list, headers);
    blob_writer_overwrite(&writer, 0, distorts ? headers : &planner->list, header_bytes);
    return blob_writer_finish(&writer, err);
}

static bool fill_list(struct planner *planner, struct error *err)
{
    if (!planner_add_lights(planner, err))
        return false;
    planner_place_section(planner);
    if (!planner_choose_levels(planner, err))
        return false;
    planner_add_draws(planner);
    if (planner->splat_count > 0 && planner->sections[SECTION_DRAWS]->len == 0 && !is_blurred(planner))
        planner->list.format.samples = 1; /* Splats take no light, so every sample would be the same. */
    if (!planner_add_silhouettes(planner, err))
        return false;
    planner_add_caps(planner);
    if (planner_has_color(planner)) {
        if (!planner_add_ground(planner, err))
            return false;
        planner_add_shadows(planner);
        planner_add_screen_parts(planner);
        planner_add_effects(planner);
    }
    finish_header(planner);
    if (planner->splat_count > MAX_FRAME_SPLATS)
        return error_set(err, ERROR_LIMIT, "the frame shows %" G_GUINT64_FORMAT " splats; the limit is %u",
                         planner->splat_count, MAX_FRAME_SPLATS);
    return planner->sections[SECTION_STATES]->len <= MAX_STATES ||
           error_set(err, ERROR_LIMIT, "the frame has more than the limit of %d distinct parts and materials",
                     MAX_STATES);
}

static struct blob *make_list(struct planner *planner, struct error *err)
{
    static const guint ROW_SIZES[SECTION_COUNT] = {
        [SECTION_STATES] = sizeof(struct draw_state),
        [SECTION_INSTANCES] = sizeof(struct draw_instance),
        [SECTION_IDENTITIES] = sizeof(struct draw_identity),
        [SECTION_OBJECTS] = sizeof(struct draw_object),
        [SECTION_SILHOUETTE_LAYERS] = sizeof(struct silhouette_layer),
        [SECTION_SILHOUETTE_RECTS] = sizeof(struct pixel_rect),
        [SECTION_SPLATS] = sizeof(struct draw_splats),
        [SECTION_SCREEN_SPLATS] = sizeof(struct draw_splats),
        [SECTION_LIGHTS] = sizeof(struct draw_light),
        [SECTION_UNIFORMS] = sizeof(struct draw_uniform),
        [SECTION_BYTES] = 1,
    };
    g_autoptr(GHashTable) state_indices = planner->state_indices = state_indices_create();
    g_autoptr(GHashTable) models = planner->models = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stored = planner->stored = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) queued = planner->queued = planner_queue_create();
    g_autoptr(GArray) instances = planner->queued_instances =
        g_array_new(false, false, sizeof(struct draw_instance));
    g_autoptr(GHashTable) level_states = planner->level_states =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) pieces = planner->pieces = planner_pieces_create();
    g_autoptr(GArray) part_identities = planner->part_identities = g_array_new(false, true, sizeof(uint32_t));
    g_autoptr(GArray) part_boxes = planner->part_boxes = g_array_new(false, false, sizeof(struct view_box));
    g_autoptr(GArray) visible_boxes = planner->visible_boxes =
        g_array_new(false, false, sizeof(struct view_box));
    for (int i = 0; i < SECTION_COUNT; i++)
        planner->sections[i] =
            g_array_new(false, false, i < SECTION_STATES ? sizeof(struct draw) : ROW_SIZES[i]);
    g_array_append_vals(planner->sections[SECTION_IDENTITIES], &(struct draw_identity){0}, 1);
    struct blob *list = fill_list(planner, err) ? write_list(planner, err) : NULL;
    for (int i = 0; i < SECTION_COUNT; i++)
        g_array_unref(planner->sections[i]);
    return list;
}

static bool plan_evaluation(struct frame *frame, const struct evaluation *evaluation,
                            const struct settings *settings, const struct frame_options *options,
                            struct error *err)
{
    const struct frame_format *format = &options->format;
    struct camera camera;
    const struct camera *own = settings->up_axis == UP_Z ? options->z_up_camera : options->camera;
    if (!viewpoint_resolve(&camera, options->is_only_lens ? NULL : own, evaluation,
                           (double)format->width / format->height, options->auto_fit, err))
        return false;
    if (options->is_only_lens) {
        camera.aperture = options->camera->aperture;
        camera.focus = options->camera->focus;
    }
    frame->camera = camera;
    struct frame_format drawn = *format;
    struct draw_lens lens = {0};
    if (!lens_plan(&lens, &camera, &drawn, err))
        return false;
    struct affine pose = camera_pose(&camera);
    struct evaluation view = *evaluation;
    g_autofree void *turned = billboards_face(&view, &pose);
    frame->frustum = frustum_create(&camera, drawn.width, drawn.height);
    frame->animating = evaluation->animating;

    struct planner planner = {
        .frame = frame,
        .evaluation = &view,
        .settings = settings,
        .blended = frame->frustum,
        .shadow_group = options->shadow_group,
        .fills_wireframes = options->fills_wireframes,
        .density = (float)draw_lens_density(&lens),
        .list = {drawn, .camera_pose = pose, .lens = lens, .aperture = (float)camera.aperture,
                 .focus = (float)(camera.focus > 0 ? camera.focus : camera_distance(&camera))},
    };
    return (frame->draw_list = make_list(&planner, err));
}

static void unref_model(void *model)
{
    model_unref(model);
}

/* The caller owns the result. On failure it is NULL. */
static struct settings *settings_for(const struct snapshot *snapshot, const struct look *look,
                                     struct error *err)
{
    const struct settings *own = snapshot_find(snapshot, ITEM_SETTINGS, SOLE_ITEM);
    if (!look)
        return item_ref(own);
    struct settings *settings = settings_copy(own);
    bool applied = look->apply(look, settings, err);
    const char *environment = settings->environment, *image = settings->background.image;
    if (applied &&
        settings_check(settings, environment && snapshot_find(snapshot, ITEM_ENVIRONMENT, environment),
                       image && snapshot_find(snapshot, ITEM_TEXTURE, image), err))
        return settings;
    error_prefix(err, "look");
    item_unref(settings);
    return NULL;
}

bool frame_plan(struct frame *frame, const struct snapshot *snapshot, const struct frame_options *options,
                struct error *err)
{
    *frame = (struct frame){.models = g_ptr_array_new_with_free_func(unref_model),
                            .id_table = g_array_new(false, false, sizeof(struct id_entry))};
    const struct frame_format *format = &options->format;
    if (format->samples * format->width * format->height > MAX_SAMPLED_PIXELS)
        return error_set(err, ERROR_LIMIT,
                         "samples times pixels is more than the limit of %" G_GUINT64_FORMAT,
                         MAX_SAMPLED_PIXELS);
    if (options->shadow_group && options->shadow_group->shortage.kind == ERROR_BUSY)
        return error_set(err, ERROR_BUSY, "%s", options->shadow_group->shortage.message);
    struct settings *settings = settings_for(snapshot, options->look, err);
    if (!settings)
        return false;
    bool is_turned = settings->up_axis != snapshot_up_axis(snapshot); /* by the look */
    struct snapshot turned = is_turned ? snapshot_with_settings(snapshot, settings) : (struct snapshot){0};
    const struct evaluation *shared = is_turned ? NULL : options->evaluation;
    struct evaluation own;
    bool planned = (shared || evaluation_build(&own, is_turned ? &turned : snapshot, options->moment, err)) &&
                   plan_evaluation(frame, shared ? shared : &own, settings, options, err);
    if (!shared)
        evaluation_clear(&own);
    snapshot_clear(&turned);
    item_unref(settings);
    return planned;
}

void frame_clear(struct frame *frame)
{
    g_clear_pointer(&frame->draw_list, blob_unref);
    g_clear_pointer(&frame->models, g_ptr_array_unref);
    g_clear_pointer(&frame->id_table, g_array_unref);
    g_clear_pointer(&frame->levels, g_hash_table_unref);
    g_clear_pointer(&frame->part_levels, g_free);
}

struct vec frame_unproject(const struct frame *frame, uint32_t x, uint32_t y, double depth)
{
    const struct draw_list *list = (const struct draw_list *)frame->draw_list->data;
    const struct view_window *window = &frame->frustum.window;
    double across = window->left + (x + 0.5) / list->format.width * (window->right - window->left);
    double up = window->top - (y + 0.5) / list->format.height * (window->top - window->bottom);
    if (draw_lens_distorts(&list->lens)) {
        struct pixel_ray ray = intrinsics_unproject(&list->lens.picture, &list->lens.inverse, x, y);
        across = ray.x;
        up = -ray.y;
    }
    double spread = list->orthographic ? 1 : depth;
    return affine_point(&list->camera_pose, vec(across * spread, up * spread, -depth));
}
