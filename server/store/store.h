/* Stores shared scenes in the state directory. A scene is kept as one command for each item, and the files
 * that those commands refer to. These calls block. Any thread may make them, and those for different scenes
 * run at the same time. An error of kind ERROR_BAD_FILE says that the scene is damaged. */
#pragma once

#include "store/items.h"

bool store_open(struct error *err); /* after layout_prepare */
void store_close(void);

void store_list(void (*visit)(const char *scene, unsigned nodes, uint64_t edits));
bool store_remove(const char *scene, struct error *err); /* it works on a damaged scene and on a full disk */

struct store_change {
    /* Makes the changes. It may be called again, in a new transaction. */
    void (*write)(struct items_edit *edit, const void *context);
    const void *context;
    bool only_frees; /* if so, it works on a full disk */
};

/* An edit is one transaction, which is on the disk when this returns. On failure nothing has changed. One
 * scene's edits and its removal must come one at a time. */
bool store_edit(const char *scene, const struct store_change *change, struct error *err);

/* A scene that is not stored has no items. */
bool store_read(const char *scene, stored_item_visitor *visit, void *context, struct error *err);

bool store_name_damage(const char *scene,
                       struct error *err); /* adds its name to such an error; returns false */
