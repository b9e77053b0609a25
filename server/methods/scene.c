#include "methods/service.h"
#include "rpc/batch.h"
#include "scene_json/camera.h"
#include "scene_json/document.h"
#include "scene_json/long_list.h"
#include "scene_json/node.h"
#include "scene_json/report.h"
#include "scene_json/settings.h"

struct get_params {
    struct number_param time;
};

struct export_params {
    struct flag_param binary;
};

struct import_params {
    struct blob_param document;
};

/* A saved camera is already as its world has it. */
static bool set_scene(struct call *call, struct error *err)
{
    enum up_axis before = scene_up_axis(call->scene);
    if (!settings_update(call->scene, call->params, err))
        return false;
    if (scene_up_axis(call->scene) != before && !call->replaying) {
        struct camera *camera = camera_copy(scene_find(call->scene, ITEM_CAMERA, SOLE_ITEM));
        camera_follow_world(camera, before, scene_up_axis(call->scene));
        scene_put(call->scene, camera);
    }
    return true;
}

static bool clear_scene(struct call *call, G_GNUC_UNUSED struct error *err)
{
    scene_empty(call->scene);
    return true;
}

static cJSON *describe_node(const void *context, size_t index)
{
    const struct placed_node *placed = &((const struct evaluation *)context)->nodes[index];
    cJSON *node = node_to_json(placed->node);
    json_add(node, "world", affine_to_json(&placed->world));
    return node;
}

static bool describe_scene(struct call *call, struct error *err)
{
    const struct get_params *params = call->params;
    const struct snapshot *snapshot = call->state;
    struct evaluation evaluation;
    bool built = evaluation_build(&evaluation, snapshot, (struct moment){params->time.value}, err) &&
                 long_list_add(call->result, "nodes", evaluation.node_count, describe_node, &evaluation, err);
    if (built) {
        struct box bounds = evaluation_bounds(&evaluation);
        cJSON *camera = cJSON_AddObjectToObject(call->result, "camera");
        if (!write_viewpoint(camera, &evaluation, 1, &(struct error){0})) /* its model's camera has gone */
            write_camera(camera, snapshot_find(snapshot, ITEM_CAMERA, SOLE_ITEM));
        json_add(call->result, "bounds", box_to_json(&bounds));
        json_add(call->result, "revision", json_number((double)call->context->revision));
        write_settings(call->result, snapshot_find(snapshot, ITEM_SETTINGS, SOLE_ITEM));
    }
    evaluation_clear(&evaluation);
    return built;
}

static bool export_scene(struct call *call, struct error *err)
{
    const struct export_params *params = call->params;
    struct blob *document =
        scene_document_write(call->state, params->binary.value ? MAX_ATTACHMENT_BYTES : GIB, err);
    if (document)
        json_add(call->result, "document",
                 reply_embed(call->context->reply, &(struct slice){document, 0, document->size},
                             params->binary.value));
    blob_unref(document);
    return document;
}

static uint64_t size_of_scene(const struct call *call)
{
    return call->context->hosted->bytes;
}

static bool read_document(struct call *call, struct error *err)
{
    const struct import_params *params = call->params;
    return scene_document_read(call, params->document.value, err) && batch_compute(call, err);
}

static bool replace_scene(struct call *call, struct error *err)
{
    const struct import_params *params = call->params;
    scene_empty(call->scene);
    return scene_document_apply(call, params->document.value, err);
}

static const struct field SCENE_RESULT[] = {
    {"nodes", VALUE_LIST,
     "Each node as `node.add` takes it, with its `world` matrix. Parents come before their children.",
     ITEMS(.type = VALUE_OBJECT)},
    {"camera", VALUE_OBJECT, "The camera, as `camera.get` describes it."},
    {"bounds", VALUE_LIST,
     "The bounding box of what is visible, as `[min, max]` in world space. It is null if nothing is visible.",
     ITEMS(.type = VALUE_VEC)},
    {"revision", VALUE_INTEGER, "The revision of the scene that is described."},
    RESULT_GROUP(SETTINGS_FIELDS),
    {0},
};

static const struct field EXPORT_FIELDS[] = {
    {PARAM(export_params, binary),
     "Whether the document is sent as raw bytes after the line, instead of as base64.", .fallback = "false"},
    {0},
};

static const struct field IMPORT_FIELDS[] = {
    {PARAM(import_params, document), "A document that `scene.export` wrote.", .required = true},
    {0},
};

const struct method SCENE_METHODS[] = {
    {
        "scene.set",
        "Changes the scene's look: its up axis, its background, its environment, its effects and how its "
        "light becomes "
        "pixels.",
        PARAMS(settings_params, SETTINGS_FIELDS),
        .example = "{\"background\": \"#336699\"}",
        .steps = {[PHASE_EDIT] = set_scene},
    },
    {
        "scene.get",
        "Describes the scene's nodes, camera, bounds and settings.",
        PARAMS(get_params, FIELDS(TIME_FIELD(get_params))),
        .result = SCENE_RESULT,
        READS_SNAPSHOT,
        .steps[PHASE_COMPUTE] = describe_scene,
        .result_size = size_of_scene,
    },
    {
        "scene.clear",
        "Removes everything from the scene, and resets its camera and its settings.",
        .steps = {[PHASE_EDIT] = clear_scene},
        .is_slow = slow_always,
    },
    {
        "scene.export",
        "Returns the whole scene as one JSON document, with every file in it.",
        PARAMS(export_params, EXPORT_FIELDS),
        .result =
            FIELDS({"document", VALUE_BLOB,
                    "The document, which `scene.import` reads in this release and in every later one."}),
        READS_SNAPSHOT,
        .steps[PHASE_COMPUTE] = export_scene,
        .result_size = size_of_scene,
    },
    {
        "scene.import",
        "Replaces the scene with an exported one, which then gives the same frames byte for byte.",
        PARAMS(import_params, IMPORT_FIELDS),
        .example =
            "{\"document\": \"eyJmb3JtYXQiOiJkaW9yYW1hLXNjZW5lIiwidmVyc2lvbiI6MSwiY29tbWFuZHMiOltdfQ==\"}",
        RUNS_BATCH,
        .steps[PHASE_COMPUTE] = read_document,
        .steps[PHASE_EDIT] = replace_scene,
        .is_slow = slow_always,
    },
    {0},
};
