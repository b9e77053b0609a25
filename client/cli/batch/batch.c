#include "batch.h"

#include "client/cli/option_values.h"
#include "protocol/cores.h"

#define JOBS_PER_CORE 2 /* so that one file is sent and imported while another is drawn */

bool batch_has_inputs(const struct arguments *arguments)
{
    return arguments->count > 1 || option_given(arguments, OPTION_FROM);
}

bool batch_begin(struct batch *batch, struct session *session, const struct arguments *arguments,
                 GError **error)
{
    guint64 jobs = (guint64)usable_cores() * JOBS_PER_CORE;
    if (!read_integer(arguments, OPTION_JOBS, 1, MAX_JOBS, "1 to " G_STRINGIFY(MAX_JOBS), &jobs, error))
        return false;
    batch->jobs = (unsigned)MIN(jobs, MAX_JOBS);
    batch->json = option_given(arguments, OPTION_JSON);
    batch->requester.session = session;
    batch->folder_cache = folder_cache_create();
    batch->side_file_folders = session_side_file_folders(session, arguments, error);
    return batch->side_file_folders;
}

bool batch_connect(struct batch *batch, const struct arguments *arguments, GError **error)
{
    if (!plan_keep_shard(batch->plan, arguments, error))
        return false;
    batch->single_file = plan_is_single_file(batch->plan, batch->requester.session, arguments);
    return requester_connect(&batch->requester, &batch->connection, error);
}

bool batch_blames_content(const char *kind)
{
    return g_str_equal(kind, ERROR_KINDS[ERROR_UNSUPPORTED].name) ||
           g_str_equal(kind, ERROR_KINDS[ERROR_BAD_FILE].name) ||
           g_str_equal(kind, ERROR_KINDS[ERROR_LIMIT].name);
}

void batch_clear(struct batch *batch)
{
    diorama_close(batch->connection.daemon);
    g_clear_pointer(&batch->plan, g_array_unref);
    g_strfreev(batch->side_file_folders);
    folder_cache_destroy(batch->folder_cache);
}
