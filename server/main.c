/* dioramad starts the pool and the listeners, runs the event loop, and shuts down gracefully. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/config.h"
#include "base/dispose.h"
#include "base/log.h"
#include "base/memory.h"
#include "frame/level_cache.h"
#include "memory_monitor.h"
#include "net/connection.h"
#include "net/http/server.h"
#include "net/listener.h"
#include "options.h"
#include "pool/import_cache.h"
#include "pool/pool.h"
#include "pool/warm_up.h"
#include "protocol/json.h"
#include "rpc/hosted_scene.h"
#include "scene_json/named_styles.h"
#include "scene_json/style.h"
#include "store/archive.h"
#include "store/backup.h"
#include "store/store.h"

/* How long a shutdown waits for replies. It is within what systemd and Kubernetes allow by default. */
#define GRACE_MS 25000

enum { EXIT_USAGE = 2 };

static int exit_status;
static bool stopping;
static uv_timer_t grace;

static void stop_now(void)
{
    uv_stop(uv_default_loop());
}

static bool is_drained(void)
{
    return connections_are_closed() && http_is_idle();
}

static void stop_if_drained(void)
{
    if (is_drained())
        stop_now();
}

static void on_grace_over(G_GNUC_UNUSED uv_timer_t *timer)
{
    log_line("stopping with replies still owed");
    stop_now();
}

/* A second signal ends the wait. */
static void on_signal(uv_signal_t *handle, G_GNUC_UNUSED int number)
{
    if (stopping) {
        stop_now();
        return;
    }
    stopping = true;
    uv_timer_init(handle->loop, &grace);
    uv_timer_start(&grace, on_grace_over, GRACE_MS, 0);
    listeners_close();
    http_finish(stop_if_drained);
    connections_finish(stop_if_drained);
}

static void on_stdin_closed(G_GNUC_UNUSED uv_poll_t *poll, G_GNUC_UNUSED int status, G_GNUC_UNUSED int events)
{
    stop_now();
}

static void fail(const struct error *err)
{
    log_line("%s", err->message);
    exit_status = EXIT_FAILURE;
    stop_now();
}

static bool open_listener(const char *address, enum listener_kind service, GString *announcement)
{
    struct error err;
    g_autofree char *bound = listener_open(uv_default_loop(), address, service, &err);
    if (bound)
        g_string_append_printf(announcement, "%s on %s\n", service == SERVICE_HTTP ? "http" : "listening",
                               bound);
    else
        fail(&err);
    return bound;
}

static void open_listeners(void)
{
    g_autoptr(GString) announcement = g_string_new(NULL);
    for (char **address = config.listen; *address; address++)
        if (!open_listener(*address, SERVICE_LINES, announcement))
            return;
    if (config.http && !open_listener(config.http, SERVICE_HTTP, announcement))
        return;
    fputs(announcement->str, stdout);
    fflush(stdout);
    sd_notify(false, "READY=1");
}

/* The daemon listens once an importer has read the styles' images and the warm renderers have drawn. */
static struct probe {
    struct job job;
    struct error err;
} probes[1 + MAX_WARM_RENDERERS];

static void probe_importer(struct job *job, struct process *worker)
{
    struct error *err = &((struct probe *)job)->err;
    if (process_start(worker, err))
        styles_prepare(worker, err);
}

static void probe_renderer(struct job *job, struct process *worker)
{
    struct error err;
    if (!warm_up(worker, &err) &&
        err.kind != ERROR_TIMEOUT) /* a first picture is slow, and the limit may be tight */
        ((struct probe *)job)->err = err;
}

static void on_probed(struct job *job)
{
    static size_t passed;
    const struct probe *probe = (const struct probe *)job;
    if (probe->err.kind != ERROR_NONE && exit_status == EXIT_SUCCESS)
        fail(&probe->err);
    else if (probe->err.kind == ERROR_NONE && ++passed == 1 + pool_warm_renderers() && !stopping)
        open_listeners();
}

static void listen_when_ready(void)
{
    static struct owner daemon;
    for (unsigned i = 0; i <= pool_warm_renderers(); i++) {
        probes[i].job = (struct job){i ? probe_renderer : probe_importer, on_probed, .owner = &daemon};
        pool_submit(i ? LANE_RENDER : LANE_IMPORT, &probes[i].job);
    }
}

static void on_model_freed(const struct model *model)
{
    import_cache_forget(model);
    level_cache_forget(model);
    pool_forget_block(model->id);
}

static void prepare_process(uv_loop_t *loop)
{
    static uv_signal_t terminate, interrupt;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, a dead worker's pid could be reused before we kill it */
    uv_signal_init(loop, &terminate);
    uv_signal_init(loop, &interrupt);
    uv_signal_start(&terminate, on_signal, SIGTERM);
    uv_signal_start(&interrupt, on_signal, SIGINT);

    static uv_poll_t input;
    if (config.stop_with_stdin && uv_poll_init(loop, &input, STDIN_FILENO) == 0)
        uv_poll_start(&input, UV_DISCONNECT, on_stdin_closed);
}

static bool check_addresses(struct error *err)
{
    for (char **address = config.listen; *address; address++)
        if (!listener_check(*address, err))
            return false;
    return !config.http || listener_check(config.http, err);
}

static void serve(uv_loop_t *loop)
{
    prepare_process(loop);
    model_set_observer(on_model_freed);
    pool_start(loop);
    dispose_thread_start();
    memory_monitor_start(loop);
    if (config.private)
        listener_adopt_control(loop, STDIN_FILENO, stop_now);
    else
        listen_when_ready();
    uv_run(loop, UV_RUN_DEFAULT);

    listeners_close();
    if (!pool_stop()) { /* threads are still at work, so nothing can be freed */
        log_close();
        _exit(exit_status);
    }
    if (is_drained())
        http_stop();
    shared_scenes_clear();
    dispose_thread_drain();
}

static bool open_state_directory(struct error *err)
{
    if (!state_directory_open(config.state_dir, err))
        return false;
    store_list(shared_scene_add_unloaded);
    return true;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    struct error err;
    g_set_prgname("dioramad");
    json_enable_budgets();
    if (!options_parse(argv, &err) || (!config.private && !config.backup && !check_addresses(&err)) ||
        !named_styles_load(config.styles, &err)) {
        log_line("%s", err.message);
        return EXIT_USAGE;
    }
    log_open(config.logs_json, config.token);
    memory_set_limit((uint64_t)config.max_memory * MIB);
    if (config.backup) {
        if (!backup_write(config.state_dir, config.backup, &err))
            fail(&err);
    } else if (!config.state_dir || open_state_directory(&err)) {
        serve(uv_default_loop());
    } else {
        fail(&err);
    }
    store_close();
    log_close();
    return exit_status;
}
