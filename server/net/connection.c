#include "net/connection.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/config.h"
#include "base/log.h"
#include "methods/service.h"
#include "net/admission.h"
#include "net/descriptors.h"
#include "net/websocket.h"

#define TURN_MICROSECONDS 500         /* after this long, other connections get the loop */
#define UNSENT_IN_KERNEL (128 * 1024) /* more would be seconds of stale frames for a slow reader */
#define LINGER_MS 2000
#define RESET_CHECK_MS 250
#define KEEPALIVE_SECONDS 60

struct connection {
    union uv_any_handle socket;
    uv_idle_t next_turn;
    uv_timer_t deadline;    /* the stall timeout, and later the linger timeout */
    uv_timer_t reset_check; /* polls for a reset while the socket is not being read */
    uv_shutdown_t shutdown;
    unsigned open_handles;
    bool read_was_full, lingering, closed;
    GList link;

    struct admission admission;
    struct request_reader reader;
    struct write_queue output;
    size_t unwritten_then; /* what was left of the output at `progressed_at` */
    gint64 progressed_at;

    struct websocket *websocket; /* NULL on a plain socket */
    bool has_sent_all;
    void (*on_closed)(void *context); /* may be NULL */
    void *context;
};

static GQueue connections;
static void (*on_all_finished)(void); /* set once the daemon is stopping */

static void take_turn(void *data);

static void free_if_done(struct connection *connection)
{
    if (connection->open_handles > 0 || request_reader_is_on_thread(&connection->reader))
        return;
    session_abandon(connection->reader.session);
    request_reader_clear(&connection->reader);
    write_queue_clear(&connection->output);
    websocket_destroy(connection->websocket);
    if (connection->on_closed)
        connection->on_closed(connection->context);
    g_queue_unlink(&connections, &connection->link);
    g_free(connection->admission.first_scene);
    g_free(connection);
    if (on_all_finished && connections_are_closed())
        on_all_finished();
}

static void on_handle_closed(uv_handle_t *handle)
{
    struct connection *connection = handle->data;
    connection->open_handles--;
    free_if_done(connection);
}

static void close_connection(void *data)
{
    struct connection *connection = data;
    if (connection->closed)
        return;
    connection->closed = true;
    slot_release(&connection->admission.slot);
    descriptors_forget(connection->reader.socket);
    uv_close(&connection->socket.handle, on_handle_closed);
    uv_close((uv_handle_t *)&connection->next_turn, on_handle_closed);
    uv_close((uv_handle_t *)&connection->deadline, on_handle_closed);
    uv_close((uv_handle_t *)&connection->reset_check, on_handle_closed);
}

static void on_thread_done(void *connection)
{
    take_turn(connection);
    free_if_done(connection);
}

/* After a read that fills the buffer, libuv reads again, up to 32 times. An empty buffer stops that, so
 * that other connections get their turns. */
static void on_alloc(uv_handle_t *handle, G_GNUC_UNUSED size_t suggested, uv_buf_t *space)
{
    static char frames[64 * KIB];
    struct connection *connection = handle->data;
    *space = connection->read_was_full ? (uv_buf_t){0} : (uv_buf_t){frames, sizeof frames};
    if (space->base && !connection->websocket)
        space->base = read_buffer_space(&connection->reader.input, &space->len);
}

static void receive(struct connection *connection, const char *bytes, size_t size)
{
    struct request_reader *reader = &connection->reader;
    if (!connection->websocket)
        reader->input.end += size;
    else if (size > 0 && !reader->ended && !connection->has_sent_all)
        reader->ended = !websocket_receive(connection->websocket, bytes, size, &reader->input);
    if (reader->state == FINISHED || read_buffer_size(&reader->input) == 0)
        read_buffer_consume(&reader->input, read_buffer_size(&reader->input));
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space)
{
    struct connection *connection = stream->data;
    connection->read_was_full = size > 0 && (size_t)size == space->len;
    if (size == UV_ENOBUFS)
        return;
    if (size > 0 && !connection->lingering)
        uv_timer_stop(&connection->deadline);
    receive(connection, space->base, (size_t)MAX(size, 0));
    connection->reader.ended |= size == UV_EOF;
    if (size < 0 && (size != UV_EOF || connection->websocket)) /* a WebSocket has no half close */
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

static void on_stalled(uv_timer_t *timer)
{
    struct connection *connection = timer->data;
    struct error err;
    error_format(&err, ERROR_TIMEOUT, "the rest of the request did not come for %g seconds (--stall-timeout)",
                 config.stall_timeout);
    request_reader_fail(&connection->reader, &err);
    take_turn(connection);
}

/* Closing with input unread would reset the connection, and the client could lose the last replies. */
static void close_gracefully(struct connection *connection)
{
    if (connection->reader.ended && !on_all_finished) {
        close_connection(connection);
    } else if (!connection->lingering) {
        connection->lingering = true;
        uv_shutdown(&connection->shutdown, &connection->socket.stream, NULL);
        uv_timer_start(&connection->deadline, on_linger_over, on_all_finished ? LINGER_MS / 20 : LINGER_MS,
                       0);
    }
}

static void send_reply(struct connection *connection, struct reply *reply)
{
    if (connection->websocket)
        websocket_wrap(reply);
    else if (connection->output.bytes == 0)
        descriptors_try_to_send(connection->reader.socket, reply);
    write_queue_add(&connection->output, reply);
}

static bool can_take_input(struct connection *connection)
{
    connection->reader.session->unsent_bytes = connection->output.bytes;
    return request_reader_is_ready(&connection->reader);
}

static void collect_replies(struct connection *connection)
{
    for (struct reply reply; session_take_reply(connection->reader.session, &reply);)
        send_reply(connection, &reply);
}

static void on_reset_check(uv_timer_t *timer)
{
    struct connection *connection = timer->data;
    struct pollfd socket = {.fd = -1};
    uv_fileno(&connection->socket.handle, &socket.fd);
    if (poll(&socket, 1, 0) > 0 && socket.revents & POLLERR)
        close_connection(connection);
}

static void set_reading(struct connection *connection, bool reading)
{
    if (reading) {
        uv_timer_stop(&connection->reset_check);
        uv_read_start(&connection->socket.stream, on_alloc, on_read);
    } else if (!uv_is_active((uv_handle_t *)&connection->reset_check)) {
        uv_read_stop(&connection->socket.stream);
        uv_timer_start(&connection->reset_check, on_reset_check, RESET_CHECK_MS, RESET_CHECK_MS);
    }
}

/* The socket is read only while the reader needs input, so the kernel applies backpressure. It is also
 * read while the buffer is empty, to notice a reset at once. */
static void await_input(struct connection *connection, bool needs_input)
{
    const struct request_reader *reader = &connection->reader;
    bool watching =
        reader->state == FINISHED || (reader->state != RECEIVING && read_buffer_size(&reader->input) == 0);
    set_reading(connection, (needs_input || watching) && (!reader->ended || connection->lingering));
    if (connection->lingering)
        return;
    if (!needs_input || !request_reader_is_mid_request(reader))
        uv_timer_stop(&connection->deadline);
    else if (!uv_is_active((uv_handle_t *)&connection->deadline))
        uv_timer_start(&connection->deadline, on_stalled, (uint64_t)(1000 * config.stall_timeout), 0);
}

/* A stream's frame waits until the previous write has finished, so a slow client skips frames. */
static void send_output(struct connection *connection)
{
    struct session *session = connection->reader.session;
    bool finished = connection->reader.state == FINISHED;
    bool all_sent = finished && !session_owes_replies(session);
    bool is_clear = !finished && !write_queue_is_writing(&connection->output);
    struct reply frame;
    if (is_clear && connection->websocket)
        websocket_answer_ping(connection->websocket, &connection->output);
    if (is_clear && session_take_notification(session, &frame))
        send_reply(connection, &frame);
    if (all_sent && connection->websocket && !connection->has_sent_all)
        websocket_close(connection->websocket, &connection->output);
    connection->has_sent_all = all_sent;
    if (write_queue_flush(&connection->output, &connection->socket.stream) != 0)
        close_connection(connection);
    else if (all_sent && connection->output.bytes == 0)
        close_gracefully(connection);
}

/* Reads requests for one time slice, and sends the replies that are ready. */
static void take_turn(void *data)
{
    struct connection *connection = data;
    if (connection->closed)
        return;
    bool needs_input = false;
    gint64 turn_end = g_get_monotonic_time() + TURN_MICROSECONDS;
    collect_replies(connection);
    while (!needs_input && can_take_input(connection) && g_get_monotonic_time() < turn_end) {
        if (!admission_step(&connection->admission, &connection->reader))
            needs_input = !request_reader_step(&connection->reader);
        collect_replies(connection);
    }

    if (!needs_input && can_take_input(connection))
        uv_idle_start(&connection->next_turn, on_next_turn);
    else
        uv_idle_stop(&connection->next_turn);
    await_input(connection, needs_input);
    send_output(connection);
}

static void on_written(uv_stream_t *stream, int status)
{
    if (status != 0)
        close_connection(stream->data);
    ((struct connection *)stream->data)->progressed_at = 0;
    take_turn(stream->data);
}

/* Takes `fd`, which may be -1. */
static struct connection *create(uv_loop_t *loop, int fd)
{
    struct connection *connection = g_new0(struct connection, 1);
    union uv_any_handle *socket = &connection->socket;
    bool is_tcp = uv_guess_handle(fd) == UV_TCP;
    if (is_tcp)
        uv_tcp_init(loop, &socket->tcp);
    else
        uv_pipe_init(loop, &socket->pipe, false);
    if (fd >= 0 && (is_tcp ? uv_tcp_open(&socket->tcp, fd) : uv_pipe_open(&socket->pipe, fd)) != 0)
        close(fd);
    uv_idle_init(loop, &connection->next_turn);
    uv_timer_init(loop, &connection->deadline);
    uv_timer_init(loop, &connection->reset_check);
    socket->handle.data = connection->next_turn.data = connection;
    connection->deadline.data = connection->reset_check.data = connection;
    connection->open_handles = 4;
    connection->link.data = connection;
    connection->admission.slot = (struct slot){close_connection, connection};
    connection->output.on_written = on_written;
    g_queue_push_tail_link(&connections, &connection->link);
    return connection;
}

/* A private daemon shares its owner's standard error, and the owner reports its own failures. */
static void begin(struct connection *connection)
{
    int fd = -1;
    uv_fileno(&connection->socket.handle, &fd);
    g_autofree char *peer = config.private ? NULL : describe_peer(fd);
    connection->reader =
        (struct request_reader){.session = session_create(&DIORAMA_SERVICE, peer, take_turn, connection),
                                .socket = connection->websocket ? -1 : fd,
                                .on_thread_done = on_thread_done,
                                .context = connection,
                                .ended = on_all_finished != NULL};
    connection->reader.session->is_local = connection->socket.handle.type != UV_TCP && !connection->websocket;
    if (connection->socket.handle.type == UV_TCP && fd >= 0) {
        uv_tcp_nodelay(&connection->socket.tcp, true);
        setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_IN_KERNEL}, sizeof(int));
        uv_tcp_keepalive(&connection->socket.tcp, true, KEEPALIVE_SECONDS);
    }
    slot_open(&connection->admission.slot);
    if (fd < 0)
        close_connection(connection);
}

void connection_adopt(uv_loop_t *loop, int fd)
{
    struct connection *connection = create(loop, fd);
    begin(connection);
    take_turn(connection);
}

void connection_upgrade(uv_loop_t *loop, const struct upgrade *upgrade)
{
    struct connection *connection = create(loop, fcntl(upgrade->socket, F_DUPFD_CLOEXEC, 0));
    connection->websocket = websocket_create();
    connection->admission.first_scene = g_strdup(upgrade->scene);
    connection->on_closed = upgrade->on_closed;
    connection->context = upgrade->context;
    begin(connection);
    connection->reader.session->admitted = upgrade->admitted;
    receive(connection, upgrade->early, upgrade->early_size);
    take_turn(connection);
}

static void check_reader(struct connection *connection, bool is_short)
{
    static const struct error UNREAD = {
        ERROR_TIMEOUT, "closed, since memory is short and the client reads no replies (--stall-timeout)"};
    size_t unwritten = uv_stream_get_write_queue_size(&connection->socket.stream);
    gint64 now = g_get_monotonic_time();
    if (unwritten < MIB || unwritten != connection->unwritten_then || !connection->progressed_at) {
        connection->unwritten_then = unwritten;
        connection->progressed_at = now;
    } else if (is_short &&
               (double)(now - connection->progressed_at) > config.stall_timeout * G_USEC_PER_SEC) {
        if (connection->reader.session->peer)
            log_failure(connection->reader.session->peer, "connection", &UNREAD);
        close_connection(connection);
    }
}

void connections_check_readers(bool memory_is_short)
{
    for (GList *link = connections.head; link; link = link->next)
        if (!((struct connection *)link->data)->closed)
            check_reader(link->data, memory_is_short);
}

void connections_finish(void (*on_done)(void))
{
    on_all_finished = on_done;
    for (GList *link = connections.head; link; link = link->next) {
        struct request_reader *reader = &((struct connection *)link->data)->reader;
        reader->ended = reader->cut_short = true;
        take_turn(link->data);
    }
    if (connections_are_closed())
        on_done();
}

bool connections_are_closed(void)
{
    return connections.length == 0;
}
