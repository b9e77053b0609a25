/* The linker sends calls of X to __wrap_X: see fuzz.mk. */
#include "daemon.h"

#include <signal.h>

#include "base/config.h"
#include "frame/draw_list.h"
#include "fuzz.h"
#include "options.h"
#include "pool/import_cache.h"
#include "pool/pool.h"
#include "rpc/hosted_scene.h"
#include "scene_json/named_styles.h"

#define TURNS_TO_CLOSE 2 /* a feed: one for its timer, and one for its handle */
#define WRAPPER(name) __asm__("__wrap_" #name)

void submit_job(enum lane lane, struct job *job) WRAPPER(pool_submit);
void list_no_workers(void (*visit)(const char *, pid_t, void *), void *context) WRAPPER(pool_each_worker);
bool find_no_idle_thread(const struct process *worker, struct job *job) WRAPPER(pool_start_beside);
struct lane_load report_no_load(enum lane lane) WRAPPER(pool_load);
uint64_t report_no_caches(void) WRAPPER(pool_cached_bytes);
bool start_nothing(struct process *process, struct error *err) WRAPPER(process_start);
bool note_message(struct process *process, const struct message *message, const struct blob *blob)
    WRAPPER(process_send);
bool answer_order(struct process *process, bool (*order)(struct process *, const void *), const void *job,
                  struct answer *answer, struct error *err) WRAPPER(process_run);

static GQueue jobs;

/* What the worker has been sent for its present job. */
static struct {
    struct message last;
    const struct blob *blob;
    GPtrArray *files;   /* of struct source */
    GHashTable *blocks; /* by id */
} sent;

void submit_job(G_GNUC_UNUSED enum lane lane, struct job *job)
{
    g_queue_push_tail(&jobs, job);
}

void list_no_workers(G_GNUC_UNUSED void (*visit)(const char *, pid_t, void *), G_GNUC_UNUSED void *context)
{
}

bool find_no_idle_thread(G_GNUC_UNUSED const struct process *worker, G_GNUC_UNUSED struct job *job)
{
    return false;
}

struct lane_load report_no_load(G_GNUC_UNUSED enum lane lane)
{
    return (struct lane_load){"idle"};
}

uint64_t report_no_caches(void)
{
    return 0;
}

bool start_nothing(G_GNUC_UNUSED struct process *process, G_GNUC_UNUSED struct error *err)
{
    return true;
}

bool note_message(G_GNUC_UNUSED struct process *process, const struct message *message,
                  const struct blob *blob)
{
    sent.last = *message;
    sent.blob = blob;
    if (message->type == MESSAGE_HOLD)
        g_hash_table_insert(sent.blocks, GSIZE_TO_POINTER(message->block_id), (void *)blob->data);
    if (message->type == MESSAGE_FILE)
        g_ptr_array_add(sent.files,
                        source_copy(message->text,
                                    (struct bytes){blob->data + message->range.offset, message->range.size}));
    return true;
}

static struct block held_block(uint64_t id)
{
    const uint8_t *data = g_hash_table_lookup(sent.blocks, GSIZE_TO_POINTER(id));
    g_assert(data);
    return block_open(data);
}

/* A renderer trusts every number in its list. */
static void check_draw_list(const struct draw_list *list)
{
    const struct draw_state *states = draw_list_section(list, SECTION_STATES);
    for (size_t i = 0; i < list->sections[SECTION_STATES].count; i++) {
        if (state_is_quad(&states[i]))
            continue;
        g_assert(states[i].part < held_block(states[i].block_id).counts[TABLE_PARTS]);
        for (int slot = 0; slot < TEXTURE_SLOT_COUNT; slot++) {
            uint32_t image = states[i].material.textures[slot].image;
            g_assert(image == NO_INDEX ||
                     image < held_block(states[i].texture_blocks[slot]).counts[TABLE_IMAGES]);
        }
    }
    for (enum section section = SECTION_DRAWS; section <= SECTION_SHADOW_DRAWS; section++) {
        const struct draw *draws = draw_list_section(list, section);
        for (size_t i = 0; i < list->sections[section].count; i++)
            g_assert(draws[i].state < list->sections[SECTION_STATES].count &&
                     draws[i].first_instance + draws[i].instance_count <=
                         list->sections[SECTION_INSTANCES].count);
    }
    g_assert((uint64_t)list->covered.x + list->covered.width <= list->format.width &&
             (uint64_t)list->covered.y + list->covered.height <= list->format.height);
}

static struct blob *draw(struct error *err)
{
    const struct draw_list *list = (const struct draw_list *)sent.blob->data;
    check_draw_list(list);
    struct picture_header header = {.picked = {{0, 0, 1}, 1, list->sections[SECTION_INSTANCES].count > 0}};
    return blob_from_bytes(&header, sizeof header, err);
}

/* A real one takes seconds to blur. */
static struct blob *black_environment(struct error *err)
{
    struct builder *builder = builder_create();
    struct material material = material_default();
    builder_add_material(builder, &material);
    for (int i = 0; i < ENVIRONMENT_IMAGES; i++)
        builder_add_image(builder, 1, 1, ENCODING_RGB9_E5, (const uint8_t[4]){0});
    struct blob *block = builder_finish(builder, err);
    builder_destroy(builder);
    return block;
}

static struct blob *carry_out(struct error *err)
{
    static const char SHADER_REPORT[] = "{\"attributes\": [], \"uniforms\": ["
                                        "{\"name\": \"tint\", \"components\": 4, \"count\": 1},"
                                        "{\"name\": \"map\", \"components\": 0, \"count\": 1}]}";
    if (sent.last.type == MESSAGE_DRAW)
        return draw(err);
    if (sent.last.type == MESSAGE_SHEET)
        return blob_from_bytes(&(struct picture_header){0}, sizeof(struct picture_header), err);
    if (sent.last.type == MESSAGE_COMPILE)
        return blob_from_bytes(SHADER_REPORT, strlen(SHADER_REPORT), err);
    if (sent.last.import.kind == IMPORT_ENVIRONMENT)
        return black_environment(err);
    return bundle_import(sent.files, sent.last.import.kind, err);
}

bool answer_order(struct process *process, bool (*order)(struct process *, const void *), const void *job,
                  struct answer *answer, struct error *err)
{
    g_autoptr(GPtrArray) files = sent.files = g_ptr_array_new_with_free_func(source_free);
    g_autoptr(GHashTable) blocks = sent.blocks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) held = process->held = g_hash_table_new(NULL, NULL);
    order(process, job);
    *answer = (struct answer){.done.text = "fuzz", .blob = carry_out(err)};
    answer->warnings = g_ptr_array_new();
    answer->missing = g_ptr_array_new();
    answer->models = g_ptr_array_new();
    return answer->blob;
}

void daemon_start(void)
{
    static bool started;
    if (started)
        return;
    started = true;
    signal(SIGPIPE, SIG_IGN);
    if (!options_parse((char *[]){"dioramad", "--allow-shaders", "--workers=1", NULL}, &(struct error){0}))
        abort();
    config.private = true; /* so that refusals are not logged */
    json_enable_budgets();
    if (!named_styles_load(NULL, &(struct error){0}))
        abort();
    model_set_observer(import_cache_forget);
}

bool daemon_turn(void)
{
    bool any = jobs.length > 0;
    for (struct job *job; (job = g_queue_pop_head(&jobs));) {
        job->work(job, &(struct process){.job_cancelled = &job->owner->has_gone});
        job->done(job);
    }
    uv_run(uv_default_loop(), UV_RUN_NOWAIT);
    return any || jobs.length > 0;
}

void daemon_reset(void)
{
    for (int quiet = 0; quiet < TURNS_TO_CLOSE;)
        quiet = daemon_turn() ? 0 : quiet + 1;
    shared_scenes_clear();
}

cJSON *check_reply(const char *line, size_t size)
{
    cJSON *reply = json_parse(line, size, GIB, &(struct error){0});
    const char *kind = json_get_string(json_get(json_get(reply, "error"), "data"), "kind");
    if (!json_get(reply, "jsonrpc") || g_strcmp0(kind, ERROR_KINDS[ERROR_INTERNAL].name) == 0)
        g_error("a bad reply: %.*s", (int)MIN(size, 2000), line);
    return reply;
}
