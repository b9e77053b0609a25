#include "rpc/batch.h"

#include "base/memory.h"

#define UNCHECKED_CHANGES 16

const struct field COMMAND_FIELDS[] = {
    {PARAM(command_params, method), "The name of a method that edits the scene.", .required = true},
    {PARAM(command_params, params), "The parameters of that method."},
    {0},
};

void batch_clear(void *state)
{
    struct batch *batch = state;
    for (unsigned i = 0; i < batch_size(batch); i++)
        call_clear(batch_call(batch, i));
    g_clear_pointer(&batch->entries, g_array_unref);
}

bool batch_name_command(struct call *call, unsigned index, struct error *err)
{
    call_add_error_data(call, "index", json_number(index));
    return error_prefix(err, "commands[%u]", index);
}

static bool check_is_edit(const struct method *method, struct error *err)
{
    return (method_is_edit(method) && method->clear_state != batch_clear) ||
           error_set(err, ERROR_INVALID_PARAMS, "%s cannot be in a batch, which takes only edits",
                     method->name);
}

static struct call inner_call(const struct call *call)
{
    return (struct call){.context = call->context,
                         .scene = call->scene,
                         .replaying = call->replaying,
                         .is_saved = call->is_saved};
}

bool batch_add(struct call *call, unsigned index, const char *method, const cJSON *params, struct error *err)
{
    struct batch *batch = call->state;
    if (!batch->entries)
        batch->entries = g_array_new(false, false, sizeof(struct batch_entry));
    struct batch_entry entry = {inner_call(call), index};
    bool added = call_prepare(&entry.call, method, params, err) && check_is_edit(entry.call.method, err);
    g_array_append_val(batch->entries, entry);
    return added || batch_name_command(call, index, err);
}

bool batch_add_all(struct call *call, const struct commands_param *commands, struct error *err)
{
    for (unsigned i = 0; i < commands->count; i++) {
        const struct command_params *command = commands->items[i].value;
        if (!batch_add(call, i, command->method.value, command->params.value, err))
            return false;
    }
    return true;
}

static bool step_one(struct call *call, unsigned position, enum phase phase, struct error *err)
{
    struct batch_entry *entry = batch_entry(call->state, position);
    entry->call.worker = call->worker;
    return !call_has_step(&entry->call, phase) || call_step(&entry->call, phase, err) ||
           batch_name_command(call, entry->index, err);
}

static bool step_all(struct call *call, enum phase phase, struct error *err)
{
    for (unsigned i = 0; i < batch_size(call->state); i++)
        if (!step_one(call, i, phase, err))
            return false;
    return true;
}

bool batch_compute(struct call *call, struct error *err)
{
    call->runs_users_shaders = true; /* compiling a shader is the only edit that needs a renderer */
    if (!decoder_finish(&call->context->decoder, err) || !step_all(call, PHASE_COMPUTE, err))
        return false;
    call->skipped = 1 << PHASE_IMPORT | 1 << PHASE_RENDER;
    for (unsigned i = 0; i < batch_size(call->state); i++)
        for (enum phase phase = PHASE_IMPORT; phase <= PHASE_RENDER; phase++)
            call->skipped &= ~((unsigned)call_has_step(batch_call(call->state, i), phase) << phase);
    return true;
}

bool batch_import(struct call *call, struct error *err)
{
    return step_all(call, PHASE_IMPORT, err);
}

bool batch_render(struct call *call, struct error *err)
{
    return step_all(call, PHASE_RENDER, err);
}

/* Each version of a node that a batch replaces is kept until the batch ends. That is not for long, so it may
 * overdraw the limit. Removals are never refused. */
static bool admit_replaced(const struct scene *scene, struct error *err)
{
    size_t count;
    const struct change *changes = scene_changes(scene, &count);
    bool has_replaced = count > UNCHECKED_CHANGES && changes[count - 1].before && changes[count - 1].after;
    return !has_replaced || changes[count - 1].after->kind != ITEM_NODE ||
           memory_admit_for((struct memory_claim){.may_overdraw = true}, 0, err);
}

bool batch_edit(struct call *call, struct error *err)
{
    for (unsigned i = 0; i < batch_size(call->state); i++)
        if (!step_one(call, i, PHASE_EDIT, err) || !admit_replaced(call->scene, err))
            return false;
    return true;
}

bool batch_edit_one(struct call *call, unsigned position, struct error *err)
{
    return step_one(call, position, PHASE_EDIT, err);
}

static bool check_needs_no_worker(const struct method *method, struct error *err)
{
    return (!method->steps[PHASE_IMPORT] && !method->steps[PHASE_RENDER]) ||
           error_set(err, ERROR_INVALID_PARAMS, "%s is out of place", method->name);
}

/* The command gets a decoder of its own, so that its parameters are freed with it. */
bool batch_run_now(struct call *call, const char *method, const cJSON *params, struct error *err)
{
    struct decoder *decoder = &call->context->decoder, outer = *decoder;
    struct blob *attachment = outer.blobs.attachment ? blob_ref(outer.blobs.attachment) : NULL;
    *decoder = (struct decoder){.blobs = {attachment, outer.blobs.assets}};
    struct call inner = inner_call(call);
    bool done = call_prepare(&inner, method, params, err) && check_is_edit(inner.method, err) &&
                check_needs_no_worker(inner.method, err) && decoder_finish(decoder, err) &&
                (!call_has_step(&inner, PHASE_COMPUTE) || call_step(&inner, PHASE_COMPUTE, err)) &&
                call_step(&inner, PHASE_EDIT, err);
    call_clear(&inner);
    decoder_clear(decoder);
    *decoder = outer;
    return done;
}
