#include "net/http/metrics.h"

#include "base/config.h"
#include "base/memory.h"
#include "net/http/response.h"
#include "net/http/routes.h"
#include "pool/image_cache.h"
#include "pool/import_cache.h"
#include "pool/pool.h"
#include "rpc/hosted_scene.h"
#include "rpc/request_stats.h"

static GTree *responses; /* maps a label string to its count */

void metrics_count_response(const char *route, unsigned status)
{
    responses = responses ? responses : named_tree_create(NULL);
    char *labels = g_strdup_printf("route=\"%s\",status=\"%u\"", route, status);
    g_tree_replace(responses, labels,
                   GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_tree_lookup(responses, labels)) + 1));
}

static void declare(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_one(GString *out, const char *name, uint64_t value, const char *help)
{
    declare(out, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    g_string_append_printf(out, "%s %lu\n", name, value);
}

static void write_requests(GString *out)
{
    declare(out, "diorama_requests_total", "counter",
            "Requests over every transport, by their kind of error or ok.");
    for (GTreeNode *node = tree_first(request_stats_by_method()); node; node = g_tree_node_next(node)) {
        const struct request_stats *stats = g_tree_node_value(node);
        for (enum error_kind kind = 0; kind < ERROR_KIND_COUNT; kind++)
            if (stats->outcomes[kind] > 0)
                g_string_append_printf(out, "diorama_requests_total{method=\"%s\",outcome=\"%s\"} %lu\n",
                                       (const char *)g_tree_node_key(node),
                                       kind ? ERROR_KINDS[kind].name : "ok", stats->outcomes[kind]);
    }
    declare(out, "diorama_http_responses_total", "counter", "HTTP responses.");
    for (GTreeNode *node = tree_first(responses); node; node = g_tree_node_next(node))
        g_string_append_printf(out, "diorama_http_responses_total{%s} %zu\n",
                               (const char *)g_tree_node_key(node),
                               GPOINTER_TO_SIZE(g_tree_node_value(node)));
}

static void write_latencies(GString *out)
{
    static const char NAME[] = "diorama_request_duration_seconds";
    declare(out, NAME, "histogram", "From a request's last byte until its reply is ready.");
    for (GTreeNode *node = tree_first(request_stats_by_method()); node; node = g_tree_node_next(node)) {
        const char *method = g_tree_node_key(node);
        const struct request_stats *stats = g_tree_node_value(node);
        uint64_t count = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(LATENCY_BOUNDS); i++)
            g_string_append_printf(out, "%s_bucket{method=\"%s\",le=\"%g\"} %lu\n", NAME, method,
                                   LATENCY_BOUNDS[i], count += stats->latencies[i]);
        count += stats->latencies[G_N_ELEMENTS(LATENCY_BOUNDS)];
        g_string_append_printf(out, "%s_bucket{method=\"%s\",le=\"+Inf\"} %lu\n", NAME, method, count);
        g_string_append_printf(out, "%s_sum{method=\"%s\"} %.6f\n", NAME, method, stats->seconds);
        g_string_append_printf(out, "%s_count{method=\"%s\"} %lu\n", NAME, method, count);
    }
}

static void write_lanes(GString *out)
{
    static const char *const METRICS[][3] = {
        {"diorama_jobs_waiting", "gauge", "The depth of each queue."},
        {"diorama_jobs_running", "gauge", "Jobs that are running."},
        {"diorama_workers", "gauge", "Worker processes."},
        {"diorama_worker_restarts_total", "counter",
         "Workers that died, or were killed for taking too long."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(METRICS); i++) {
        declare(out, METRICS[i][0], METRICS[i][1], METRICS[i][2]);
        for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
            struct lane_load load = pool_load(lane);
            uint64_t values[] = {load.waiting, load.running, load.workers, load.restarts};
            g_string_append_printf(out, "%s{lane=\"%s\"} %lu\n", METRICS[i][0], load.name, values[i]);
        }
    }
}

static void count_scene(G_GNUC_UNUSED const struct hosted_scene *hosted, void *count)
{
    ++*(uint64_t *)count;
}

static void write_resources(GString *out)
{
    struct import_cache_stats cache = import_cache_stats();
    uint64_t scenes = 0;
    size_t resident = 0;
    shared_scenes_each(count_scene, &scenes);
    uv_resident_set_memory(&resident);
    write_one(out, "diorama_connections", slots_admitted(), "Clients, which --max-connections limits.");
    write_one(out, "diorama_shared_scenes", scenes, "Shared scenes, stored ones too.");
    write_one(out, "diorama_cache_entries", cache.models, "Imported files that a scene still uses.");
    write_one(out, "diorama_cache_hits_total", cache.hits, "Loads that found their file imported.");
    write_one(out, "diorama_cache_misses_total", cache.misses, "Loads that needed an importer.");
    write_one(out, "diorama_kept_model_hits_total", import_cached_hits(),
              "Drake's scenes and thumbnails' images that an earlier request had imported.");
    write_one(out, "diorama_memory_bytes", memory_used(), "The daemon's heap, files and models.");
    write_one(out, "diorama_renderer_cache_bytes", pool_cached_bytes(),
              "What the renderers keep between frames.");
    write_one(out, "diorama_memory_limit_bytes", (uint64_t)config.max_memory * MIB, "From --max-memory.");
    write_one(out, "process_resident_memory_bytes", resident,
              "The daemon's resident set, without its workers.");
}

static bool report_metrics(struct exchange *exchange, G_GNUC_UNUSED struct error *err)
{
    g_autoptr(GString) out = g_string_new(NULL);
    write_requests(out);
    write_latencies(out);
    write_lanes(out);
    write_resources(out);
    exchange_respond(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                     response_from_text(out->str));
    return true;
}

const struct route METRICS_ROUTE = {"/metrics", .answer = report_metrics};
