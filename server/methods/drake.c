/* Drake's glTF render protocol. Like a thumbnail, each image is drawn from a short-lived scene. */
#include <nettle/base16.h>

#include "base/float_tiff.h"
#include "base/memory.h"
#include "frame/node_pose.h"
#include "methods/service.h"
#include "pool/posed_import.h"
#include "scene/graph.h"
#include "scene_json/picture.h"

#define MODEL_NAME "scene"

enum image_type { IMAGE_COLOR, IMAGE_DEPTH, IMAGE_LABEL };

struct drake_params {
    struct blob_param scene;
    struct text_param scene_sha256;
    struct choice_param image_type, detail;
    struct integer_param width, height, samples;
    struct number_param near, far, focal_x, focal_y, center_x, center_y, fov_x, fov_y, min_depth, max_depth;
    struct flag_param antialias, binary;
    struct background_param background;
    struct shading_params shading;
};

static void clear_scene(void *state)
{
    g_clear_pointer((struct scene **)state, scene_destroy);
}

static bool check_ranges(struct call *call, struct error *err)
{
    const struct drake_params *params = call->params;
    if (params->near.value >= params->far.value)
        return error_set(err, ERROR_INVALID_PARAMS, "near is %g, which is not less than far, %g",
                         params->near.value, params->far.value);
    if (params->image_type.value != IMAGE_DEPTH)
        return true;
    if (!params->min_depth.given || !params->max_depth.given)
        return error_set(err, ERROR_INVALID_PARAMS, "a depth image needs min_depth and max_depth");
    return params->min_depth.value < params->max_depth.value ||
           error_set(err, ERROR_INVALID_PARAMS, "min_depth is %g, which is not less than max_depth, %g",
                     params->min_depth.value, params->max_depth.value);
}

static bool check_digest(const struct text_param *given, const struct posed_import *posed, struct error *err)
{
    char actual[BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE) + 1] = "";
    base16_encode_update(actual, SHA256_DIGEST_SIZE, posed->file_digest);
    return !given->given || g_ascii_strcasecmp(given->value, actual) == 0 ||
           error_set(err, ERROR_INVALID_PARAMS, "scene_sha256 is '%.64s', but the scene that arrived has %s",
                     given->value, actual);
}

/* Drake's own renderers show both sides of a face. */
static struct node *posed_node(const struct gltf_poses *poses, uint64_t serial)
{
    struct node *node = node_create(MODEL_NAME, serial);
    node->model = g_strdup(MODEL_NAME);
    override_store(&node->override,
                   &(struct material_override){.double_sided = true, .given = OVERRIDE_BITS(double_sided)});
    node->inner = named_tree_create(g_free);
    for (uint32_t i = 0; i < poses->node_count; i++) {
        struct inner_override pose = {.has_translation = true,
                                      .has_rotation = true,
                                      .has_scale = true,
                                      .transform = trs_from_affine(&poses->transforms[i])};
        g_tree_insert(node->inner, g_strdup_printf(POSABLE_NODE_NAME, i), g_memdup2(&pose, sizeof pose));
    }
    return node;
}

static bool find_camera(const struct model *model, const struct node *node, uint32_t index,
                        struct affine *pose, struct error *err)
{
    char name[POSABLE_NAME_BYTES];
    g_snprintf(name, sizeof name, POSABLE_NODE_NAME, index);
    uint32_t row = block_find(&model->block, TABLE_NODES, name);
    if (row == NO_INDEX)
        return error_set(err, ERROR_BAD_FILE, "scene: nodes[%u] holds the camera, but is not in the scene",
                         index);
    struct node_pose posed = node_pose_create(node, model, (struct moment){0});
    *pose = posed.pose.transforms[row];
    node_pose_clear(&posed);
    return true;
}

/* Drake's renderers count the principal point from the image's corner, and intrinsics count it from the
 * centre of the first pixel. */
static bool put_camera(struct call *call, const struct affine *pose, struct error *err)
{
    const struct drake_params *params = call->params;
    struct camera *camera = camera_copy(&DEFAULT_CAMERA);
    camera->automatic = false;
    camera->eye = pose->origin;
    camera->target = vec_sub(pose->origin, vec_normalize(pose->axis[2]));
    camera->up = pose->axis[1];
    camera->lens = LENS_INTRINSICS;
    camera->intrinsics = (struct intrinsics){params->focal_x.value, params->focal_y.value,
                                             params->center_x.value - 0.5, params->center_y.value - 0.5};
    camera->near = params->near.value;
    camera->far = params->far.value;
    scene_put(call->scene, camera);
    return camera_check(camera, err) || error_prefix(err, "the scene's camera");
}

static bool put_settings(struct call *call, struct error *err)
{
    static const struct background_forms DONT_CARE = {.color = {GIVEN, {1, 1, 1, 1}}};
    const struct drake_params *params = call->params;
    struct settings_params settings = {.up_axis = {GIVEN, UP_Z}, .background = {GIVEN, &DONT_CARE}};
    if (params->image_type.value == IMAGE_COLOR) {
        settings.background.value = params->background.value;
        settings.shading = params->shading;
    }
    return settings_update(call->scene, &settings, err);
}

static bool put_model(struct call *call, const struct posed_import *posed, struct error *err)
{
    const struct drake_params *params = call->params;
    enum import_kind kind =
        params->image_type.value == IMAGE_COLOR ? IMPORT_GLTF_POSABLE : IMPORT_GLTF_LABELS;
    struct model *model = posed_import_model(posed, call->worker, params->scene.value, kind, err);
    if (!model)
        return error_prefix(err, "scene");
    struct resource *resource = resource_create(ITEM_MODEL, MODEL_NAME);
    resource->model = model;
    resource->adjustment.up.axis = UP_Z;
    resource->adjustment.lights = kind == IMPORT_GLTF_POSABLE;
    scene_put(call->scene, resource);
    if (!memory_admit(posed->poses->node_count * 2 * sizeof(struct inner_override), err))
        return false;
    struct node *node = posed_node(posed->poses, scene_next_serial(call->scene));
    struct affine pose;
    return graph_put_node(call->scene, node, err) &&
           find_camera(model, node, posed->poses->camera_node, &pose, err) && put_camera(call, &pose, err);
}

static bool fill_scene(struct call *call, struct error *err)
{
    const struct drake_params *params = call->params;
    call->scene = *(struct scene **)call->state = scene_create();
    struct posed_import posed = {0};
    bool done =
        put_settings(call, err) &&
        (posed_import_read(&posed, call->worker, params->scene.value, err) || error_prefix(err, "scene")) &&
        check_digest(&params->scene_sha256, &posed, err) && put_model(call, &posed, err);
    posed_import_clear(&posed);
    decoder_release_blobs(&call->context->decoder); /* the file need not wait for the picture */
    return done;
}

/* The sensor reads 0 for what is too near, and infinity for what is too far or for nothing. */
static struct blob *depth_file(const struct drake_params *params, const struct slice *raw, struct error *err)
{
    if (!memory_admit(2 * raw->size, err))
        return NULL;
    size_t count = raw->size / sizeof(float);
    float least = (float)params->min_depth.value, most = (float)params->max_depth.value;
    g_autofree float *depths = g_memdup2(slice_data(raw), raw->size);
    for (size_t i = 0; i < count; i++)
        depths[i] = depths[i] == 0 || depths[i] >= most ? INFINITY : depths[i] <= least ? 0 : depths[i];
    struct blob_writer writer = {0};
    float_tiff_write_header(&writer, (uint32_t)params->width.value, (uint32_t)params->height.value);
    blob_writer_append(&writer, depths, raw->size);
    return blob_writer_finish(&writer, err);
}

static bool write_image(struct call *call, const struct picture *picture, struct error *err)
{
    const struct drake_params *params = call->params;
    bool is_depth = params->image_type.value == IMAGE_DEPTH;
    const struct list_range *range = &picture->header.outputs[is_depth ? OUTPUT_DEPTH : OUTPUT_COLOR];
    struct slice image = {picture->answer, range->offset, range->size};
    struct blob *tiff = is_depth ? depth_file(params, &image, err) : NULL;
    if (is_depth && !tiff)
        return false;
    if (tiff)
        image = (struct slice){tiff, 0, tiff->size};
    json_add(call->result, "image", reply_embed(call->context->reply, &image, params->binary.value));
    blob_unref(tiff);
    return true;
}

static bool draw_image(struct call *call, struct error *err)
{
    const struct drake_params *params = call->params;
    enum image_type type = params->image_type.value;
    struct frame_options options = {
        .format = {.width = (uint32_t)params->width.value,
                   .height = (uint32_t)params->height.value,
                   .antialias = type == IMAGE_COLOR && params->antialias.value,
                   .outputs = 1u << (type == IMAGE_DEPTH ? OUTPUT_DEPTH : OUTPUT_COLOR),
                   .raw_depth = true,
                   .full_detail = type != IMAGE_COLOR || params->detail.value == DETAIL_FULL,
                   .samples = type == IMAGE_COLOR ? (uint64_t)params->samples.value : 1},
    };
    struct snapshot snapshot = scene_snapshot(call->scene);
    struct picture picture = {0};
    bool drawn =
        render_picture(call->worker, &snapshot, &options, &picture, err) && write_image(call, &picture, err);
    picture_clear(&picture);
    snapshot_clear(&snapshot);
    return drawn;
}

static uint64_t image_size(const struct call *call)
{
    const struct drake_params *params = call->params;
    return picture_size(&(struct picture_params){.width = params->width, .height = params->height});
}

#define PIXELS .required = true, .least = 1, .most = MAX_FRAME_SIDE
#define DISTANCE .least = 1e-15, .most = MAX_MAGNITUDE
#define FOCAL_LENGTH .required = true, .least = 1e-3, .most = 1e9

static const struct field DRAKE_FIELDS[] = {
    {PARAM(drake_params, scene),
     "A glTF file with its data inside it, in a Z-up world. The node with `\"camera\": 0` places the camera.",
     .required = true},
    {PARAM(drake_params, scene_sha256), "The SHA-256 of `scene` in hexadecimal, which is then checked."},
    {PARAM(drake_params, image_type),
     "The kind of image. In a `label` image each material has the bytes that are 255 times its base colour's "
     "factors, and the background is white.",
     .required = true, .choices = CHOICES("color", "depth", "label")},
    {PARAM(drake_params, width), "The width of the image, in pixels.", PIXELS},
    {PARAM(drake_params, height), "The height of the image, in pixels.", PIXELS},
    {PARAM(drake_params, near), "The distance to the near clipping plane, in metres.", .required = true,
     DISTANCE},
    {PARAM(drake_params, far), "The distance to the far clipping plane, in metres.", .required = true,
     DISTANCE},
    {PARAM(drake_params, focal_x), "The horizontal focal length, in pixels.", FOCAL_LENGTH},
    {PARAM(drake_params, focal_y), "The vertical focal length, in pixels.", FOCAL_LENGTH},
    {PARAM(drake_params, center_x), "The principal point's distance from the image's left edge, in pixels.",
     .required = true, .least = -1e9, .most = 1e9},
    {PARAM(drake_params, center_y), "The principal point's distance from the image's top edge, in pixels.",
     .required = true, .least = -1e9, .most = 1e9},
    {PARAM(drake_params, fov_x), "The horizontal field of view, in radians. `focal_x` is used instead."},
    {PARAM(drake_params, fov_y), "The vertical field of view, in radians. `focal_y` is used instead."},
    {PARAM(drake_params, min_depth), "The distance up to which a depth image reads 0, in metres.",
     .most = MAX_MAGNITUDE},
    {PARAM(drake_params, max_depth), "The distance from which a depth image reads infinity, in metres.",
     DISTANCE},
    {PARAM(drake_params, antialias), "Whether to smooth the edges in a colour image.", .fallback = "true"},
    {PARAM(drake_params, samples),
     "The number of jittered frames to average for a colour image. Above 1, it has soft shadows.",
     .fallback = "1", .least = 1, .most = MAX_SAMPLES},
    DETAIL_FIELD(drake_params),
    {EITHER(drake_params, background, BACKGROUND_FORMS),
     "What is behind the scene in a colour image: a colour or a vertical gradient.",
     .fallback = "\"#cce5ff\"", .terse = true},
    GROUP(drake_params, shading, SHADING_FIELDS),
    {PARAM(drake_params, binary),
     "Whether the image is sent as raw bytes after the line, instead of as base64.", .fallback = "false"},
    {0},
};

const struct method DRAKE_METHODS[] = {
    {
        "drake.render",
        "Draws one image as Drake's glTF render protocol asks. It leaves the connection's scene as it is.",
        "`POST /render` calls it with the fields of Drake's form. The settings that it shares with "
        "`scene.set` "
        "apply only to colour images.",
        PARAMS(drake_params, DRAKE_FIELDS),
        .result = FIELDS({"image", VALUE_BLOB, "A PNG file, or for depth a TIFF file of floats, in metres."}),
        .example =
            "{\"scene\": \"eyJhc3NldCI6e30sIm5vZGVzIjpbeyJjYW1lcmEiOjB9XX0=\", \"image_type\": \"color\", "
            "\"width\": 64, \"height\": 48, \"near\": 0.1, \"far\": 10, \"focal_x\": 50, \"focal_y\": 50, "
            "\"center_x\": 32, \"center_y\": 24}",
        .steps = {[PHASE_SESSION] = check_ranges, [PHASE_IMPORT] = fill_scene, [PHASE_RENDER] = draw_image},
        STATE(struct scene *, clear_scene),
        .result_size = image_size,
    },
    {0},
};
