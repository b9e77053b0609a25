/* What the methods for models, textures and shaders have in common. */
#pragma once

#include "commands/method.h"
#include "scene/asset.h"

#define ASSET_STATE STATE(struct asset *, clear_made_asset)

extern const struct field NEW_ASSET_NAME[], OLD_ASSET_NAME[];

/* Begins an asset under the call's `name`, which the call's state then holds. Its recipe has the call's
 * params, but for those in `except`. */
struct asset *asset_begin(struct call *call, enum item_kind kind, const char *const *except,
                          struct error *err);
void clear_made_asset(void *state);

bool put_made_asset(struct call *call, struct error *err); /* a step of PHASE_EDIT */
bool remove_named_asset(struct call *call, enum item_kind kind, struct error *err);

/* For a call whose state is a snapshot: lists each asset's name, with what `describe` adds. */
void list_assets_of(struct call *call, enum item_kind kind, const char *key,
                    void (*describe)(cJSON *entry, const struct asset *asset));
