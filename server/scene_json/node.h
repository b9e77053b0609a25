/* The parameters of a node, as node.add and node.set take them. */
#pragma once

#include "scene_json/instances.h"
#include "scene_json/joints.h"
#include "scene_json/light.h"
#include "scene_json/model_overrides.h"
#include "scene_json/playbacks.h"

struct playback_param POINTER_TO(struct playback_params);

struct node_params {
    struct name_param name, model, parent, link;
    struct flag_param inherit, keep_world, visible, billboard;
    struct integer_param label;
    struct array_param screen;
    struct transform_params transform;
    struct sparse_param material;
    struct key_param variant;
    struct override_params overrides;
    struct joints_param joints;
    struct POINTER_TO(struct instance_params) instances;
    struct light_param light;
    struct LIST_OF(struct playback_param) animations;
};

extern const struct field NODE_FIELDS[];

/* Returns a copy of the call's scene's node, to be changed and given to node_put. */
struct node *node_edit(const struct call *call, const char *name, struct error *err);

/* Applies all the parameters but `instances`, which are read beforehand, away from the scene. */
bool node_update(struct node *node, const struct node_params *params, const struct call *call,
                 struct error *err);

/* Puts the node in the call's scene if it `is_valid`, and takes the reference either way. */
bool node_put(const struct call *call, struct node *node, bool is_valid, struct error *err);

cJSON *node_to_json(const struct node *node); /* its instances are only counted */
