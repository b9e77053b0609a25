#include "thumbnail/views.h"

#include "frame/fit.h"
#include "thumbnail/flatness.h"
#include "thumbnail/uncut.h"

struct drawing {
    const struct thumbnail *thumbnail;
    struct process *renderer;
    double azimuth, elevation; /* for a view that gives none */
};

/* The scene as it is at one time. */
struct posed_scene {
    struct snapshot snapshot;
    struct evaluation evaluation;
    struct uncut uncut;
};

static bool pose_scene(struct posed_scene *posed, const struct drawing *drawing, double time,
                       struct error *err)
{
    posed->uncut = (struct uncut){0};
    posed->snapshot = scene_snapshot(drawing->thumbnail->scene);
    return evaluation_build(&posed->evaluation, &posed->snapshot, (struct moment){time}, err);
}

static const struct section_plane *section_of(const struct drawing *drawing)
{
    const struct settings *settings = scene_find(drawing->thumbnail->scene, ITEM_SETTINGS, SOLE_ITEM);
    return &settings->section;
}

/* What the picture shows of the scene. Call it once. */
static const struct evaluation *find_shown(struct posed_scene *posed, const struct drawing *drawing)
{
    return uncut_find(&posed->uncut, &posed->evaluation, section_of(drawing));
}

static double aspect_of(const struct drawing *drawing)
{
    return (double)drawing->thumbnail->format.width / drawing->thumbnail->format.height;
}

static void posed_scene_clear(struct posed_scene *posed)
{
    uncut_clear(&posed->uncut);
    evaluation_clear(&posed->evaluation);
    snapshot_clear(&posed->snapshot);
}

#define FEWEST_DRAWS_FOR_LEVELS 8
#define POSED_SCENE __attribute__((cleanup(posed_scene_clear))) struct posed_scene

/* The camera is automatic, so each frame fits it to the model. */
static struct camera camera_for(const struct drawing *drawing, const struct thumbnail_view *view)
{
    struct camera camera = DEFAULT_CAMERA;
    camera.projection = drawing->thumbnail->projection;
    camera.fov = drawing->thumbnail->fov;
    camera.margin = drawing->thumbnail->margin;
    camera_aim(&camera, isnan(view->azimuth) ? drawing->azimuth : view->azimuth,
               isnan(view->elevation) ? drawing->elevation : view->elevation);
    return camera;
}

/* Something flat is seen nearly face on, with just enough of a slant to show any relief. */
static bool choose_default_angles(struct drawing *drawing, struct error *err)
{
    POSED_SCENE posed;
    struct camera facing = DEFAULT_CAMERA;
    if (!pose_scene(&posed, drawing, drawing->thumbnail->time, err))
        return false;
    if (!evaluation_is_flat(&posed.evaluation, DEFAULT_CAMERA.eye, &facing.eye))
        return true;
    camera_angles(&facing, &drawing->azimuth, &drawing->elevation);
    bool is_level = fabs(drawing->elevation) > 80;
    drawing->azimuth = 15 + (is_level ? 0 : drawing->azimuth);
    drawing->elevation = is_level ? copysign(65, drawing->elevation) : drawing->elevation + 10;
    return true;
}

static bool find_center(const struct drawing *drawing, struct vec *center, struct error *err)
{
    POSED_SCENE posed;
    if (!pose_scene(&posed, drawing, drawing->thumbnail->views->time, err))
        return false;
    struct box bounds = evaluation_bounds(find_shown(&posed, drawing));
    *center = box_is_empty(&bounds) ? vec(0, 0, 0) : box_center(&bounds);
    return true;
}

static struct camera steady_camera(const struct drawing *drawing, const struct thumbnail_view *view,
                                   const struct camera *steady)
{
    struct camera camera = camera_for(drawing, view);
    camera.eye = vec_add_scaled(steady->target, vec_normalize(camera.eye), camera_distance(steady));
    camera.target = steady->target;
    camera.height = steady->height;
    camera.automatic = false;
    return camera;
}

/* Backs off for the view at `*next`, and for those after it that have the same pose. */
static bool back_off(const struct drawing *drawing, size_t *next, struct camera *steady, struct error *err)
{
    const struct thumbnail_view *views = drawing->thumbnail->views;
    double time = views[*next].time;
    POSED_SCENE posed;
    if (!pose_scene(&posed, drawing, time, err))
        return false;
    const struct evaluation *shown = find_shown(&posed, drawing);
    for (; *next < drawing->thumbnail->view_count && views[*next].time == time; ++*next) {
        *steady = steady_camera(drawing, &views[*next], steady);
        camera_back_off(steady, shown, aspect_of(drawing));
    }
    return true;
}

/* Finds one target, and the least distance at which every view shows everything. */
static bool find_steady_framing(struct drawing *drawing, struct camera *steady, struct error *err)
{
    if (!find_center(drawing, &steady->target, err))
        return false;
    steady->eye = vec_add(steady->target, vec(0, 0, 1e-6 * vec_length(steady->target) + 1e-30));
    for (size_t next = 0; next < drawing->thumbnail->view_count;)
        if (!back_off(drawing, &next, steady, err))
            return false;
    return true;
}

/* A frame would fit an automatic camera to the whole model, and would not say where it then stands. */
static bool fit_and_focus(const struct drawing *drawing, double time, struct camera *camera,
                          struct error *err)
{
    const struct thumbnail *thumbnail = drawing->thumbnail;
    if (thumbnail->aperture == 0 && !(section_of(drawing)->is_on && camera->automatic))
        return true;
    POSED_SCENE posed;
    if (!pose_scene(&posed, drawing, time, err))
        return false;
    const struct evaluation *shown = find_shown(&posed, drawing);
    struct box bounds = evaluation_bounds(&posed.uncut.subjects);
    if (box_is_empty(&bounds))
        return true;
    if (camera->automatic)
        camera_fit(camera, shown, aspect_of(drawing), FIT_PICTURE);
    camera->automatic = false;
    struct vec back = camera_pose(camera).axis[2];
    struct kdop extent = evaluation_kdop(shown, (struct vec[KDOP_DIRECTIONS]){back, vec_scale(back, -1)});
    double nearest = extent.distances[0], farthest = -extent.distances[1];
    camera->aperture = thumbnail->aperture * vec_length(box_size(&bounds));
    camera->focus = vec_dot(camera->eye, back) - nearest + thumbnail->focus * (nearest - farthest);
    return true;
}

static bool render(const struct drawing *drawing, const struct frame_options *options,
                   struct picture *picture, struct error *err)
{
    struct snapshot snapshot = scene_snapshot(drawing->thumbnail->scene);
    scene_commit(drawing->thumbnail->scene);
    picture_clear(picture);
    bool drawn = render_picture(drawing->renderer, &snapshot, options, picture, err);
    snapshot_clear(&snapshot);
    return drawn;
}

/* A sheet that faces away would leave the picture blank, so it is then drawn again with its back shown. */
static bool draw_view(const struct drawing *drawing, const struct frame_options *options,
                      struct picture *picture, struct error *err)
{
    if (!render(drawing, options, picture, err))
        return false;
    if (!picture->header.blank)
        return true;
    struct node *node = node_copy(scene_find(drawing->thumbnail->scene, ITEM_NODE, drawing->thumbnail->node));
    struct material_override override = *node->override;
    override.double_sided = true;
    override.given |= OVERRIDE_BITS(double_sided);
    override_store(&node->override, &override);
    scene_put(drawing->thumbnail->scene, node);
    return render(drawing, options, picture, err);
}

/* A level of detail repays the time of building it only over several drawings. */
static bool pays_for_levels(const struct thumbnail *thumbnail)
{
    return thumbnail->view_count * thumbnail->format.samples >= FEWEST_DRAWS_FOR_LEVELS;
}

bool thumbnail_draw(const struct thumbnail *thumbnail, struct process *renderer, struct error *err)
{
    if (thumbnail->drawn_count == 0)
        return true;
    struct drawing drawing = {thumbnail, renderer, DEFAULT_AZIMUTH, DEFAULT_ELEVATION};
    struct camera steady = DEFAULT_CAMERA;
    bool drawn = choose_default_angles(&drawing, err) &&
                 (!thumbnail->is_steady || find_steady_framing(&drawing, &steady, err));
    bool is_blank = thumbnail->first_drawn == 0;
    for (size_t i = 0; drawn && i < thumbnail->drawn_count; i++) {
        const struct thumbnail_view *view = &thumbnail->views[thumbnail->first_drawn + i];
        struct camera camera =
            thumbnail->is_steady ? steady_camera(&drawing, view, &steady) : camera_for(&drawing, view);
        struct frame_options options = {thumbnail->format, {view->time}, &camera};
        options.format.full_detail |= !pays_for_levels(thumbnail);
        struct picture picture = {0};
        drawn = fit_and_focus(&drawing, view->time, &camera, err) &&
                draw_view(&drawing, &options, &picture, err) &&
                thumbnail->on_picture(&picture, thumbnail->context, err);
        is_blank &= picture.header.blank;
        picture_clear(&picture);
    }
    return drawn &&
           (!is_blank ||
            error_set(
                err, ERROR_BAD_FILE,
                "the picture is blank: the model is fully transparent, has no area, or is seen edge on%s",
                section_of(&drawing)->is_on ? ", or the section cuts it all away" : ""));
}

static double pixel_width(const struct drawing *drawing, const struct camera *camera,
                          const struct evaluation *evaluation)
{
    const struct frame_format *format = &drawing->thumbnail->format;
    struct view_window window = camera_window(camera, format->width, format->height);
    double width = (window.top - window.bottom) / format->height;
    if (camera->projection != PROJECTION_PERSPECTIVE)
        return width;
    struct vec back = camera_pose(camera).axis[2];
    struct kdop extent = evaluation_kdop(evaluation, (struct vec[KDOP_DIRECTIONS]){back});
    return width * (vec_dot(camera->eye, back) - extent.distances[0]);
}

bool thumbnail_find_finest_pixel(const struct thumbnail *thumbnail, double *width, struct error *err)
{
    struct drawing drawing = {thumbnail, NULL, DEFAULT_AZIMUTH, DEFAULT_ELEVATION};
    struct camera steady = DEFAULT_CAMERA;
    POSED_SCENE posed;
    if (!pose_scene(&posed, &drawing, thumbnail->time, err) ||
        (thumbnail->is_steady && !find_steady_framing(&drawing, &steady, err)))
        return false;
    bool has_default_angle = false;
    *width = INFINITY;
    for (size_t i = 0; i < thumbnail->view_count; i++) {
        const struct thumbnail_view *view = &thumbnail->views[i];
        struct camera camera =
            thumbnail->is_steady ? steady_camera(&drawing, view, &steady) : camera_for(&drawing, view);
        if (camera.automatic)
            camera_fit(&camera, &posed.evaluation, aspect_of(&drawing), FIT_PICTURE);
        *width = fmin(*width, pixel_width(&drawing, &camera, &posed.evaluation));
        has_default_angle |= isnan(view->azimuth) || isnan(view->elevation);
    }
    if (has_default_angle && evaluation_is_flat(&posed.evaluation, DEFAULT_CAMERA.eye, &(struct vec){0}))
        *width = 0;
    return true;
}
