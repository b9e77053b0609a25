#include "net/http/presentation.h"

#include "net/http/response.h"
#include "net/http/ustar.h"

/* Proxies refuse a response whose headers take more than a few KiB. */
#define MAX_WARNING_HEADERS 8
#define MAX_WARNING_BYTES 3072 /* of all together; any one warning fits */

static void add_warning_headers(struct MHD_Response *response, const cJSON *warnings)
{
    const cJSON *warning;
    int count = 0;
    size_t bytes = 0;
    cJSON_ArrayForEach(warning, warnings) {
        g_autofree char *escaped = g_uri_escape_string(warning->valuestring, " '(),:;/", false);
        bytes += strlen(escaped);
        if (count++ < MAX_WARNING_HEADERS && bytes <= MAX_WARNING_BYTES)
            MHD_add_response_header(response, "Diorama-Warning", escaped);
    }
    g_autofree char *total = g_strdup_printf("%d", count);
    if (count > 0)
        MHD_add_response_header(response, "Diorama-Warning-Count", total);
}

static void add_revision_header(struct MHD_Response *response, const cJSON *revision)
{
    g_autofree char *text = revision ? cJSON_PrintUnformatted(revision) : NULL;
    if (text)
        MHD_add_response_header(response, "Diorama-Revision", text);
}

static char *view_file_name(const struct presentation *presentation, bool is_listed, unsigned index)
{
    const char *extension = presentation->type->extension;
    if (!is_listed)
        return g_strconcat("thumbnail.", extension, NULL);
    index += presentation->first_view;
    if (presentation->labels && index < presentation->labels->len)
        return g_strconcat("thumbnail.", presentation->labels->pdata[index], ".", extension, NULL);
    return g_strdup_printf("thumbnail.%03u.%s", index + 1, extension);
}

/* The reply's raw bytes are its pictures, in the order of the views. */
static struct MHD_Response *response_as_tar(const struct presentation *presentation, struct reply *reply)
{
    unsigned count = reply->attachments ? reply->attachments->len : 0;
    char(*headers)[TAR_BLOCK] = g_malloc_n(count + 1, TAR_BLOCK);
    g_autoptr(GArray) pieces = response_pieces_create();
    size_t size;
    const char *result = reply_result_text(reply, &size),
               *report = json_find_member(result, size, "report", &(size_t){0});
    tar_add(pieces, headers[count], "report.json", report,
            (size_t)(json_container_end(report, result + size) - report));
    for (unsigned i = 0; i < count; i++) {
        const struct slice *picture = &g_array_index(reply->attachments, struct slice, i);
        g_autofree char *name = view_file_name(presentation, json_get(reply->result, "views"), i);
        tar_add(pieces, headers[i], name, slice_data(picture), picture->size);
    }
    tar_end(pieces);
    return response_from_pieces(pieces, reply, headers);
}

static void respond_with_files(const struct presentation *presentation, struct exchange *exchange,
                               struct reply *reply)
{
    const cJSON *warnings = json_get(json_get(reply->result, "report"), "warnings");
    const cJSON *revision = json_get(reply->result, "revision");
    bool is_tar =
        presentation->packaging == AS_TAR || json_get(reply->result, "views") || !reply->attachments;
    struct MHD_Response *response =
        is_tar ? response_as_tar(presentation, reply) : response_from_raw_bytes(reply);
    add_warning_headers(response, warnings); /* the response keeps the result alive */
    add_revision_header(response, revision);
    exchange_respond(exchange, MHD_HTTP_OK, is_tar ? "application/x-tar" : presentation->type->media_type,
                     response);
}

void presentation_respond(const struct presentation *presentation, struct exchange *exchange,
                          struct reply *reply)
{
    const char *type = reply->attachments ? "application/octet-stream" : JSON_TYPE;
    if (presents_files(presentation))
        respond_with_files(presentation, exchange, reply);
    else
        exchange_respond(exchange, MHD_HTTP_OK, type,
                         presentation->packaging == AS_JSON ? response_from_result(reply)
                                                            : response_from_reply(reply));
}

void presentation_clear(struct presentation *presentation)
{
    g_clear_pointer(&presentation->labels, g_ptr_array_unref);
}
