#include "options.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/config.h"
#include "model/block.h"
#include "pool/pool.h"
#include "protocol/bom.h"
#include "protocol/cores.h"
#include "protocol/limits.h"

struct config config = {
    .asset_root_fd = -1,
    .max_connections = 4096,
    .max_queue = 256,
    .stall_timeout = 30,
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

static gboolean show_help, show_version;
static char *token_file, *log_format;

static const GOptionEntry OPTIONS[] = {
    {"listen", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &config.listen,
     "HOST:PORT or unix:PATH; may be repeated (" DEFAULT_ADDRESS ")", "ADDRESS"},
    {"http", 0, 0, G_OPTION_ARG_FILENAME, &config.http, "Serve HTTP, the WebSocket and the viewer there too",
     "ADDRESS"},
    {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &token_file,
     "Let in only clients that show the token in this file", "FILE"},
    {"insecure", 0, 0, G_OPTION_ARG_NONE, &config.insecure, "Listen beyond loopback without a token", NULL},
    {"allow-origin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &config.allowed_origins,
     "Let the pages of https://HOST[:PORT] use it; may be repeated", "ORIGIN"},
    {"allow-host", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &config.allowed_hosts,
     "Answer HTTP under this name too; may be repeated", "NAME"},
    {"state-dir", 0, 0, G_OPTION_ARG_FILENAME, &config.state_dir, "Keep shared scenes in this folder", "DIR"},
    {"log-format", 0, 0, G_OPTION_ARG_FILENAME, &log_format, "text or json (text)", "FORMAT"},
    {"asset-root", 0, 0, G_OPTION_ARG_FILENAME, &config.asset_root,
     "Let clients load models by path from beneath this folder", "DIR"},
    {"device", 0, 0, G_OPTION_ARG_FILENAME, &config.device, "auto, cpu, gpu, or a GPU's number from 0 (auto)",
     "DEVICE"},
    {"workers", 0, 0, G_OPTION_ARG_INT, &config.workers, "The most render workers (one for each core)", "N"},
    {"max-connections", 0, 0, G_OPTION_ARG_INT, &config.max_connections, "The most clients at once (4096)",
     "N"},
    {"max-queue", 0, 0, G_OPTION_ARG_INT, &config.max_queue,
     "The most thumbnails that wait, and the most other jobs (256)", "N"},
    {"max-memory", 0, 0, G_OPTION_ARG_INT, &config.max_memory,
     "Memory for scenes and uploads (half of what there is)", "MIB"},
    {"stall-timeout", 0, 0, G_OPTION_ARG_DOUBLE, &config.stall_timeout,
     "Silence in the middle of a request (30)", "SECONDS"},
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
    {"stop-with-stdin", 0, 0, G_OPTION_ARG_NONE, &config.stop_with_stdin,
     "Stop at once when the pipe on standard input is closed", NULL},
    {"private", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &config.private, NULL, NULL},
    {"help", 'h', 0, G_OPTION_ARG_NONE, &show_help, "Print this list", NULL},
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
            option->arg_data == &show_help || option->arg_data == &show_version)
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

/* In MiB: the machine's, or a container's limit if that is less. */
static int usable_memory(void)
{
    g_autofree char *text = NULL;
    uint64_t total = uv_get_total_memory();
    uint64_t limit = g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL)
                         ? g_ascii_strtoull(text, NULL, 10)
                         : 0;
    return (int)((limit > 0 ? MIN(limit, total) : total) / MIB);
}

/* Every blob is a descriptor, and they may take half. A WebSocket has two. */
static void share_out_descriptors(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    config.max_connections = (int)MIN((rlim_t)config.max_connections, files.rlim_max / 8);
}

static bool read_token(struct error *err)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(token_file, &text, &size, &failure))
        return error_set(err, ERROR_INVALID_PARAMS, "--token-file: %s", failure->message);
    bool is_whole = strlen(text) == size;
    config.token = g_strstrip(g_strdup(text + bom_size(text, size)));
    return (is_whole && strlen(config.token) <= MAX_TOKEN_BYTES &&
            g_regex_match_simple("^[ -~]+$", config.token, 0, 0)) ||
           error_set(err, ERROR_INVALID_PARAMS,
                     "--token-file %s must hold one line of 1 to %d ASCII characters", token_file,
                     MAX_TOKEN_BYTES);
}

static bool check_access(struct error *err)
{
    for (char **origin = config.allowed_origins; origin && *origin; origin++)
        if (!g_regex_match_simple("^[a-z][a-z0-9+.-]*://[^/*\\s]+/?$", *origin, G_REGEX_CASELESS, 0))
            return error_set(err, ERROR_INVALID_PARAMS,
                             "--allow-origin is '%s'; it must be like https://example.com:8443", *origin);
    return !token_file || read_token(err);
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
    if (config.stop_with_stdin && uv_guess_handle(STDIN_FILENO) != UV_NAMED_PIPE)
        return error_set(err, ERROR_INVALID_PARAMS, "--stop-with-stdin needs a pipe on standard input");
    config.logs_json = g_strcmp0(log_format, "json") == 0;
    if (log_format && !config.logs_json && !g_str_equal(log_format, "text"))
        return error_set(err, ERROR_INVALID_PARAMS, "--log-format is '%s'; it must be text or json",
                         log_format);
    return within("max-queue", config.max_queue, 1, 1e5, err) &&
           within("max-memory", config.max_memory, 16, 1e9, err) &&
           within("stall-timeout", config.stall_timeout, 0.001, 86400, err) &&
           within("workers", config.workers, 1, MAX_WORKERS, err) &&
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

/* GLib's own usage line has a character that the C locale lacks, and a form that help2man misreads. */
static void print_help(GOptionContext *context)
{
    g_autofree char *help = g_option_context_get_help(context, true, NULL);
    printf("Usage: dioramad [OPTION...]%s", strstr(help, "\n\n"));
}

bool options_parse(char **argv, struct error *err)
{
    config.cores = usable_cores();
    config.max_memory = usable_memory() / 2;
    config.workers = MIN(config.cores, MAX_WORKERS);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Keeps 3D scenes, takes JSON commands and sends back PNG frames.");
    g_option_context_set_description(context, "Each flag is also a variable, such as DIORAMAD_ASSET_ROOT.");
    g_option_context_add_main_entries(context, OPTIONS, NULL);
    g_option_context_set_help_enabled(context, false);
    g_auto(GStrv) arguments = gather_arguments(argv);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &arguments, &failure))
        return error_set(err, ERROR_INVALID_PARAMS, "%s", failure->message);
    if (arguments[1])
        return error_set(err, ERROR_INVALID_PARAMS, "'%s' is not a flag", arguments[1]);
    if (show_help)
        print_help(context);
    else if (show_version)
        puts("dioramad " DIORAMA_VERSION);
    if (show_help || show_version)
        exit(EXIT_SUCCESS);
    if (!config.listen)
        config.listen = g_strsplit(DEFAULT_ADDRESS, ",", 1);
    if (!config.device)
        config.device = g_strdup("auto");
    if (!check_config(err) || !check_access(err))
        return false;
    share_out_descriptors();
    return true;
}
