/* libdiorama: a client for Diorama, the headless 3D render service.
 *
 * A THUMBNAIL, WITH NO DAEMON RUNNING
 *
 *     struct diorama_error err;
 *     struct diorama_reply reply = {0};
 *     struct diorama_daemon *daemon = diorama_daemon_start(NULL, &err);
 *     struct diorama *connection = daemon ? diorama_daemon_connect(daemon, &err) : NULL;
 *     struct diorama_request request = {.method = "thumbnail", .params = "{\"binary\": true}"};
 *     struct diorama_model model = {.path = "Duck.glb"};
 *
 *     if (connection && diorama_call_with_model(connection, &request, &model, &reply, &err)) {
 *         size_t size;
 *         const void *png = diorama_reply_blob(&reply, "png", &size);
 *         fwrite(png, 1, size, stdout);
 *     } else {
 *         fprintf(stderr, "%s\n", err.message);
 *     }
 *     diorama_reply_clear(&reply);
 *     diorama_close(connection);
 *     diorama_daemon_stop(daemon);
 *
 * JSON      Parameters and results are JSON text, so any JSON library, or printf, will do. The methods are
 *           in docs/protocol.md and in `diorama help methods`.
 * ERRORS    A function that can fail returns false or NULL and fills `err`, which must not be NULL. The
 *           connection stays usable unless the kind is DIORAMA_DISCONNECTED.
 * MEMORY    Arguments are borrowed for the call. A zeroed field means the default.
 * THREADS   A connection serves one thread at a time. Connections, and diorama_daemon_connect, need no lock.
 * MANNERS   The library never prints, exits or raises SIGPIPE, and its descriptors close on exec.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DIORAMA_API __attribute__((visibility("default")))

/* The library's own kinds of error. The others are the daemon's, such as "invalid_params" or "bad_file". */
#define DIORAMA_NO_DAEMON "no_daemon"       /* none answers at the address, or none could be started */
#define DIORAMA_DISCONNECTED "disconnected" /* the connection is lost, and can only be closed */
#define DIORAMA_QUIET "quiet"               /* no notification came in the time given */

/* Two of the daemon's kinds, which any request may meet. */
#define DIORAMA_BUSY "busy"                 /* it is at a limit; nothing changed, so ask again later */
#define DIORAMA_UNAUTHORIZED "unauthorized" /* the token is missing or wrong */

#define DIORAMA_TOKEN_VARIABLE "DIORAMA_TOKEN"

struct diorama_error {
    char kind[32];      /* stable, for programs */
    char message[1024]; /* UTF-8, for people */
};

/* ---- Connections ---- */

struct diorama;

/* How diorama_connect_with, diorama_call and diorama_call_with_model wait out DIORAMA_BUSY: they try again,
 * after random pauses that grow to a second. Pipelined requests keep their order, so are not repeated. */
struct diorama_patience {
    double seconds; /* for each call, from its first refusal; 0 does not wait */
    /* NULL, or called before each pause with the seconds waited so far. */
    void (*on_wait)(void *context, double waited, const struct diorama_error *cause);
    void *context;
};

struct diorama_connect_options {
    const char *token; /* default: DIORAMA_TOKEN; "" for none. White space around it is dropped. */
    struct diorama_patience patience; /* which the connection keeps */
};

/* `address` is HOST:PORT, [IPv6]:PORT or unix:PATH; NULL means 127.0.0.1:7340. If DIORAMA_TOKEN holds a
 * token this is diorama_connect_with. Otherwise it sends nothing, and the first reply is any refusal. */
DIORAMA_API struct diorama *diorama_connect(const char *address, struct diorama_error *err);

/* Also waits, for a minute at most, until the daemon has let the connection in. `options` may be NULL. */
DIORAMA_API struct diorama *diorama_connect_with(const char *address,
                                                 const struct diorama_connect_options *options,
                                                 struct diorama_error *err);

DIORAMA_API void diorama_set_patience(struct diorama *connection, const struct diorama_patience *patience);

/* Gives the connection up whenever the daemon is silent for this long. 0, the default, waits for ever. */
DIORAMA_API void diorama_set_timeout(struct diorama *connection, int milliseconds);

/* Ends the connection's private scene too. Accepts NULL. */
DIORAMA_API void diorama_close(struct diorama *connection);

/* ---- A private daemon: a child process that opens no port and ends with its owner ---- */

struct diorama_daemon;

struct diorama_daemon_options {
    const char *program; /* default: the dioramad beside this executable, else the one on PATH */
    unsigned workers;    /* default: one for each core */
    bool allow_shaders;  /* lets shader.create run GLSL */
    /* dioramad's limit flags without their dashes, such as "import-timeout=30": ends in NULL, or is NULL. */
    const char *const *limits;
};

/* Returns at once: requests can be sent while the daemon starts. `options` may be NULL. The daemon shares
 * this process's standard error, and sees neither DIORAMA_TOKEN nor DIORAMAD_* variables. */
DIORAMA_API struct diorama_daemon *diorama_daemon_start(const struct diorama_daemon_options *options,
                                                        struct diorama_error *err);
DIORAMA_API struct diorama *diorama_daemon_connect(struct diorama_daemon *daemon, struct diorama_error *err);

/* Waits for the daemon to exit. Its connections must still be closed. Accepts NULL. */
DIORAMA_API void diorama_daemon_stop(struct diorama_daemon *daemon);

/* ---- Requests ---- */

/* `size` bytes at `data` or, where that is NULL, from the start of the regular file `fd`. */
struct diorama_attachment {
    const void *data;
    size_t size;
    int fd;
};

struct diorama_request {
    const char *method;
    const char *params; /* a JSON object, or NULL for none */
    /* Sent end to end. In `params`, {"offset": O, "length": L} is a blob of those bytes. */
    const struct diorama_attachment *attachments;
    size_t attachment_count;
};

/* Always overwritten by the functions that take one, so clear it after each use, failed or not. */
struct diorama_reply {
    char *json;  /* the result; after a failure the error's `data`, or NULL */
    void *bytes; /* the raw bytes that came with it, for a request with "binary": true */
    size_t size;
};

/* Sends a request and waits for its reply. `reply` may be NULL. No diorama_send may be unanswered. */
DIORAMA_API bool diorama_call(struct diorama *connection, const struct diorama_request *request,
                              struct diorama_reply *reply, struct diorama_error *err);

/* The halves of diorama_call, for pipelining: send any number of requests, then receive their replies in
 * the same order. A failure to send is reported by the diorama_receive that it leaves without a reply. */
DIORAMA_API void diorama_send(struct diorama *connection, const struct diorama_request *request);
DIORAMA_API bool diorama_receive(struct diorama *connection, struct diorama_reply *reply,
                                 struct diorama_error *err);

/* The raw bytes of the result's member `name`, such as "png", which `reply` still owns. Or NULL. */
DIORAMA_API const void *diorama_reply_blob(const struct diorama_reply *reply, const char *name, size_t *size);

DIORAMA_API void diorama_reply_clear(struct diorama_reply *reply);

/* ---- Notifications: the frames of a stream ---- */

/* Takes the oldest notification, waiting up to `milliseconds` for one to begin, or for ever if that is
 * negative. A frame's parameters go in `frame`, which reads like the reply of frame.render. An "error"
 * notification is a failure of its own kind, after which the stream goes on. Of the frames that come while a
 * reply is awaited, each stream's newest is kept. No diorama_send may be unanswered. */
DIORAMA_API bool diorama_next_frame(struct diorama *connection, int milliseconds, struct diorama_reply *frame,
                                    struct diorama_error *err);

/* For poll: once diorama_next_frame has said DIORAMA_QUIET, this is readable when there is more. */
DIORAMA_API int diorama_descriptor(const struct diorama *connection);

/* ---- Model files ---- */

struct diorama_model {
    const char *path;
    /* Where side files may lie besides the model's own folder: ends in NULL, or is NULL. */
    const char *const *asset_folders;
};

/* diorama_call for "model.load" and "thumbnail". It adds `files`, `main` and `absent` to the parameters, and
 * sends each side file that the daemon asks for, if it lies beneath one of the model's folders. Messages do
 * not repeat `path`. Assets named "libdiorama-N" exist for the length of the call. */
DIORAMA_API bool diorama_call_with_model(struct diorama *connection, const struct diorama_request *request,
                                         const struct diorama_model *model, struct diorama_reply *reply,
                                         struct diorama_error *err);

#ifdef __cplusplus
}
#endif
