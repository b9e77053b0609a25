/* A method is a description and a few steps. The steps run in the order of their phases, each on the thread
 * that its phase names, and the first to fail ends the call. */
#pragma once

#include "pool/process.h"
#include "rpc/params/decode.h"
#include "rpc/params/params.h"
#include "rpc/session.h"

enum phase {
    PHASE_SESSION, /* on the event loop, in the connection's order; it may use the session, but no scene */
    PHASE_READ,    /* with the scene locked, to read it */
    PHASE_COMPUTE, /* on a thread */
    PHASE_IMPORT,  /* on a thread that has an importer */
    PHASE_RENDER,  /* on a thread that has a renderer */
    PHASE_EDIT,    /* with the scene locked; its changes are undone if it, or its batch, fails */
    PHASE_FINISH,  /* on the event loop again, with the session */
    PHASE_COUNT,
};

/* What a request's call shares with the calls in its batch. */
struct call_context {
    struct session *session;     /* only PHASE_SESSION and PHASE_FINISH may change it */
    struct hosted_scene *hosted; /* a reference to the scene that the request is about */
    uint64_t revision;           /* of that scene, as PHASE_READ found it */
    struct decoder decoder;
    struct reply *reply; /* for attaching raw bytes */
    cJSON *error_data;
};

struct call {
    const struct method *method;
    const void *params; /* the struct that the method's fields describe */
    struct call_context *context;
    struct scene *scene;     /* for PHASE_READ and PHASE_EDIT */
    struct process *worker;  /* for PHASE_IMPORT and PHASE_RENDER */
    void *state;             /* the method's own, which starts zeroed */
    cJSON *result;           /* it starts as an empty object */
    bool runs_users_shaders; /* a step sets it if PHASE_RENDER will */
    bool replaying;   /* it is from a saved scene, whose names inside models and shaders may be stale */
    bool is_saved;    /* its edit comes from the store, or is there already */
    uint8_t rank;     /* for a method that sorts the calls of its batch */
    unsigned skipped; /* a step may set the bits of later phases that are not needed */
};

struct method {
    const char *name, *summary, *details;
    const struct field *params, *result;
    size_t params_size;
    const char *example; /* its params, as JSON */
    bool (*steps[PHASE_COUNT])(struct call *call, struct error *err);
    size_t state_size;
    void (*clear_state)(void *state);
    /* Whether the step that locks the scene must leave the event loop for a thread. NULL means never. */
    bool (*is_slow)(const struct call *call);
    /* The most bytes that its result may have, if that can be large. NULL means that it is small. */
    uint64_t (*result_size)(const struct call *call);
    bool is_bulk;        /* nobody is watching for its result, so other jobs go first */
    bool restores_scene; /* it loads what the store holds */
    bool needs_no_token; /* a session may call it before it is admitted */
};

#define PARAMS(tag, fields) .params = (fields), .params_size = sizeof(struct tag)
#define STATE(type, clear) .state_size = sizeof(type), .clear_state = (clear)

/* What a daemon offers its sessions. */
struct service {
    const char *overview;               /* the start of the reference */
    const struct method *const *tables; /* ends with NULL, and each table with {0} */
    /* Stores the changes of the edit under way, all or none. It runs on a thread. */
    bool (*save)(const char *name, const struct scene *scene, struct error *err);
};

/* Opening and removing a shared scene have an edit's phase too, but end by moving the session. */
static inline bool method_is_edit(const struct method *method)
{
    return method->steps[PHASE_EDIT] && !method->steps[PHASE_FINISH];
}

const struct method *service_find(const struct service *service, const char *name, struct error *err);

/* Finds the method, decodes `params`, and makes the call's state and result. call_clear must follow. */
bool call_prepare(struct call *call, const char *method, const cJSON *params, struct error *err);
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

/* Makes the later steps work on another scene than the session's. It is for PHASE_SESSION. */
void call_switch_scene(struct call *call, struct hosted_scene *hosted);

/* Adds a member to the `data` of the error that the step is about to return. */
void call_add_error_data(struct call *call, const char *key, cJSON *value);

/* For a method that reads a snapshot of the scene, which is then its state, in the steps that follow. */
#define READS_SNAPSHOT                                                                                       \
    STATE(struct snapshot, clear_snapshot), .is_slow = slow_in_large_scene, .steps[PHASE_READ] = take_snapshot
bool take_snapshot(struct call *call, struct error *err);
void clear_snapshot(void *state);

/* These are values for `is_slow`. */
bool slow_always(const struct call *call);
bool slow_in_large_scene(const struct call *call);
