/* Clients parse no model: the daemon says which side files it lacks, and the request is made again.
 *
 * Every file goes up once, as an asset, pipelined ahead of the request that names it. So a model costs one
 * round trip, and one more for each level of side files (an OBJ has two: its library, then the textures). */
#include "model_upload.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backoff.h"
#include "connection.h"
#include "failure.h"
#include "lending.h"
#include "protocol/json.h"
#include "protocol/limits.h"

#define ASSET_NAME "libdiorama-%u"
#define LEAST_LENT_BYTES (256 * KIB) /* A smaller file is sent as quickly. */

struct upload {
    struct diorama *connection;
    const struct model_file *file;
    struct side_files *side_files; /* made when the first is asked for */
    const char *file_name;
    const struct diorama_request *next; /* if not NULL, it follows the request in one batch */
    cJSON *source, *files, *absent;     /* `source` holds the other two, and `main` */
    GHashTable *handled;                /* the names sent or declared absent */
    unsigned assets, unanswered;
    bool may_lend;
};

static struct side_files *get_side_files(struct upload *upload)
{
    const struct model_file *file = upload->file;
    if (!upload->side_files)
        upload->side_files =
            side_files_create(file->model.path, file->walked_folder, file->model.asset_folders,
                              file->option ? file->option : "--assets", file->cache);
    return upload->side_files;
}

static bool check_file_size(int fd, size_t *size, struct diorama_error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return failure_set(err, KIND(ERROR_BAD_FILE), "not a regular file");
    *size = (size_t)status.st_size;
    if (*size > MAX_ATTACHMENT_BYTES)
        return failure_set(err, KIND(ERROR_LIMIT), "a file of %zu bytes is over the limit of %d GiB", *size,
                           (int)(MAX_ATTACHMENT_BYTES / GIB));
    return true;
}

/* Reads the outstanding replies to asset requests. `err` gets the first failure. */
static bool collect_asset_replies(struct upload *upload, struct diorama_error *err)
{
    bool done = true;
    for (struct diorama_error later; upload->unanswered > 0; upload->unanswered--)
        done &= diorama_receive(upload->connection, NULL, done ? err : &later);
    return done;
}

/* The first large file of a connection finds out whether the daemon can borrow it. */
static bool prepare_lending(struct upload *upload, struct diorama_error *err)
{
    struct diorama *connection = upload->connection;
    if (connection->has_tried_lending)
        return true;
    if (!collect_asset_replies(upload, err))
        return false;
    connection->has_tried_lending = true;
    connection->file_socket = lending_connect(connection);
    return true;
}

static bool send_asset(struct upload *upload, const char *asset, const struct diorama_attachment *file,
                       struct diorama_error *err)
{
    struct diorama *connection = upload->connection;
    bool lends = upload->may_lend && file->size >= LEAST_LENT_BYTES;
    if (lends && !prepare_lending(upload, err))
        return false;
    lends = lends && connection->file_socket >= 0 && lending_pass(connection->file_socket, file);
    g_autofree char *params =
        g_strdup_printf(lends ? "{\"name\":\"%s\",\"length\":%zu}"
                              : "{\"name\":\"%s\",\"data\":{\"offset\":0,\"length\":%zu}}",
                        asset, file->size);
    diorama_send(connection,
                 &(struct diorama_request){lends ? "asset.lend" : "asset.put", params, file, !lends});
    upload->unanswered++;
    return true;
}

/* Takes `fd`. */
static bool put_file(struct upload *upload, const char *name, int fd, struct diorama_error *err)
{
    struct diorama_attachment file = {.fd = fd};
    g_autofree char *asset = g_strdup_printf(ASSET_NAME, upload->assets);
    bool sent = check_file_size(fd, &file.size, err) && send_asset(upload, asset, &file, err);
    if (sent) {
        upload->assets++;
        cJSON_AddStringToObject(cJSON_AddObjectToObject(upload->files, name), "asset", asset);
    }
    close(fd);
    return sent;
}

static bool put_main_file(struct upload *upload, struct diorama_error *err)
{
    int fd = open(upload->file->model.path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return failure_set(err, KIND(errno == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM), "cannot open: %s",
                           g_strerror(errno));
    return put_file(upload, upload->file_name, fd, err);
}

/* Sends the side file, or declares it absent if it cannot be found. */
static bool put_side_file(struct upload *upload, const char *name, struct diorama_error *err)
{
    int fd = side_files_open(get_side_files(upload), name);
    if (fd < 0)
        json_append(upload->absent, cJSON_CreateString(name));
    return fd < 0 || put_file(upload, name, fd, err);
}

/* Sends the main file, and the side files that an earlier try learnt of. */
static bool put_known_files(struct upload *upload, struct diorama_error *err)
{
    g_autoptr(cJSON) known = cJSON_DetachItemFromObjectCaseSensitive(upload->source, "files");
    upload->files = cJSON_AddObjectToObject(upload->source, "files");
    bool done = put_main_file(upload, err);
    for (const cJSON *file = known ? known->child->next : NULL; done && file; file = file->next)
        done = put_side_file(upload, file->string, err);
    return done;
}

/* Sends, or declares absent, each new name in an error's data. True if asking again can now get further. */
static bool supply_missing(struct upload *upload, const char *error_data, struct diorama_error *err)
{
    g_autoptr(cJSON) data = cJSON_Parse(error_data);
    const cJSON *missing = json_get(data, "missing"), *item;
    cJSON_ArrayForEach(item, missing) {
        if (cJSON_IsString(item))
            side_files_expect(get_side_files(upload), item->valuestring);
    }
    bool progress = false;
    cJSON_ArrayForEach(item, missing) {
        const char *name = cJSON_GetStringValue(item);
        if (!name || !g_hash_table_add(upload->handled, g_strdup(name)))
            continue;
        if (!put_side_file(upload, name, err))
            return false;
        progress = true;
    }
    return progress;
}

/* Returns one object with the members of both. Joining the texts keeps the caller's exactly as written. */
static char *join_params(const cJSON *source, const char *params)
{
    char *printed = cJSON_PrintUnformatted(source);
    GString *joined = g_string_new(printed);
    cJSON_free(printed);
    if (params && strchr(params, ':')) {
        const char *members = params + strspn(params, " \t\r\n");
        joined->str[joined->len - 1] = ',';
        g_string_append(joined, members + (*members == '{'));
    }
    return g_string_free(joined, false);
}

static char *batch_params(const struct diorama_request *first, const struct diorama_request *second)
{
    return g_strdup_printf(
        "{\"commands\":[{\"method\":\"%s\",\"params\":%s},{\"method\":\"%s\",\"params\":%s}]}", first->method,
        first->params, second->method, second->params);
}

static bool send_request(struct upload *upload, struct diorama_request request, struct diorama_reply *reply,
                         struct diorama_error *err)
{
    g_autofree char *params = join_params(upload->source, request.params);
    request.params = params;
    g_autofree char *batch = upload->next ? batch_params(&request, upload->next) : NULL;
    diorama_send(upload->connection, batch ? &(struct diorama_request){"batch", batch} : &request);
    if (collect_asset_replies(upload, err))
        return diorama_receive(upload->connection, reply, err);
    diorama_receive(upload->connection, NULL, &(struct diorama_error){0}); /* fails for want of the asset */
    return false;
}

static bool request_until_complete(struct upload *upload, const struct diorama_request *request,
                                   struct diorama_reply *reply, struct diorama_error *err)
{
    while (!send_request(upload, *request, reply, err)) {
        if (!supply_missing(upload, reply->json, err))
            return false;
        diorama_reply_clear(reply);
    }
    return true;
}

static void remove_assets(struct upload *upload)
{
    for (unsigned i = 0; i < upload->assets; i++) {
        g_autofree char *params = g_strdup_printf("{\"name\":\"" ASSET_NAME "\"}", i);
        diorama_send(upload->connection,
                     &(struct diorama_request){.method = "asset.remove", .params = params});
        upload->unanswered++;
    }
    collect_asset_replies(upload, &(struct diorama_error){0}); /* one that was refused is not there */
    upload->assets = 0;
}

/* Returns the warnings in the result of model.load, of thumbnail, or of a batch that starts with one. */
static cJSON *find_warnings(const cJSON *result)
{
    const cJSON *first = cJSON_GetArrayItem(json_get(result, "results"), 0);
    result = first ? first : result;
    const cJSON *report = json_get(result, "report");
    return json_get(report ? report : result, "warnings");
}

/* Only the client knows where it looked for the side files, and what it sent in place of one. */
static void add_notes(const GPtrArray *notes, struct diorama_reply *reply)
{
    g_autoptr(cJSON) result = notes->len > 0 ? cJSON_Parse(reply->json) : NULL;
    cJSON *warnings = find_warnings(result);
    if (!cJSON_IsArray(warnings))
        return;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (cJSON *warning; (warning = cJSON_DetachItemFromArray(warnings, 0)); cJSON_Delete(warning))
        if (cJSON_IsString(warning))
            g_ptr_array_add(texts, g_strdup(warning->valuestring));
    side_notes_merge(notes, texts);
    for (guint i = 0; i < texts->len; i++)
        json_append(warnings, cJSON_CreateString(texts->pdata[i]));
    char *printed = cJSON_PrintUnformatted(result);
    g_free(reply->json);
    reply->json = g_strdup(printed);
    cJSON_free(printed);
}

static void explain_failure(const struct side_files *side_files, struct diorama_error *err)
{
    const struct diorama_error plain = *err;
    failure_format(err, plain.kind, "%s%s", plain.message, side_files_explain(side_files, plain.message));
}

bool call_with_model_file(struct diorama *connection, const struct diorama_request *request,
                          const struct diorama_request *next, const struct model_file *file,
                          struct diorama_reply *reply, struct diorama_error *err)
{
    g_autoptr(cJSON) source = cJSON_CreateObject();
    g_autoptr(GHashTable) handled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct upload upload = {
        .connection = connection, .file = file, .next = next, .source = source, .handled = handled};
    upload.absent = cJSON_AddArrayToObject(source, "absent");
    g_autofree char *base = g_path_get_basename(file->model.path);
    char *main_name = g_utf8_make_valid(base, -1);
    g_hash_table_add(handled, main_name);
    upload.file_name = main_name;
    g_autoptr(cJSON) given = cJSON_Parse(request->params);
    bool names_member = json_get(given, "main"); /* The caller's own names a model in an archive. */
    if (!names_member)
        cJSON_AddStringToObject(source, "main", main_name);
    upload.may_lend = !names_member && g_str_equal(request->method, "thumbnail");

    /* No asset is kept through a pause: clients that wait for memory must not be the ones holding it. */
    struct diorama_reply last = {0};
    struct backoff backoff = {0};
    bool done;
    do {
        diorama_reply_clear(&last);
        done = put_known_files(&upload, err) && request_until_complete(&upload, request, &last, err);
        remove_assets(&upload);
    } while (!done && backoff_if_busy(&backoff, &connection->retry, err));
    if (upload.side_files && done)
        add_notes(side_files_notes(upload.side_files), &last);
    else if (upload.side_files)
        explain_failure(upload.side_files, err);
    side_files_destroy(upload.side_files);
    if (reply)
        *reply = last;
    else
        diorama_reply_clear(&last);
    return done;
}

bool diorama_call_with_model(struct diorama *connection, const struct diorama_request *request,
                             const struct diorama_model *model, struct diorama_reply *reply,
                             struct diorama_error *err)
{
    const struct model_file file = {*model, .option = "asset_folders"};
    return call_with_model_file(connection, request, NULL, &file, reply, err);
}
