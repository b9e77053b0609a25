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
 * PROCESS   The library never prints, exits or raises SIGPIPE, and its descriptors close on exec.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DIORAMA_API __attribute__((visibility("default")))

/* These kinds of error come from the library itself. All others come from the daemon, such as
 * "invalid_params" or "bad_file". */
#define DIORAMA_NO_DAEMON "no_daemon"       /* No daemon answers, or none could be started. */
#define DIORAMA_DISCONNECTED "disconnected" /* The connection is lost, and can only be closed. */
#define DIORAMA_QUIET "quiet"               /* No notification came in the time given. */

/* The daemon may answer any request with one of these two kinds. */
#define DIORAMA_BUSY "busy"                 /* It is at a limit or stopping. Ask again later. */
#define DIORAMA_UNAUTHORIZED "unauthorized" /* The token is missing or wrong. */

#define DIORAMA_TOKEN_VARIABLE "DIORAMA_TOKEN"

struct diorama_error {
    char kind[32];      /* A stable name that programs can compare. */
    char message[1024]; /* UTF-8 text for people. Its wording may change. */
};

/* ---- Connections ---- */

struct diorama;

/* Says how long diorama_connect_with, diorama_call and diorama_call_with_model keep retrying after
 * DIORAMA_BUSY. The pauses between tries are random and grow to one second. Pipelined requests are never
 * retried, since that would change their order. */
struct diorama_patience {
    /* How long each call is retried, counted from its first refusal. Default: 0, which does not retry. */
    double seconds;
    /* If this is not NULL, it is called before each pause with the seconds waited so far. */
    void (*on_wait)(void *context, double waited, const struct diorama_error *cause);
    void *context;
};

struct diorama_connect_options {
    /* White space around the token is dropped, and "" sends none. Default: the value of DIORAMA_TOKEN. */
    const char *token;
    /* This applies to connecting, and then to the connection's calls. */
    struct diorama_patience patience;
};

/* Connects to a running daemon. `address` is HOST:PORT, [IPv6]:PORT or unix:PATH, and NULL means
 * 127.0.0.1:7340. If DIORAMA_TOKEN holds a token, this works like diorama_connect_with. Without one it sends
 * nothing, so a daemon that refuses the connection says so in its reply to the first request. */
DIORAMA_API struct diorama *diorama_connect(const char *address, struct diorama_error *err);

/* Connects, sends the token, and waits up to a minute for the daemon to accept the connection. `options` may
 * be NULL. */
DIORAMA_API struct diorama *diorama_connect_with(const char *address,
                                                 const struct diorama_connect_options *options,
                                                 struct diorama_error *err);

/* Changes how long the connection's calls retry a busy daemon. */
DIORAMA_API void diorama_set_patience(struct diorama *connection, const struct diorama_patience *patience);

/* Makes a call fail with DIORAMA_DISCONNECTED if the daemon is silent for this long. Default: 0, which waits
 * for ever. */
DIORAMA_API void diorama_set_timeout(struct diorama *connection, int milliseconds);

/* Closes the connection, which also deletes its private scene. `connection` may be NULL. */
DIORAMA_API void diorama_close(struct diorama *connection);

/* ---- A private daemon: a child process that opens no port and ends with its owner ---- */

struct diorama_daemon;

struct diorama_daemon_options {
    /* The program to run. Default: the dioramad beside this executable or, if there is none, the one on PATH.
     */
    const char *program;
    unsigned workers;   /* The most render workers. Default: one for each core. */
    bool allow_shaders; /* Lets shader.create compile GLSL. Default: false. */
    /* A NULL-terminated list of dioramad's limit flags without their dashes, such as "import-timeout=30". It
     * may be NULL. */
    const char *const *limits;
};

/* Starts a private daemon and returns at once. Requests can be sent while it is still starting. `options` may
 * be NULL. The daemon shares this process's standard error, and sees neither DIORAMA_TOKEN nor DIORAMAD_*
 * variables. */
DIORAMA_API struct diorama_daemon *diorama_daemon_start(const struct diorama_daemon_options *options,
                                                        struct diorama_error *err);

/* Returns a new connection to the private daemon. */
DIORAMA_API struct diorama *diorama_daemon_connect(struct diorama_daemon *daemon, struct diorama_error *err);

/* Stops the daemon and waits for it to exit. The caller still closes its connections. `daemon` may be NULL.
 */
DIORAMA_API void diorama_daemon_stop(struct diorama_daemon *daemon);

/* ---- Requests ---- */

/* An attachment is `size` bytes at `data` or, if `data` is NULL, from the start of the regular file `fd`. */
struct diorama_attachment {
    const void *data;
    size_t size;
    int fd;
};

struct diorama_request {
    const char *method;
    const char *params; /* The text of a JSON object, or NULL for no parameters. */
    /* The attachments are sent one after another. In `params`, {"offset": O, "length": L} refers to a range
     * of those bytes. */
    const struct diorama_attachment *attachments;
    size_t attachment_count;
};

/* Every function that takes a reply overwrites it, so clear it after each call, even one that failed. */
struct diorama_reply {
    char *json; /* The result. After a failure it is the error's `data`, or NULL. */
    /* The raw bytes of the reply to a request with "binary": true. With "shared_memory": true on a Unix
     * socket, they may be the renderer's own memory, mapped and not copied. */
    void *bytes;
    size_t size;
};

/* Sends a request and waits for its reply. `reply` may be NULL. Receive the replies to all earlier
 * diorama_send calls first. */
DIORAMA_API bool diorama_call(struct diorama *connection, const struct diorama_request *request,
                              struct diorama_reply *reply, struct diorama_error *err);

/* These are the two halves of diorama_call, for pipelining. Send any number of requests, and then receive
 * their replies in the same order. If a request could not be sent, the diorama_receive for it reports that.
 */
DIORAMA_API void diorama_send(struct diorama *connection, const struct diorama_request *request);
DIORAMA_API bool diorama_receive(struct diorama *connection, struct diorama_reply *reply,
                                 struct diorama_error *err);

/* Returns the raw bytes of the result's member `name`, such as "png", or NULL if it has none. A nested
 * member is named by its path, such as "views[2].depth". `reply` still owns the bytes. */
DIORAMA_API const void *diorama_reply_blob(const struct diorama_reply *reply, const char *name, size_t *size);

/* Frees what the reply holds, and zeroes it. */
DIORAMA_API void diorama_reply_clear(struct diorama_reply *reply);

/* ---- Notifications: the frames of a stream ---- */

/* Takes the oldest notification, waiting up to `milliseconds` for one to begin, or for ever if that is
 * negative. A frame's parameters go in `frame`, which reads like the reply of frame.render. An "error"
 * notification is a failure of its own kind, after which the stream goes on. Of the frames that come while a
 * reply is awaited, each stream's newest is kept. Receive the replies to all earlier diorama_send calls
 * first. */
DIORAMA_API bool diorama_next_frame(struct diorama *connection, int milliseconds, struct diorama_reply *frame,
                                    struct diorama_error *err);

/* Returns the connection's socket, for poll. After diorama_next_frame has failed with DIORAMA_QUIET, the
 * socket becomes readable when more arrives. */
DIORAMA_API int diorama_descriptor(const struct diorama *connection);

/* ---- Model files ---- */

struct diorama_model {
    const char *path;
    /* A NULL-terminated list of folders to search for side files after the model's own. It may be NULL. */
    const char *const *asset_folders;
};

/* Calls "model.load" or "thumbnail" with a model file. It adds `files`, `main` and `absent` to the
 * parameters, and sends each side file that the daemon asks for, if it lies beneath one of the model's
 * folders. The report's warnings say what was sent in place of a file, and where a missing one was looked
 * for. Error messages do not repeat `path`. Assets named "libdiorama-N" exist for the length of the call.
 * If the file is an archive, the parameters may have a `main` of their own, to choose a model in it. */
DIORAMA_API bool diorama_call_with_model(struct diorama *connection, const struct diorama_request *request,
                                         const struct diorama_model *model, struct diorama_reply *reply,
                                         struct diorama_error *err);

#ifdef __cplusplus
}
#endif
