/* Several edits as one call. Each phase runs over all of them, so the edits come last, together. */
#pragma once

#include "commands/method.h"

extern const struct field COMMAND_FORM[];

struct batch {
    struct call *calls;
    unsigned count;
    cJSON *owned; /* whatever the commands lie in, if that is not the call's params */
};

/* These are for a call whose state is a struct batch. */
bool batch_prepare(struct call *call, const cJSON *commands, struct error *err); /* in PHASE_COMPUTE */
bool batch_import(struct call *call, struct error *err);
bool batch_render(struct call *call, struct error *err);
bool batch_edit(struct call *call, struct error *err);
void batch_clear(void *state);
