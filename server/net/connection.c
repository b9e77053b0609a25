#include "net/connection.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/config.h"
#include "commands/session.h"
#include "net/bulk.h"
#include "net/inbox.h"
#include "net/outbox.h"

#define TURN_MICROSECONDS 500         /* after which other connections get the loop */
#define MAX_UNSENT_BYTES (64 * MIB)   /* beyond which no more requests are taken */
#define UNSENT_IN_KERNEL (128 * 1024) /* more would be seconds of stale frames for a slow reader */
#define LINGER_MS 2000

enum input {
    AT_LINE,
    PARSING, /* on a thread, which reads the inbox */
    AT_BYTES,
    RECEIVING, /* on a thread, which reads the socket */
    FINISHED,  /* no more requests will be taken */
};

struct connection {
    struct job job; /* while it is PARSING or RECEIVING */
    union uv_any_handle socket;
    uv_idle_t next_turn;
    uv_timer_t linger;
    uv_shutdown_t shutdown;
    GList link;
    unsigned references; /* the handles, and the job */
    bool ended;          /* no more bytes will come */
    bool read_was_full, lingering, closed;

    enum input input;
    struct inbox inbox;
    size_t line_size;
    struct envelope envelope;
    struct blob_writer attachment;
    uint64_t bytes_due;
    int bulk_socket;

    struct owner owner;
    struct session *session;
    struct outbox outbox;
};

static GQueue connections;
static void (*on_all_finished)(void);

static void take_turn(void *data);

static void release(struct connection *connection)
{
    if (--connection->references > 0)
        return;
    session_abandon(connection->session);
    inbox_consume(&connection->inbox, inbox_size(&connection->inbox));
    envelope_clear(&connection->envelope);
    blob_writer_discard(&connection->attachment);
    outbox_clear(&connection->outbox);
    g_queue_unlink(&connections, &connection->link);
    g_free(connection);
    if (on_all_finished && connections.length == 0)
        on_all_finished();
}

static void on_closed(uv_handle_t *handle)
{
    release(handle->data);
}

static void close_connection(struct connection *connection)
{
    if (connection->closed)
        return;
    connection->closed = true;
    uv_close(&connection->socket.handle, on_closed);
    uv_close((uv_handle_t *)&connection->next_turn, on_closed);
    uv_close((uv_handle_t *)&connection->linger, on_closed);
}

static void submit(struct connection *connection)
{
    struct envelope *envelope = &connection->envelope;
    struct blob *attachment = NULL;
    struct error err;
    if (!envelope->failure && json_get(envelope->json, "bytes") &&
        !(attachment = blob_writer_finish(&connection->attachment, &err)))
        envelope_refuse(envelope, &err);
    connection->input = envelope->framing_lost ? FINISHED : connection->bytes_due ? AT_BYTES : AT_LINE;
    session_submit(connection->session, envelope, attachment);
}

static void give_up(struct connection *connection, const struct error *err)
{
    connection->envelope.framing_lost = true;
    envelope_refuse(&connection->envelope, err);
    submit(connection);
}

static void parse_line(struct job *job, G_GNUC_UNUSED struct process *worker)
{
    struct connection *connection = (struct connection *)job;
    envelope_parse(&connection->envelope, connection->inbox.data + connection->inbox.start,
                   connection->line_size);
}

/* A refused request is answered at once, and its bytes are then read and dropped. */
static void after_line(struct connection *connection)
{
    inbox_consume(&connection->inbox, connection->line_size);
    connection->bytes_due = connection->envelope.bytes;
    connection->input = AT_BYTES;
    if (connection->envelope.failure || connection->bytes_due == 0)
        submit(connection);
}

static void on_parsed(struct job *job)
{
    struct connection *connection = (struct connection *)job;
    after_line(connection);
    take_turn(connection);
    release(connection);
}

static void receive_bytes(struct job *job, G_GNUC_UNUSED struct process *worker)
{
    struct connection *connection = (struct connection *)job;
    connection->bytes_due -=
        bulk_receive(connection->bulk_socket, &connection->attachment, connection->bytes_due);
}

static void on_received(struct job *job)
{
    struct connection *connection = (struct connection *)job;
    connection->input = AT_BYTES;
    if (connection->bytes_due == 0)
        submit(connection);
    take_turn(connection);
    release(connection);
}

static void leave_to_thread(struct connection *connection, enum input input, struct job job)
{
    connection->input = input;
    connection->references++;
    connection->job = job;
    connection->job.owner = &connection->owner;
    pool_submit(LANE_COMPUTE, &connection->job);
}

/* With a descriptor of its own, since the connection may be closed meanwhile. */
static void receive_in_bulk(struct connection *connection)
{
    int fd;
    if (uv_fileno(&connection->socket.handle, &fd) == 0 &&
        (connection->bulk_socket = fcntl(fd, F_DUPFD_CLOEXEC, 0)) >= 0)
        leave_to_thread(connection, RECEIVING, (struct job){receive_bytes, on_received});
}

static bool is_blank(const char *text, size_t size)
{
    while (size > 0 && g_ascii_isspace(text[size - 1]))
        size--;
    return size == 0;
}

/* These two return false if they need more input. */
static bool take_line(struct connection *connection)
{
    struct inbox *inbox = &connection->inbox;
    size_t size = inbox_line_size(inbox);
    if ((size ? size - 1 : inbox_size(inbox)) > MAX_LINE_BYTES) {
        struct error err;
        error_format(&err, ERROR_LIMIT, "a line is over the limit of %d MiB; send large data as raw bytes",
                     (int)(MAX_LINE_BYTES / MIB));
        give_up(connection, &err);
        return true;
    }
    if (size == 0 && !connection->ended)
        return false;
    if (size == 0 && !on_all_finished) /* at a shutdown, the rest of the line was merely not waited for */
        size = inbox_size(inbox);
    connection->line_size = size;
    if (size == 0) {
        connection->input = FINISHED;
    } else if (is_blank(inbox->data + inbox->start, size)) {
        inbox_consume(inbox, size);
    } else if (size > LONG_LINE_BYTES) {
        leave_to_thread(connection, PARSING, (struct job){parse_line, on_parsed});
    } else {
        parse_line(&connection->job, NULL);
        after_line(connection);
    }
    return true;
}

static bool take_bytes(struct connection *connection)
{
    struct inbox *inbox = &connection->inbox;
    bool wanted = connection->envelope.json;
    size_t size = MIN(inbox_size(inbox), connection->bytes_due);
    if (size == 0 && !connection->ended)
        return false;
    if (size == 0 && wanted) {
        struct error err;
        error_format(&err, ERROR_INVALID_REQUEST, "the input ended %lu bytes short of the announced %lu",
                     connection->bytes_due, connection->envelope.bytes);
        give_up(connection, &err);
        return true;
    }
    if (wanted)
        blob_writer_append(&connection->attachment, inbox->data + inbox->start, size);
    inbox_consume(inbox, size);
    connection->bytes_due -= size;
    if (connection->bytes_due == 0 || size == 0)
        connection->input = AT_LINE;
    if (connection->bytes_due == 0 && wanted)
        submit(connection);
    else if (connection->bytes_due >= BULK_BYTES && wanted && !connection->ended)
        receive_in_bulk(connection);
    return true;
}

static void on_room_needed(uv_handle_t *handle, G_GNUC_UNUSED size_t suggested, uv_buf_t *room)
{
    struct connection *connection = handle->data;
    /* After a full read libuv goes on, 32 times over. Finding no room, it lets the others have their turns.
     */
    *room = (uv_buf_t){0};
    if (!connection->read_was_full)
        room->base = inbox_room(&connection->inbox, &room->len);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room)
{
    struct connection *connection = stream->data;
    connection->read_was_full = size > 0 && (size_t)size == room->len;
    if (size == UV_ENOBUFS)
        return;
    connection->inbox.end += (size_t)MAX(size, 0);
    connection->ended |= size == UV_EOF;
    if (connection->input == FINISHED || inbox_size(&connection->inbox) == 0)
        inbox_consume(&connection->inbox, inbox_size(&connection->inbox));
    if (size < 0 && size != UV_EOF)
        close_connection(connection);
    take_turn(connection);
}

static void on_next_turn(uv_idle_t *idle)
{
    take_turn(idle->data);
}

static void on_linger_over(uv_timer_t *timer)
{
    close_connection(timer->data);
}

/* Closing with input unread would reset the connection, and the client could lose the last replies. */
static void say_goodbye(struct connection *connection)
{
    if (connection->ended && !on_all_finished) {
        close_connection(connection);
    } else if (!connection->lingering) {
        connection->lingering = true;
        uv_shutdown(&connection->shutdown, &connection->socket.stream, NULL);
        uv_timer_start(&connection->linger, on_linger_over, on_all_finished ? LINGER_MS / 20 : LINGER_MS, 0);
    }
}

static void collect_replies(struct connection *connection)
{
    for (struct reply reply; session_take_reply(connection->session, &reply);)
        outbox_add(&connection->outbox, &reply);
}

static bool can_take_input(const struct connection *connection)
{
    return (connection->input == AT_LINE || connection->input == AT_BYTES) &&
           connection->outbox.bytes < MAX_UNSENT_BYTES && session_can_submit(connection->session);
}

/* Does whatever can be done now. It reads only while it lacks input, so the kernel holds back the rest. */
static void take_turn(void *data)
{
    struct connection *connection = data;
    if (connection->closed)
        return;
    bool hungry = false;
    gint64 turn_end = g_get_monotonic_time() + TURN_MICROSECONDS;
    while (collect_replies(connection),
           !hungry && can_take_input(connection) && g_get_monotonic_time() < turn_end)
        hungry = !(connection->input == AT_LINE ? take_line(connection) : take_bytes(connection));

    if (!hungry && can_take_input(connection))
        uv_idle_start(&connection->next_turn, on_next_turn);
    else
        uv_idle_stop(&connection->next_turn);
    /* With an empty inbox it goes on reading while it waits, to notice a reset. */
    bool watching = connection->input == FINISHED ||
                    (connection->input != RECEIVING && inbox_size(&connection->inbox) == 0);
    if ((hungry || watching) && (!connection->ended || connection->lingering))
        uv_read_start(&connection->socket.stream, on_room_needed, on_read);
    else
        uv_read_stop(&connection->socket.stream);

    /* Frames wait for the last one to have left, so a slow reader skips some rather than piling them up. */
    struct reply frame;
    if (connection->input != FINISHED && !outbox_is_writing(&connection->outbox) &&
        session_take_frame(connection->session, &frame))
        outbox_add(&connection->outbox, &frame);
    if (outbox_flush(&connection->outbox, &connection->socket.stream) != 0)
        close_connection(connection);
    else if (connection->input == FINISHED && !session_owes_replies(connection->session) &&
             connection->outbox.bytes == 0)
        say_goodbye(connection);
}

static void on_written(uv_stream_t *stream, int status)
{
    if (status != 0)
        close_connection(stream->data);
    take_turn(stream->data);
}

static struct connection *create(uv_loop_t *loop, uv_handle_type type)
{
    struct connection *connection = g_new0(struct connection, 1);
    if (type == UV_TCP)
        uv_tcp_init(loop, &connection->socket.tcp);
    else
        uv_pipe_init(loop, &connection->socket.pipe, false);
    uv_idle_init(loop, &connection->next_turn);
    uv_timer_init(loop, &connection->linger);
    connection->socket.handle.data = connection->next_turn.data = connection->linger.data = connection;
    connection->references = 3;
    connection->link.data = connection;
    connection->session = session_create(take_turn, connection);
    connection->outbox.on_written = on_written;
    g_queue_push_tail_link(&connections, &connection->link);
    return connection;
}

static void begin(struct connection *connection, int status)
{
    if (status != 0) {
        close_connection(connection);
    } else if (connections.length > (unsigned)config.max_connections) {
        struct error err;
        error_format(&err, ERROR_LIMIT, "the daemon has reached its limit of %d connections",
                     config.max_connections);
        give_up(connection, &err);
    }
    take_turn(connection);
}

void connection_accept(uv_stream_t *listener)
{
    struct connection *connection = create(listener->loop, listener->type);
    int status = uv_accept(listener, &connection->socket.stream);
    if (status == 0 && listener->type == UV_TCP) {
        uv_tcp_nodelay(&connection->socket.tcp, true);
        int fd;
        uv_fileno(&connection->socket.handle, &fd);
        setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_IN_KERNEL}, sizeof(int));
        uv_tcp_keepalive(&connection->socket.tcp, true, 60);
    }
    begin(connection, status);
}

void connection_adopt(uv_loop_t *loop, int fd)
{
    struct connection *connection = create(loop, UV_NAMED_PIPE);
    int status = uv_pipe_open(&connection->socket.pipe, fd);
    if (status != 0)
        close(fd);
    begin(connection, status);
}

void connections_finish(void (*on_done)(void))
{
    on_all_finished = on_done;
    for (GList *link = connections.head; link; link = link->next) {
        ((struct connection *)link->data)->ended = true;
        take_turn(link->data);
    }
    if (connections.length == 0)
        on_done();
}
