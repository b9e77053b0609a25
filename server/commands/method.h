/* A method is a description and a few steps. The steps run in this order, each where its phase says,
 * and the first to fail ends the call. */
#pragma once

#include "commands/params.h"
#include "pool/process.h"
#include "scene/scene.h"

enum phase {
    PHASE_SESSION, /* on the loop, in the connection's order; it may use the session, but no scene */
    PHASE_READ,    /* alone with the scene, to read it */
    PHASE_COMPUTE, /* on a thread */
    PHASE_IMPORT,  /* on a thread that has an importer */
    PHASE_RENDER,  /* on a thread that has a renderer */
    PHASE_EDIT,    /* alone with the scene; its changes are undone if it, or its batch, fails */
    PHASE_SETTLE,  /* on the loop again, as the first was */
    PHASE_COUNT,
};

struct call {
    const struct method *method;
    const cJSON *params;
    struct request *request;
    struct session *session; /* for PHASE_SESSION and PHASE_SETTLE */
    struct scene *scene;     /* for PHASE_READ and PHASE_EDIT */
    struct blobs *blobs;
    struct process *worker;  /* for PHASE_IMPORT and PHASE_RENDER */
    void *state;             /* the method's own, zeroed at first */
    cJSON *result;           /* an empty object at first */
    bool runs_users_shaders; /* a step sets it if PHASE_RENDER will */
    bool replaying;          /* an exported scene, whose names inside models and shaders may be stale */
    bool is_saved;           /* its edit comes from the store, or is there already */
    unsigned skipped;        /* a step may set the bits of later phases that are not needed */
};

struct method {
    const char *name, *summary, *details;
    const struct field *params, *result;
    const char *example; /* params, as JSON */
    bool (*steps[PHASE_COUNT])(struct call *call, struct error *err);
    size_t state_size;
    void (*clear_state)(void *state);
    /* Whether the step that is alone with the scene is to leave the loop for a thread. NULL for never. */
    bool (*is_slow)(const struct call *call);
    bool is_bulk; /* nobody is watching for it, so other jobs go first */
};

#define STATE(type, clear) .state_size = sizeof(type), .clear_state = (clear)

/* Each noun's file has a table, ended by {0}. */
extern const struct method SERVER_METHODS[], AUTH_METHODS[], UPLOAD_METHODS[], BATCH_METHODS[],
    SHARED_METHODS[], SCENE_METHODS[], EXPORT_METHODS[], MODEL_METHODS[], CREATE_METHODS[],
    MODEL_QUERY_METHODS[], TEXTURE_METHODS[], ENVIRONMENT_METHODS[], SHADER_METHODS[], NODE_METHODS[],
    ANIMATION_METHODS[], CAMERA_METHODS[], FRAME_METHODS[], STREAM_METHODS[], THUMBNAIL_METHODS[];

extern const struct method *const METHOD_TABLES[]; /* ended by NULL */

const struct method *method_find(const char *name, struct error *err);

/* Finds the method, checks `params` and readies the call's state and result. call_clear must follow. */
bool call_prepare(struct call *call, const char *method, cJSON *params, struct error *err);
void call_clear(struct call *call);

static inline bool call_has_step(const struct call *call, enum phase phase)
{
    return call->method->steps[phase] && !(call->skipped >> phase & 1);
}

static inline bool call_is_slow(const struct call *call)
{
    return call->method->is_slow && call->method->is_slow(call);
}

bool call_step(struct call *call, enum phase phase, struct error *err);

/* Ask before making something large. A stored scene is read whole, or it could never be made smaller. */
bool call_may_grow(const struct call *call, struct error *err);

/* For a method whose state is, or starts with, a struct snapshot. */
bool take_snapshot(struct call *call, struct error *err);
void clear_snapshot(void *state);

/* For `is_slow`. */
bool slow_always(const struct call *call);
bool slow_in_large_scene(const struct call *call);

/* Puts a blob in a result: as base64, or as raw bytes if the call's params ask for `binary`. */
void call_add_blob(struct call *call, cJSON *object, const char *key, const struct slice *bytes);

/* Adds a member to the `data` of the error that the step is about to give. */
void call_add_error_data(struct call *call, const char *key, cJSON *value);

cJSON *describe_methods(void); /* as an OpenRPC document */
