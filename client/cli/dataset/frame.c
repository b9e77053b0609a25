#include "frame.h"

#include <unistd.h>

#include "cameras.h"
#include "client/cli/output.h"
#include "folder.h"
#include "lighting.h"
#include "masks.h"
#include "things.h"

#define MAX_LOST_SCENES 5 /* for one frame, since that frame may be what crashes the daemons */

struct frame {
    struct sample sample;
    cJSON *record, *result;
    struct diorama_reply reply;
};

static const struct stage *stage_of(const struct frame_drawer *drawer)
{
    return drawer->dataset->is_scene ? &drawer->dataset->scene : &drawer->model;
}

void frame_drawer_select(struct frame_drawer *drawer, const struct planned_file *subject)
{
    if (drawer->subject == subject)
        return;
    drawer->subject = subject;
    drawer->remote.connection->has_scene = false;
    g_free(drawer->fingerprint);
    drawer->fingerprint = dataset_fingerprint(drawer->dataset, subject);
}

void frame_drawer_clear(struct frame_drawer *drawer)
{
    stage_clear(&drawer->model);
    cJSON_Delete(drawer->warned);
    g_free(drawer->fingerprint);
}

static void keep_warnings(struct frame_drawer *drawer, const cJSON *result)
{
    if (drawer->warned || cJSON_GetArraySize(json_get(result, "warnings")) == 0)
        return;
    drawer->warned = cJSON_CreateObject();
    copy_member(drawer->warned, result, "warnings");
}

static bool fill_scene(struct frame_drawer *drawer, GError **error)
{
    const struct dataset *dataset = drawer->dataset;
    drawer->remote.connection->has_scene = true;
    drawer->images = (struct loaded_images){0};
    if (dataset->is_scene)
        return remote_send(&drawer->remote, "scene.import", cJSON_CreateObject(), "document",
                           dataset->scene.document, error);
    stage_clear(&drawer->model);
    g_autoptr(cJSON) report = NULL;
    bool done =
        stage_build_model(&drawer->model, &drawer->remote, &dataset->recipe, drawer->subject, &report, error);
    keep_warnings(drawer, report);
    return done;
}

static bool pose_scene(struct frame_drawer *drawer, struct frame *frame, GError **error)
{
    const struct stage *stage = stage_of(drawer);
    cJSON *commands = cJSON_CreateArray(), *nodes = cJSON_AddArrayToObject(frame->record, "nodes");
    poses_add_commands(stage->poses, &frame->sample, stage->z_up, true, commands);
    lighting_add_commands(&drawer->dataset->recipe, &frame->sample, stage->z_up, commands);
    for (const cJSON *command = commands->child; command; command = command->next)
        json_append(nodes, cJSON_Duplicate(json_get(command, "params"), true));
    return remote_edit(&drawer->remote, commands, error);
}

static cJSON *render_params(const struct frame_drawer *drawer, const struct frame *frame)
{
    static const char *const PASSES[] = {"color", "depth", "label", "normal"};
    const struct recipe *recipe = &drawer->dataset->recipe;
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "width", recipe->width);
    cJSON_AddNumberToObject(params, "height", recipe->height);
    for (const char *const *key =
             (const char *[]){"samples", "detail", "antialias", "format", "quality", NULL};
         *key; key++)
        copy_member(params, recipe->json, *key);
    json_add(params, "passes",
             cJSON_CreateStringArray(PASSES, cJSON_IsTrue(json_get(recipe->json, "normals")) ? 4 : 3));
    cJSON_AddTrueToObject(params, "objects");
    cJSON_AddTrueToObject(params, "binary");
    cJSON_AddNumberToObject(params, "depth_scale", stage_of(drawer)->depth_scale);
    cJSON_AddNumberToObject(params, "time",
                            sample_range(&frame->sample, "", "time", json_get(recipe->json, "time")));
    json_add(params, "camera", camera_for(recipe, stage_of(drawer), &frame->sample));
    return params;
}

static bool render(struct frame_drawer *drawer, struct frame *frame, GError **error)
{
    const struct dataset *dataset = drawer->dataset;
    drawer->blames_subject = true;
    if ((!drawer->remote.connection->has_scene && !fill_scene(drawer, error)) ||
        !pose_scene(drawer, frame, error))
        return false;
    g_autoptr(cJSON) params = render_params(drawer, frame);
    cJSON *look = json_add(params, "look", lighting_look(&dataset->recipe, &frame->sample));
    copy_member(frame->record, params, "time");
    copy_member(frame->record, params, "depth_scale");
    copy_member(frame->record, params, "look");
    drawer->blames_subject =
        surroundings_choose(&dataset->surroundings, &dataset->recipe, &frame->sample, &drawer->remote,
                            &drawer->images, look, frame->record, error);
    return drawer->blames_subject &&
           remote_request(&drawer->remote, "frame.render", g_steal_pointer(&params), &frame->reply, error);
}

static void frame_clear(struct frame *frame)
{
    g_clear_pointer(&frame->record, cJSON_Delete);
    g_clear_pointer(&frame->result, cJSON_Delete);
    diorama_reply_clear(&frame->reply);
}

/* A lost connection is replaced in silence, and the calls after that have met an empty scene. */
static bool render_in_whole_scene(struct frame_drawer *drawer, struct frame *frame, GError **error)
{
    for (unsigned lost = 0; lost < MAX_LOST_SCENES; lost++) {
        frame_clear(frame);
        frame->record = cJSON_CreateObject();
        cJSON_AddStringToObject(frame->record, "fingerprint", drawer->fingerprint);
        bool done = render(drawer, frame, error);
        if (drawer->remote.connection->has_scene || !drawer->remote.connection->daemon)
            return done;
        g_clear_error(error);
    }
    return fail(error, STATUS_NO_DAEMON, "the connection was lost %d times in one frame", MAX_LOST_SCENES);
}

static cJSON *describe_object(const cJSON *object, const struct thing *thing, const char *mask)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", thing->name);
    cJSON_AddStringToObject(entry, "category", thing->category);
    copy_members(entry, object);
    cJSON_AddStringToObject(entry, "mask", mask);
    return entry;
}

static bool add_objects(const struct frame_drawer *drawer, struct frame *frame, GError **error)
{
    size_t size = 0;
    const void *data = diorama_reply_blob(&frame->reply, "label", &size);
    g_autoptr(GBytes) png = g_bytes_new_static(data, size);
    g_autoptr(GHashTable) masks = masks_encode(png, error);
    if (!masks)
        return false;
    cJSON *entries = cJSON_AddArrayToObject(frame->record, "objects");
    const cJSON *objects = json_get(frame->result, "objects"), *object;
    cJSON_ArrayForEach(object, objects) {
        void *label = GUINT_TO_POINTER((unsigned)number_in(object, "label"));
        const struct thing *thing = g_hash_table_lookup(stage_of(drawer)->things, label);
        const char *mask = g_hash_table_lookup(masks, label);
        if (thing && mask)
            json_append(entries, describe_object(object, thing, mask));
    }
    return true;
}

static bool save(const struct frame_drawer *drawer, const struct frame *frame, GError **error)
{
    const char *const blobs[] = {json_get(frame->result, "png") ? "png" : "image", "depth", "label",
                                 "normal"};
    const char *subject = drawer->subject->output;
    g_autofree char *record = folder_frame_path(drawer->dataset, subject, frame->sample.index, FILE_RECORD);
    unlink(record); /* an older one must not vouch for half of the new pictures */
    for (enum frame_file file = FILE_COLOR; file < FILE_RECORD; file++) {
        g_autofree char *path = folder_frame_path(drawer->dataset, subject, frame->sample.index, file);
        if ((file != FILE_NORMAL || json_get(frame->result, blobs[file])) &&
            !output_save_blob(&frame->reply, blobs[file], path, error))
            return false;
    }
    return folder_save_json(frame->record, record, error);
}

bool frame_draw(struct frame_drawer *drawer, unsigned index, GError **error)
{
    struct frame frame = {
        {(guint64)number_in(drawer->dataset->recipe.json, "seed"), drawer->subject->output, index}};
    drawer->remote.err = (struct diorama_error){0};
    bool done = render_in_whole_scene(drawer, &frame, error);
    if (done) {
        drawer->blames_subject = false;
        frame.result = cJSON_Parse(frame.reply.json);
        keep_warnings(drawer, frame.result);
        copy_member(frame.record, frame.result, "camera");
        done = (cJSON_IsObject(json_get(json_get(frame.result, "camera"), "intrinsics")) ||
                fail(error, STATUS_FAILED, "the daemon gave no intrinsics for the camera")) &&
               add_objects(drawer, &frame, error) && save(drawer, &frame, error);
    }
    frame_clear(&frame);
    return done;
}
