#include "options.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/config.h"
#include "model/block.h"
#include "pool/pool.h"
#include "protocol/limits.h"

struct config config = {
    .asset_root_fd = -1,
    .max_connections = 4096,
    .import_timeout = 120,
    .render_timeout = 120,
    .shader_timeout = 10,
    .import_memory = 8192,
    .render_memory = 8192,
    .max_file_size = MAX_ATTACHMENT_BYTES / MIB,
    .max_unpacked_size = 4096,
    .max_triangles = MAX_MODEL_TRIANGLES,
    .max_texture_megapixels = 2200, /* 32 images of 8192x8192 */
};

static gboolean show_version;

static const GOptionEntry OPTIONS[] = {
    {"listen", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &config.listen,
     "HOST:PORT or unix:PATH; may be repeated (" DEFAULT_ADDRESS ")", "ADDRESS"},
    {"asset-root", 0, 0, G_OPTION_ARG_FILENAME, &config.asset_root,
     "Let clients load models by path from beneath this folder", "DIR"},
    {"device", 0, 0, G_OPTION_ARG_FILENAME, &config.device, "auto, cpu, gpu, or a GPU's number from 0 (auto)",
     "DEVICE"},
    {"workers", 0, 0, G_OPTION_ARG_INT, &config.workers, "The most render workers (one for each core)", "N"},
    {"max-connections", 0, 0, G_OPTION_ARG_INT, &config.max_connections, "The most clients at once (4096)",
     "N"},
    {"import-timeout", 0, 0, G_OPTION_ARG_DOUBLE, &config.import_timeout, "Time to read one model (120)",
     "SECONDS"},
    {"render-timeout", 0, 0, G_OPTION_ARG_DOUBLE, &config.render_timeout, "Time to draw one frame (120)",
     "SECONDS"},
    {"import-memory", 0, 0, G_OPTION_ARG_INT, &config.import_memory, "Memory for each importer (8192)",
     "MIB"},
    {"render-memory", 0, 0, G_OPTION_ARG_INT, &config.render_memory, "Memory for each renderer (8192)",
     "MIB"},
    {"max-file-size", 0, 0, G_OPTION_ARG_INT, &config.max_file_size, "One model's files together (2048)",
     "MIB"},
    {"max-unpacked-size", 0, 0, G_OPTION_ARG_INT, &config.max_unpacked_size,
     "What a 3MF may unpack to (4096)", "MIB"},
    {"max-triangles", 0, 0, G_OPTION_ARG_INT, &config.max_triangles,
     "Triangles in one model file (100000000)", "N"},
    {"max-texture-megapixels", 0, 0, G_OPTION_ARG_INT, &config.max_texture_megapixels,
     "One model's textures together (2200)", "N"},
    {"allow-shaders", 0, 0, G_OPTION_ARG_NONE, &config.allow_shaders, "Let clients run their own GLSL", NULL},
    {"shader-timeout", 0, 0, G_OPTION_ARG_DOUBLE, &config.shader_timeout,
     "Time to compile one, or to draw a frame of a scene that has one (10)", "SECONDS"},
    {"private", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &config.private, NULL, NULL},
    {"version", 0, 0, G_OPTION_ARG_NONE, &show_version, "Print the version", NULL},
    {0},
};

static bool is_among(char **arguments, const char *flag)
{
    for (size_t length = strlen(flag); *arguments; arguments++)
        if (g_str_has_prefix(*arguments, flag) && strchr("=", (*arguments)[length]))
            return true;
    return false;
}

/* The command line, with a flag for each variable that it does not override. */
static char **gather_arguments(char **argv)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_strv_builder_addv(arguments, (const char **)argv);
    for (const GOptionEntry *option = OPTIONS; option->long_name; option++) {
        g_autofree char *capitals = g_strdelimit(g_ascii_strup(option->long_name, -1), "-", '_');
        g_autofree char *variable = g_strconcat("DIORAMAD_", capitals, NULL);
        g_autofree char *flag = g_strconcat("--", option->long_name, NULL);
        const char *value = g_getenv(variable);
        if (!value || !*value || is_among(argv, flag) || option->arg_data == &config.private ||
            option->arg_data == &show_version)
            continue;
        if (option->arg == G_OPTION_ARG_NONE) {
            if (g_regex_match_simple("^(1|true|yes|on)$", value, G_REGEX_CASELESS, 0))
                g_strv_builder_add(arguments, flag);
            continue;
        }
        g_auto(GStrv) values = g_strsplit(value, ",", option->arg == G_OPTION_ARG_FILENAME_ARRAY ? -1 : 1);
        for (char **each = values; *each; each++)
            g_strv_builder_add_many(arguments, flag, *each, NULL);
    }
    return g_strv_builder_end(arguments);
}

/* The affinity mask, or a container's CPU quota if that is less. */
static int usable_cores(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    g_autofree char *limit = NULL;
    if (!g_file_get_contents("/sys/fs/cgroup/cpu.max", &limit, NULL, NULL))
        return cores;
    char *rest;
    double quota = g_ascii_strtod(limit, &rest), period = g_ascii_strtod(rest, NULL);
    return quota > 0 && period > 0 ? (int)fmin(cores, ceil(quota / period)) : cores;
}

static bool within(const char *flag, double value, double least, double most, struct error *err)
{
    return (value >= least && value <= most) ||
           error_set(err, ERROR_INVALID_PARAMS, "--%s is %.10g; it must be from %.10g to %.10g", flag, value,
                     least, most);
}

static bool check_config(struct error *err)
{
    if (!g_regex_match_simple("^(auto|cpu|gpu|[0-9]{1,2})$", config.device, 0, 0))
        return error_set(err, ERROR_INVALID_PARAMS, "--device is '%s'; it must be auto, cpu, gpu or a number",
                         config.device);
    if (config.asset_root &&
        (config.asset_root_fd = open(config.asset_root, O_PATH | O_DIRECTORY | O_CLOEXEC)) < 0)
        return error_set(err, ERROR_INVALID_PARAMS, "--asset-root %s: %s", config.asset_root,
                         g_strerror(errno));
    return within("workers", config.workers, 1, MAX_WORKERS, err) &&
           within("max-connections", config.max_connections, 1, 1e6, err) &&
           within("import-timeout", config.import_timeout, 0.001, 86400, err) &&
           within("render-timeout", config.render_timeout, 0.001, 86400, err) &&
           within("shader-timeout", config.shader_timeout, 0.001, 86400, err) &&
           within("max-file-size", config.max_file_size, 1, (double)MAX_ATTACHMENT_BYTES / MIB, err) &&
           within("max-unpacked-size", config.max_unpacked_size, 1, 1e6, err) &&
           within("max-triangles", config.max_triangles, 1, MAX_MODEL_TRIANGLES, err) &&
           within("max-texture-megapixels", config.max_texture_megapixels, 1, 1e6, err) &&
           within("import-memory", config.import_memory, 16, 1e6, err) &&
           within("render-memory", config.render_memory, 128, 1e6, err);
}

bool options_parse(char **argv, struct error *err)
{
    config.cores = usable_cores();
    config.workers = MIN(config.cores, MAX_WORKERS);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Keeps 3D scenes, takes JSON commands and sends back PNG frames.");
    g_option_context_set_description(context, "Each flag is also a variable, such as DIORAMAD_ASSET_ROOT.");
    g_option_context_add_main_entries(context, OPTIONS, NULL);
    g_auto(GStrv) arguments = gather_arguments(argv);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &arguments, &failure))
        return error_set(err, ERROR_INVALID_PARAMS, "%s", failure->message);
    if (arguments[1])
        return error_set(err, ERROR_INVALID_PARAMS, "'%s' is not a flag", arguments[1]);
    if (show_version) {
        puts("dioramad " DIORAMA_VERSION);
        exit(0);
    }
    if (!config.listen)
        config.listen = g_strsplit(DEFAULT_ADDRESS, ",", 1);
    if (!config.device)
        config.device = g_strdup("auto");
    return check_config(err);
}
