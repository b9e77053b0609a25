#include "import/serve.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "base/worker.h"
#include "import/archive/archive.h"
#include "import/fork_server.h"
#include "import/sandbox.h"
#include "import/stack_guard.h"
#include "protocol/formats.h"
#include "protocol/json.h"

/* This is written in advance, since nothing can be allocated when it is needed. */
static struct error out_of_memory;

/* Nothing is freed: the kernel does that faster, and LeakSanitizer could not run in the sandbox. */
static _Noreturn void fail(const struct error *err)
{
    worker_send_error(err);
    _exit(0);
}

/* GLib logs at its fatal level when an allocation fails or its size overflows, and so does our own code. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    if (level & G_LOG_LEVEL_ERROR)
        fail(&out_of_memory);
    g_log_default_handler(domain, level, message, context);
}

/* GLib aborts without logging when even its small allocations fail. */
static void on_abort(G_GNUC_UNUSED int signal_number)
{
    if (errno == ENOMEM)
        fail(&out_of_memory); /* This calls only sendmsg and _exit. */
}

/* Every allocator in the process ends in g_error when it fails. */
static void catch_out_of_memory(uint64_t limit)
{
    error_format(&out_of_memory, ERROR_LIMIT,
                 "reading this model needs more than the importer's memory limit of %" PRIu64 " MiB",
                 limit / MIB);
    g_log_set_default_handler(on_glib_error, NULL);
    signal(SIGABRT, on_abort);
    json_enable_budgets();
}

static const struct error SHRANK = {ERROR_BAD_FILE, "a file shrank while it was being read"};

/* The kernel raises this for a page of a lent file that is no longer there. */
static void on_bus_error(G_GNUC_UNUSED int signal_number)
{
    fail(&SHRANK);
}

/* Returns false if the blob is too short for the file. */
static bool add_file(struct import *import, const struct message *message, const struct blob *blob)
{
    if (message->type == MESSAGE_LENT)
        signal(SIGBUS, on_bus_error);
    struct bytes content;
    if (!blob || !bytes_slice((struct bytes){blob->data, blob->size}, message->range.offset,
                              message->range.size, &content))
        return false;
    sources_add(import->sources, message->text, content);
    return true;
}

/* Receives files until the request to import them, which it leaves in `message`. It fails no sooner, since
 * the daemon would take an exit with unread messages for a crash. */
static bool receive_job(struct import *import, struct message *message)
{
    bool is_whole = true;
    for (struct blob *blob; worker_receive(message, &blob);) {
        message->text[MAX_FILE_NAME_BYTES] = '\0';
        if (message->type == MESSAGE_IMPORT && !is_whole)
            fail(&SHRANK);
        if (message->type == MESSAGE_IMPORT)
            return true;
        if (message->type == MESSAGE_FILE || message->type == MESSAGE_LENT)
            is_whole &= add_file(import, message, blob);
        else if (message->type == MESSAGE_ABSENT)
            sources_add_absent(import->sources, message->text);
        else if (message->type == MESSAGE_MEMBER)
            import->member = g_strdup(message->text);
    }
    return false;
}

static void send_all(enum message_type type, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        worker_send(type, texts->pdata[i], NULL);
}

void importer_serve(int argc, char **argv, const struct library_readers *libraries)
{
    if (argc > 2 && g_str_equal(argv[2], FORK_SERVER_ARGUMENT)) {
        worker_init(argc, argv);
        fork_server_run();
    }
    catch_out_of_memory(worker_init(argc, argv));
    stack_guard_install();
    mallopt(M_MMAP_THRESHOLD, 32 * MIB); /* The pages of one texture are then reused for the next. */
    mallopt(M_TRIM_THRESHOLD, 64 * MIB);
    struct error err;
    const char *sandbox = sandbox_enter(&err);
    if (!sandbox)
        fail(&err);
    worker_send(MESSAGE_READY, sandbox, NULL);

    struct import *import = import_create(libraries);
    struct message request;
    if (!receive_job(import, &request))
        _exit(0);
    blob_writers_set_limit(request.import.limits.block_bytes);
    struct blob *block = import_run(import, request.text, request.import, &err);
    if (import->redirect != IMPORTER_BASIC) {
        worker_send(MESSAGE_REDIRECT, IMPORTER_PROGRAMS[import->redirect], NULL);
        _exit(0);
    }
    send_all(MESSAGE_WARNING, import->warnings.messages);
    /* A client answers an error's list with files from beside the model. */
    if (block || !archive_is_boundary(import->archive))
        send_all(MESSAGE_MISSING, sources_missing(import->sources));
    if (!block)
        fail(&err);
    if (import->archive)
        send_all(MESSAGE_MODEL, archive_list_models(import->archive));
    worker_send(MESSAGE_DONE, import->format, block);
    _exit(0);
}
