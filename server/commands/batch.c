#include "commands/batch.h"

#define MAX_BATCH_COMMANDS 200000
#define QUICK_BATCH_COMMANDS 64

void batch_clear(void *state)
{
    struct batch *batch = state;
    for (unsigned i = 0; i < batch->count; i++)
        call_clear(&batch->calls[i]);
    g_free(batch->calls);
    cJSON_Delete(batch->owned);
}

static bool blame_command(struct call *call, unsigned index, struct error *err)
{
    call_add_error_data(call, "index", json_number(index));
    return error_prefix(err, "commands[%u]", index);
}

static bool prepare_command(struct call *inner, cJSON *command, struct error *err)
{
    const char *name = json_get_string(command, "method");
    if (!call_prepare(inner, name, json_get(command, "params"), err))
        return false;
    return (inner->method->steps[PHASE_EDIT] && !inner->method->steps[PHASE_SETTLE] &&
            inner->method->clear_state != batch_clear) ||
           error_set(err, ERROR_INVALID_PARAMS, "%s cannot be in a batch, which takes only edits", name);
}

static bool step_all(struct call *call, enum phase phase, struct error *err)
{
    struct batch *batch = call->state;
    for (unsigned i = 0; i < batch->count; i++) {
        struct call *inner = &batch->calls[i];
        inner->worker = call->worker;
        if (call_has_step(inner, phase) && !call_step(inner, phase, err))
            return blame_command(call, i, err);
    }
    return true;
}

bool batch_prepare(struct call *call, const cJSON *commands, struct error *err)
{
    struct batch *batch = call->state;
    batch->calls = g_new(struct call, cJSON_GetArraySize(commands));
    call->skipped = 1 << PHASE_IMPORT | 1 << PHASE_RENDER;
    call->runs_users_shaders = true; /* no other edit renders */
    for (cJSON *command = commands->child; command; command = command->next) {
        struct call *inner = &batch->calls[batch->count++];
        *inner = (struct call){.request = call->request,
                               .scene = call->scene,
                               .blobs = call->blobs,
                               .replaying = call->replaying,
                               .is_saved = call->is_saved};
        if (!prepare_command(inner, command, err))
            return blame_command(call, batch->count - 1, err);
        for (enum phase phase = PHASE_IMPORT; phase <= PHASE_RENDER; phase++)
            call->skipped &= ~((unsigned)call_has_step(inner, phase) << phase);
    }
    return blobs_seal(call->blobs, err) && step_all(call, PHASE_COMPUTE, err);
}

bool batch_import(struct call *call, struct error *err)
{
    return step_all(call, PHASE_IMPORT, err);
}

bool batch_render(struct call *call, struct error *err)
{
    return step_all(call, PHASE_RENDER, err);
}

bool batch_edit(struct call *call, struct error *err)
{
    return step_all(call, PHASE_EDIT, err);
}

static bool prepare_all(struct call *call, struct error *err)
{
    return batch_prepare(call, param(call->params, "commands"), err);
}

static bool edit_all(struct call *call, struct error *err)
{
    if (!batch_edit(call, err))
        return false;
    struct batch *batch = call->state;
    cJSON *results = cJSON_AddArrayToObject(call->result, "results");
    for (unsigned i = 0; i < batch->count; i++)
        json_append(results, g_steal_pointer(&batch->calls[i].result));
    return true;
}

static bool is_slow_batch(const struct call *call)
{
    const struct batch *batch = call->state;
    bool slow = batch->count > QUICK_BATCH_COMMANDS || slow_in_large_scene(call);
    for (unsigned i = 0; !slow && i < batch->count; i++)
        slow = call_is_slow(&batch->calls[i]);
    return slow;
}

static const struct field COMMAND_FIELDS[] = {
    {"method", VALUE_STRING, "A method that edits the scene.", .required = true},
    {"params", VALUE_OBJECT, "Its parameters.", .fallback = "{}"},
    {0},
};

const struct field COMMAND_FORM[] = {{.type = VALUE_OBJECT, .fields = COMMAND_FIELDS}, {0}};

const struct method BATCH_METHODS[] = {
    {
        "batch",
        "Makes several edits as one: all take effect, or none.",
        "An error's `data.index` says which command failed.",
        .params = FIELDS({"commands", VALUE_LIST, "The edits, in order.", .required = true,
                          .length = MAX_BATCH_COMMANDS, .fields = COMMAND_FORM}),
        .result = FIELDS({"results", VALUE_LIST, "The result of each.", .fields = ANY_OBJECT}),
        .example = "{\"commands\": [{\"method\": \"node.add\", \"params\": {\"name\": \"group\"}}]}",
        .steps = {[PHASE_COMPUTE] = prepare_all,
                  [PHASE_IMPORT] = batch_import,
                  [PHASE_RENDER] = batch_render,
                  [PHASE_EDIT] = edit_all},
        STATE(struct batch, batch_clear),
        .is_slow = is_slow_batch,
    },
    {0},
};
