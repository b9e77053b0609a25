#include "net/intake.h"

#include <fcntl.h>

#include "base/memory.h"
#include "net/bulk.h"

#define MAX_STRANGER_LINE_BYTES 8192
#define TLS_HANDSHAKE 0x16

static void submit(struct intake *intake)
{
    struct envelope *envelope = &intake->envelope;
    struct blob *attachment = NULL;
    struct error err;
    if (!envelope->failure && json_get(envelope->json, "bytes") &&
        !(attachment = blob_writer_finish(&intake->attachment, &err)))
        envelope_refuse(envelope, &err);
    blob_writer_discard(&intake->attachment);
    intake->state = envelope->framing_lost ? FINISHED : intake->bytes_due ? AT_BYTES : AT_LINE;
    session_submit(intake->session, envelope, attachment);
}

void intake_give_up(struct intake *intake, const struct error *err)
{
    intake->envelope.framing_lost = true;
    envelope_refuse(&intake->envelope, err);
    submit(intake);
}

static void leave_to_thread(struct intake *intake, enum intake_state state, struct job job)
{
    intake->state = state;
    intake->job = job;
    intake->job.owner = &intake->owner;
    pool_submit(LANE_COMPUTE, &intake->job);
}

static void parse_line(struct job *job, G_GNUC_UNUSED struct process *worker)
{
    struct intake *intake = (struct intake *)job;
    envelope_parse(&intake->envelope, intake->inbox.data + intake->inbox.start, intake->line_size);
}

/* A refused request is answered at once, and its bytes are then read and dropped. */
static void after_line(struct intake *intake)
{
    struct error err = NEEDS_TOKEN;
    inbox_consume(&intake->inbox, intake->line_size);
    intake->bytes_due = intake->envelope.bytes;
    intake->state = AT_BYTES;
    if (intake->bytes_due > 0 && !(intake->session->admitted && memory_admit(intake->bytes_due, &err)))
        envelope_refuse(&intake->envelope, &err);
    if (intake->envelope.failure || intake->bytes_due == 0)
        submit(intake);
}

static void on_parsed(struct job *job)
{
    struct intake *intake = (struct intake *)job;
    after_line(intake);
    intake->on_return(intake->context);
}

static bool is_blank(const char *text, size_t size)
{
    while (size > 0 && g_ascii_isspace(text[size - 1]))
        size--;
    return size == 0;
}

/* A web page can send either to any port, with lines of its own choosing further on. */
static bool is_web_traffic(const char *line, size_t size)
{
    size_t method = 0;
    while (method < size && g_ascii_isupper(line[method]))
        method++;
    return *line == TLS_HANDSHAKE ||
           (method > 0 && method < size && line[method] == ' ' && memmem(line, size, " HTTP/", 6));
}

/* `size` is of the line, or of as much of it as has come. */
static bool check_line(const struct intake *intake, size_t size, bool whole, struct error *err)
{
    if (!intake->session->admitted && size > MAX_STRANGER_LINE_BYTES)
        return error_set(err, NEEDS_TOKEN.kind, "%s", NEEDS_TOKEN.message);
    if (size - whole > MAX_LINE_BYTES)
        return error_set(err, ERROR_LIMIT, "a line is over the limit of %d MiB; send large data as raw bytes",
                         (int)(MAX_LINE_BYTES / MIB));
    if (whole && !intake->has_begun && is_web_traffic(intake->inbox.data + intake->inbox.start, size))
        return error_set(err, ERROR_INVALID_REQUEST,
                         "this port takes JSON lines; HTTP has its own, from --http");
    return size < SMALL_REQUEST_BYTES || memory_admit(0, err);
}

static bool take_line(struct intake *intake)
{
    struct inbox *inbox = &intake->inbox;
    struct error err;
    size_t size = inbox_line_size(inbox);
    if (!check_line(intake, size ? size : inbox_size(inbox), size > 0, &err)) {
        intake_give_up(intake, &err);
        return true;
    }
    if (size == 0 && !intake->ended)
        return false;
    if (size == 0 && !intake->cut_short) /* otherwise the rest of the line was merely not waited for */
        size = inbox_size(inbox);
    intake->line_size = size;
    intake->has_begun = true;
    if (size == 0) {
        intake->state = FINISHED;
    } else if (is_blank(inbox->data + inbox->start, size)) {
        inbox_consume(inbox, size);
    } else if (size > LONG_LINE_BYTES) {
        leave_to_thread(intake, PARSING, (struct job){parse_line, on_parsed});
    } else {
        parse_line(&intake->job, NULL);
        after_line(intake);
    }
    return true;
}

static void receive_bytes(struct job *job, G_GNUC_UNUSED struct process *worker)
{
    struct intake *intake = (struct intake *)job;
    intake->bytes_due -= bulk_receive(intake->lent_socket, &intake->attachment, intake->bytes_due);
}

static void on_received(struct job *job)
{
    struct intake *intake = (struct intake *)job;
    intake->state = AT_BYTES;
    if (intake->bytes_due == 0)
        submit(intake);
    intake->on_return(intake->context);
}

/* A thread that takes over has a descriptor of its own, since the connection may be closed meanwhile. */
static void keep_bytes(struct intake *intake, const char *bytes, size_t size)
{
    struct error err;
    if (memory_admit(0, &err))
        blob_writer_append(&intake->attachment, bytes, size);
    else
        envelope_refuse(&intake->envelope, &err);
    if (intake->bytes_due == 0 || intake->envelope.failure)
        submit(intake);
    else if (intake->bytes_due >= BULK_BYTES && !intake->ended && intake->socket >= 0 &&
             (intake->lent_socket = fcntl(intake->socket, F_DUPFD_CLOEXEC, 0)) >= 0)
        leave_to_thread(intake, RECEIVING, (struct job){receive_bytes, on_received});
}

static bool take_bytes(struct intake *intake)
{
    struct inbox *inbox = &intake->inbox;
    bool wanted = intake->envelope.json;
    size_t size = MIN(inbox_size(inbox), intake->bytes_due);
    if (size == 0 && !intake->ended)
        return false;
    if (size == 0 && wanted) {
        struct error err;
        error_format(&err, ERROR_INVALID_REQUEST, "the input ended %lu bytes short of the announced %lu",
                     intake->bytes_due, intake->envelope.bytes);
        if (intake->cut_short)
            error_format(&err, ERROR_BUSY, "the daemon is stopping");
        intake_give_up(intake, &err);
        return true;
    }
    intake->bytes_due -= size;
    if (wanted)
        keep_bytes(intake, inbox->data + inbox->start, size);
    else if (intake->bytes_due == 0 || size == 0)
        intake->state = AT_LINE;
    inbox_consume(inbox, size);
    return true;
}

bool intake_step(struct intake *intake)
{
    return intake->state == AT_LINE ? take_line(intake) : take_bytes(intake);
}

void intake_clear(struct intake *intake)
{
    inbox_consume(&intake->inbox, inbox_size(&intake->inbox));
    envelope_clear(&intake->envelope);
    blob_writer_discard(&intake->attachment);
}
