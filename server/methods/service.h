/* The daemon's methods. Each file in this folder defines one table of them. */
#pragma once

#include "rpc/method.h"

/* The reference lists the tables in this order. */
/* clang-format off */
#define EACH_METHOD_TABLE(X) \
    X(SERVER_METHODS) \
    X(ASSET_METHODS) \
    X(BATCH_METHODS) \
    X(SHARED_SCENE_METHODS) \
    X(SCENE_METHODS) \
    X(MODEL_METHODS) \
    X(TEXTURE_METHODS) \
    X(ENVIRONMENT_METHODS) \
    X(SHADER_METHODS) \
    X(NODE_METHODS) \
    X(ANIMATION_METHODS) \
    X(CAMERA_METHODS) \
    X(FRAME_METHODS) \
    X(STREAM_METHODS) \
    X(THUMBNAIL_METHODS) \
    X(STYLE_METHODS) \
    X(DRAKE_METHODS)
/* clang-format on */

#define DECLARE_METHOD_TABLE(table) extern const struct method table[];
EACH_METHOD_TABLE(DECLARE_METHOD_TABLE)

extern const struct service DIORAMA_SERVICE;
