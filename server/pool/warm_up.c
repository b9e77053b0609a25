#include "pool/warm_up.h"

#include "model/builder.h"
#include "model/shapes.h"
#include "pool/rendering.h"
#include "scene/resource.h"

#define NAME "ball"

static struct model *make_ball(struct error *err)
{
    struct builder *builder = builder_create();
    struct mesh mesh = shape_mesh(SHAPE_SPHERE, &(struct shape_dimensions){.radius = 1, .segments = 6});
    struct material clay = material_clay();
    builder_add_whole_mesh(builder, &mesh, MODE_TRIANGLES, &clay);
    builder_add_root(builder);
    struct blob *block = builder_finish(builder, err);
    struct model *model = block ? model_open(block, "shape", err) : NULL;
    blob_unref(block);
    mesh_clear(&mesh);
    builder_destroy(builder);
    return model;
}

static bool draw_ball(struct process *renderer, const struct snapshot *snapshot, uint32_t side,
                      struct error *err)
{
    struct frame_options options = {{side, side, .antialias = true, .outputs = 1u << OUTPUT_COLOR}};
    struct picture picture = {0};
    bool drawn = render_picture(renderer, snapshot, &options, &picture, err) &&
                 (!picture.header.blank || error_set(err, ERROR_WORKER_FAILED, "the renderer draws nothing"));
    picture_clear(&picture);
    return drawn;
}

/* The ball's triangles are small in the first frame and large in the second, for both ways of antialiasing.
 */
static bool draw_both_ways(struct process *renderer, struct scene *scene, uint32_t large_side,
                           struct error *err)
{
    scene_commit(scene);
    struct snapshot snapshot = scene_snapshot(scene);
    bool drawn = draw_ball(renderer, &snapshot, 16, err) && draw_ball(renderer, &snapshot, large_side, err);
    snapshot_clear(&snapshot);
    return drawn;
}

/* These are the effects of a thumbnail's default style. */
static void add_effects(struct scene *scene)
{
    struct settings *settings = settings_copy(&DEFAULT_SETTINGS);
    settings->occlusion = (struct occlusion){true, .strength = 1};
    settings->outline = (struct outline){true, .color = {0, 0, 0, 0.25f}, .width = 1, .angle = 45};
    scene_put(scene, settings);
}

bool warm_up(struct process *renderer, struct error *err)
{
    struct model *model = make_ball(err);
    if (!model)
        return false;
    struct scene *scene = scene_create();
    struct resource *ball = resource_create(ITEM_MODEL, NAME);
    struct node *node = node_create(NAME, scene_next_serial(scene));
    ball->model = model;
    ball->adjustment.transform = TRS_IDENTITY;
    node->model = g_strdup(NAME);
    scene_put(scene, ball);
    scene_put(scene, node);

    /* llvmpipe compiles anew for targets whose sides are powers of two, as a thumbnail's usually are. */
    bool drawn = draw_both_ways(renderer, scene, 96, err);
    add_effects(scene);
    drawn = drawn && draw_both_ways(renderer, scene, 128, err);
    scene_destroy(scene);
    return drawn;
}
