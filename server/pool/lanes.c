#include "pool/lanes.h"

#include "base/config.h"
#include "pool/pool.h"

#define COMPUTE_THREADS 16
#define STORE_THREADS 4

unsigned pool_warm_renderers(void)
{
    return config.private ? 1 : MIN(config.workers, MAX_WARM_RENDERERS);
}

/* An importer reads untrusted files, so it gets none of the variables that might hold secrets. */
static char **importer_environment(void)
{
    static const char *const KEPT[] = {"LD_LIBRARY_PATH", "ASAN_OPTIONS"};
    char **environment = g_new0(char *, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(KEPT); i++)
        if (g_getenv(KEPT[i]))
            environment = g_environ_setenv(environment, KEPT[i], g_getenv(KEPT[i]), true);
    return environment;
}

static struct lane_plan import_plan(void)
{
    struct lane_plan plan = {
        .role = "import",
        .kind = {.program = "diorama-import",
                 .noun = "importer",
                 .timeout_flag = "--import-timeout",
                 .environment = importer_environment(),
                 .memory = config.import_memory,
                 .timeout = config.import_timeout,
                 .single_use = true},
        .size = 2 * (unsigned)config.workers + 2,
        .warm = 1,
        .owner_share = (unsigned)config.workers,
    };
    static struct process_kind fork_server;
    fork_server = plan.kind;
    fork_server.noun = "importers' fork server";
    fork_server.argument = FORK_SERVER_ARGUMENT;
    /* Its importers then find every symbol resolved. */
    fork_server.environment = g_environ_setenv(importer_environment(), "LD_BIND_NOW", "1", true);
    plan.kind.fork_server = &fork_server;
    return plan;
}

static struct lane_plan render_plan(void)
{
    return (struct lane_plan){
        .role = "render",
        .kind = {.program = "diorama-render",
                 .noun = "renderer",
                 .timeout_flag = "--render-timeout",
                 .argument = config.device,
                 .environment = g_get_environ(),
                 .memory = config.render_memory,
                 .timeout = config.render_timeout},
        .size = (unsigned)config.workers + 1,
        .warm = pool_warm_renderers(),
        .reserve = 1,
        .owner_share = (unsigned)config.workers,
    };
}

/* An untrusted shader is kept out of the drivers' disk caches, which the other renderers trust. */
static struct lane_plan shader_plan(void)
{
    struct lane_plan plan = render_plan();
    struct process_kind *kind = &plan.kind;
    plan.role = "shader";
    plan.warm = 0;
    kind->noun = "shader worker";
    kind->timeout_flag = "--shader-timeout";
    kind->timeout = config.shader_timeout;
    kind->environment = g_environ_setenv(kind->environment, SHADER_WORKER_VARIABLE, "1", true);
    kind->environment = g_environ_setenv(kind->environment, "MESA_SHADER_CACHE_DISABLE", "true", true);
    kind->environment = g_environ_setenv(kind->environment, "__GL_SHADER_DISK_CACHE", "0", true); /* NVIDIA */
    return plan;
}

struct lane_plan lane_plan(enum lane lane)
{
    switch (lane) {
    case LANE_COMPUTE:
        return (struct lane_plan){"compute", .size = COMPUTE_THREADS, .warm = 1, .owner_share = 2};
    case LANE_STORE:
        return (struct lane_plan){"store", .size = STORE_THREADS, .owner_share = 1};
    case LANE_IMPORT:
        return import_plan();
    case LANE_RENDER:
        return render_plan();
    default:
        return shader_plan();
    }
}
