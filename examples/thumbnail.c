/* Writes a model's thumbnail to standard output, with a private daemon.
 *
 *     cc thumbnail.c $(pkg-config --cflags --libs diorama) -o thumbnail
 *     ./thumbnail models/cottage.obj > cottage.png
 */
#include <diorama.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: thumbnail MODEL > PICTURE.png\n", stderr);
        return 2;
    }
    struct diorama_error err;
    struct diorama_reply reply = {0};
    struct diorama_daemon *daemon = diorama_daemon_start(NULL, &err);
    struct diorama *connection = daemon ? diorama_daemon_connect(daemon, &err) : NULL;

    struct diorama_request request = {.method = "thumbnail", .params = "{\"binary\": true}"};
    struct diorama_model model = {.path = argv[1]};
    bool done = connection && diorama_call_with_model(connection, &request, &model, &reply, &err);
    if (done) {
        size_t size;
        const void *png = diorama_reply_blob(&reply, "png", &size);
        done = fwrite(png, 1, size, stdout) == size && fflush(stdout) == 0;
        if (!done)
            perror("cannot write the picture");
    } else {
        fprintf(stderr, "%s: %s\n", err.kind, err.message);
    }
    diorama_reply_clear(&reply);
    diorama_close(connection);
    diorama_daemon_stop(daemon);
    return !done;
}
