/* Between scenes and the store. These block, so they belong on a thread. */
#pragma once

#include "commands/method.h"

/* Stores the changes of the edit under way, all or none. */
bool durable_save(const char *name, const struct scene *scene, struct error *err);

/* As batch_prepare does, with the commands that make a stored scene again. */
bool durable_prepare(struct call *call, const char *name, struct error *err);
