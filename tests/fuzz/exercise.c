#include "frame/frame.h"
#include "fuzz.h"
#include "model/measures.h"
#include "thumbnail/flatness.h"
#include "thumbnail/uncut.h"
#include "thumbnail/upright.h"

void check_error(const struct error *err)
{
    g_assert(*err->message && g_utf8_validate(err->message, -1, NULL));
}

static void look_at(const struct snapshot *snapshot, struct moment moment)
{
    struct error err;
    struct evaluation evaluation;
    struct uncut uncut = {0};
    if (evaluation_build(&evaluation, snapshot, moment, &err)) {
        evaluation_is_flat(&evaluation, DEFAULT_CAMERA.eye, &(struct vec){0});
        evaluation_bounds(
            uncut_find(&uncut, &evaluation, &(struct section_plane){true, .normal = vec(1, 1, 1)}));
    }
    uncut_clear(&uncut);
    evaluation_clear(&evaluation);
}

static void plan(struct scene *scene, double seconds)
{
    struct snapshot snapshot = scene_snapshot(scene);
    struct frame_options options = {{64, 48, .outputs = 1 << OUTPUT_COLOR | 1 << OUTPUT_ID, .objects = true},
                                    {seconds}};
    struct frame frame;
    struct error err = {0};
    if (frame_plan(&frame, &snapshot, &options, &err))
        look_at(&snapshot, options.moment);
    else
        check_error(&err);
    frame_clear(&frame);
    snapshot_clear(&snapshot);
}

/* Its first and last clips together, in its first variant. */
static struct node *set_in_motion(const struct node *resting, const struct block *block)
{
    struct node *node = node_copy(resting);
    node->label = 1;
    node->variant = block->counts[TABLE_VARIANTS] ? g_strdup("0") : NULL;
    struct playback playbacks[] = {
        {g_strdup("0"), .speed = 1, .weight = 0.5, .loop = true},
        {g_strdup_printf("%u", block->counts[TABLE_CLIPS] - 1), .speed = 3, .weight = 0.25},
    };
    node->playbacks = g_array_append_vals(playbacks_create(), playbacks, G_N_ELEMENTS(playbacks));
    return node;
}

static void show(struct model *model)
{
    const struct block *block = &model->block;
    struct scene *scene = scene_create();
    struct resource *resource = resource_create(ITEM_MODEL, "model");
    resource->model = model_ref(model);
    struct error err = {0};
    if (!model_measure(model, &(struct measures){0}, &err))
        check_error(&err);
    resource->adjustment = (struct adjustment){upright_guess(model), TRS_IDENTITY, .lights = true};
    scene_put(scene, resource);
    struct node *node = node_create("node", scene_next_serial(scene));
    node->model = g_strdup("model");
    scene_put(scene, node);
    plan(scene, 0);
    if (block->counts[TABLE_CLIPS] || block->counts[TABLE_VARIANTS]) {
        scene_put(scene, set_in_motion(node, block));
        plan(scene, 0.4);
    }
    scene_destroy(scene);
}

void exercise_block(struct bytes block)
{
    g_autofree uint8_t *copy = exact_copy(block.data, block.size);
    struct blob *blob = g_atomic_rc_box_new(struct blob);
    *blob = (struct blob){copy, block.size, -1};
    struct error err = {0};
    struct model *model = model_open_imported(blob, "fuzz", &err);
    if (model)
        show(model);
    else
        check_error(&err);
    model_unref(model);
    g_atomic_rc_box_release(blob);
}
