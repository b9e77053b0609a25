#include "net/websocket.h"

#include <wslay/wslay.h>

#define FINAL_FRAME 0x80
#define MAX_CONTROL_BYTES 125
#define MAX_CHARACTER_BYTES 4

/* This uses wslay's frame API. Its event API would buffer each message whole, and an upload may be
 * gigabytes. */
struct websocket {
    wslay_frame_context_ptr frames;
    const uint8_t *unread;
    size_t unread_size;
    uint64_t frame_read;
    uint8_t message;                     /* the opcode of the unfinished message, or 0 */
    size_t text_size;                    /* how much of an unfinished text message has been passed on */
    char character[MAX_CHARACTER_BYTES]; /* the start of one that the last piece of text cut */
    size_t character_size;
    uint8_t control[MAX_CONTROL_BYTES];
    GBytes *ping; /* the latest, until it is answered */
    uint16_t close_code;
};

static ssize_t supply_bytes(uint8_t *space, size_t size, G_GNUC_UNUSED int flags, void *data)
{
    struct websocket *websocket = data;
    if (websocket->unread_size == 0)
        return -1;
    size = MIN(size, websocket->unread_size);
    memcpy(space, websocket->unread, size);
    websocket->unread += size;
    websocket->unread_size -= size;
    return (ssize_t)size;
}

struct websocket *websocket_create(void)
{
    struct websocket *websocket = g_new0(struct websocket, 1);
    websocket->close_code = WSLAY_CODE_NORMAL_CLOSURE;
    if (wslay_frame_context_init(&websocket->frames,
                                 &(struct wslay_frame_callbacks){.recv_callback = supply_bytes}, websocket))
        g_error("failed to allocate a WebSocket");
    return websocket;
}

void websocket_destroy(struct websocket *websocket)
{
    if (!websocket)
        return;
    wslay_frame_context_free(websocket->frames);
    g_bytes_unref(websocket->ping);
    g_free(websocket);
}

static void prepend_header(GString *payload, uint8_t opcode, uint64_t size)
{
    uint8_t header[10] = {FINAL_FRAME | opcode, size < 126 ? (uint8_t)size : size <= UINT16_MAX ? 126 : 127};
    int length_bytes = header[1] < 126 ? 0 : header[1] == 126 ? 2 : 8;
    for (int i = 0; i < length_bytes; i++)
        header[2 + i] = (uint8_t)(size >> 8 * (length_bytes - 1 - i));
    g_string_prepend_len(payload, (const char *)header, 2 + length_bytes);
}

static void send_control(struct write_queue *output, uint8_t opcode, const void *payload, size_t size)
{
    struct reply frame = {g_string_new_len(payload, (gssize)size)};
    prepend_header(frame.line, opcode, size);
    write_queue_add(output, &frame);
}

void websocket_wrap(struct reply *reply)
{
    prepend_header(reply->line, reply->attachments ? WSLAY_BINARY_FRAME : WSLAY_TEXT_FRAME,
                   reply->line->len + reply->bytes);
}

void websocket_answer_ping(struct websocket *websocket, struct write_queue *output)
{
    g_autoptr(GBytes) ping = g_steal_pointer(&websocket->ping);
    if (ping)
        send_control(output, WSLAY_PONG, g_bytes_get_data(ping, NULL), g_bytes_get_size(ping));
}

void websocket_close(const struct websocket *websocket, struct write_queue *output)
{
    send_control(output, WSLAY_CONNECTION_CLOSE, &(uint16_t){GUINT16_TO_BE(websocket->close_code)}, 2);
}

static bool is_valid_frame(const struct websocket *websocket, const struct wslay_frame_iocb *frame)
{
    if (!frame->mask || frame->rsv)
        return false;
    if (wslay_is_ctrl_frame(frame->opcode))
        return frame->opcode <= WSLAY_PONG && frame->fin && frame->payload_length <= MAX_CONTROL_BYTES;
    return websocket->frame_read > 0 ||
           (frame->opcode <= WSLAY_BINARY_FRAME &&
            (frame->opcode == WSLAY_CONTINUATION_FRAME) == (websocket->message != 0));
}

/* Always returns false. */
static bool close_with(struct websocket *websocket, uint16_t code)
{
    websocket->close_code = code;
    return false;
}

/* g_utf8_validate stops at a NUL, which is valid text. Returns the number of bytes that are valid. */
static size_t valid_prefix(const char *text, size_t size)
{
    const char *at = text, *end = text + size;
    while (!g_utf8_validate_len(at, (size_t)(end - at), &at) && *at == '\0')
        at++;
    return (size_t)(at - text);
}

/* Returns false if the text is not UTF-8. A character may be cut between pieces, and between frames. */
static bool check_text(struct websocket *websocket, const char *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        if (websocket->character_size == 0 && (at += valid_prefix(text + at, size - at)) == size)
            break;
        websocket->character[websocket->character_size++] = text[at++];
        size_t needed = (size_t)g_utf8_skip[(guchar)websocket->character[0]];
        if (needed > MAX_CHARACTER_BYTES)
            return false;
        if (websocket->character_size < needed)
            continue;
        if (!g_utf8_validate_len(websocket->character, needed, NULL))
            return false;
        websocket->character_size = 0;
    }
    return true;
}

static bool take_data(struct websocket *websocket, const struct wslay_frame_iocb *piece, bool ends_frame,
                      struct read_buffer *input)
{
    websocket->message = piece->opcode ? piece->opcode : websocket->message;
    bool is_text = websocket->message == WSLAY_TEXT_FRAME, ends_message = ends_frame && piece->fin;
    if (is_text && (!check_text(websocket, (const char *)piece->data, piece->data_length) ||
                    (ends_message && websocket->character_size > 0)))
        return close_with(websocket, WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA);
    char *added = read_buffer_append(input, piece->data, piece->data_length);
    for (size_t i = 0; is_text && i < piece->data_length; i++)
        added[i] = added[i] == '\n' ? ' ' : added[i];
    if (ends_message && is_text)
        read_buffer_append(input, "\n", 1);
    websocket->text_size = is_text && !ends_message ? websocket->text_size + piece->data_length : 0;
    if (ends_message)
        websocket->message = 0;
    return true;
}

/* These are the codes of section 7.4 and of IANA's registry, without those that may not be sent. */
static bool is_valid_close_code(unsigned code)
{
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
}

static uint16_t reply_to_close(const uint8_t *payload, size_t size)
{
    if (size == 0)
        return WSLAY_CODE_NORMAL_CLOSURE;
    if (size == 1 || !is_valid_close_code((unsigned)payload[0] << 8 | payload[1]))
        return WSLAY_CODE_PROTOCOL_ERROR;
    return valid_prefix((const char *)payload + 2, size - 2) == size - 2
               ? WSLAY_CODE_NORMAL_CLOSURE
               : WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA;
}

static bool take_control(struct websocket *websocket, const struct wslay_frame_iocb *piece, bool ends_frame)
{
    memcpy(websocket->control + websocket->frame_read, piece->data, piece->data_length);
    if (ends_frame && piece->opcode == WSLAY_CONNECTION_CLOSE)
        return close_with(websocket, reply_to_close(websocket->control, piece->payload_length));
    if (ends_frame && piece->opcode == WSLAY_PING) {
        g_bytes_unref(websocket->ping);
        websocket->ping = g_bytes_new(websocket->control, piece->payload_length);
    }
    return true;
}

static bool take_frames(struct websocket *websocket, struct read_buffer *input)
{
    while (true) {
        struct wslay_frame_iocb piece = {0};
        ssize_t status = wslay_frame_recv(websocket->frames, &piece);
        if (status == WSLAY_ERR_WANT_READ && websocket->unread_size == 0)
            return true;
        if (status == WSLAY_ERR_WANT_READ)
            continue;
        if (status < 0 || !is_valid_frame(websocket, &piece))
            return close_with(websocket, WSLAY_CODE_PROTOCOL_ERROR);
        bool ends_frame = websocket->frame_read + piece.data_length == piece.payload_length;
        if (!(wslay_is_ctrl_frame(piece.opcode) ? take_control(websocket, &piece, ends_frame)
                                                : take_data(websocket, &piece, ends_frame, input)))
            return false;
        websocket->frame_read = ends_frame ? 0 : websocket->frame_read + piece.data_length;
    }
}

bool websocket_receive(struct websocket *websocket, const void *bytes, size_t size, struct read_buffer *input)
{
    websocket->unread = bytes;
    websocket->unread_size = size;
    if (take_frames(websocket, input))
        return true;
    /* The start of an unfinished message would otherwise be run, as a last line that lacks its newline. */
    input->end -= MIN(websocket->text_size, read_buffer_size(input));
    input->searched = MIN(input->searched, read_buffer_size(input));
    return false;
}
