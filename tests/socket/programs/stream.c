/* stream ADDRESS: prints what each wait for a stream's frame gives. */
#include <diorama.h>
#include <stdio.h>

static struct diorama *connection;
static struct diorama_error err;

static void call(const char *method, const char *params)
{
    if (!diorama_call(connection, &(struct diorama_request){.method = method, .params = params}, NULL, &err))
        puts(err.message);
}

static void next(int milliseconds)
{
    struct diorama_reply frame;
    size_t size;
    if (diorama_next_frame(connection, milliseconds, &frame, &err))
        printf("%.3s\n", (const char *)diorama_reply_blob(&frame, "png", &size) + 1);
    else
        puts(err.kind);
    diorama_reply_clear(&frame);
}

int main(int argc, char **argv)
{
    connection = diorama_connect(argv[argc - 1], &err);
    next(0);
    call("stream.start", "{\"width\": 8, \"height\": 8, \"binary\": true}");
    next(-1);
    next(10);
    call("scene.set", "{\"background\": \"#ff0000\"}");
    for (int i = 0; i < 20; i++) /* the frame is likely to come among these replies */
        call("frame.render", "{\"width\": 8, \"height\": 8}");
    next(-1);
    diorama_close(connection);
}
