/* pipeline ADDRESS [MILLISECONDS]: sends three requests at once, and prints each result or kind of error. */
#include <diorama.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    struct diorama_error err;
    struct diorama *connection = diorama_connect(argv[1], &err);
    if (!connection)
        return puts(err.kind) < 0;
    diorama_set_timeout(connection, argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0);

    const float corners[] = {0, 0, 0, 3, 0, 0, 0, 2, 1};
    const struct diorama_attachment parts[] = {{.data = corners, .size = 12},
                                               {.data = corners + 3, .size = 24}};
    const struct diorama_request requests[] = {
        {.method = "node.remove", .params = "{\"name\": \"ghost\"}"},
        {.method = "model.create",
         .params = "{\"name\": \"m\", \"mode\": \"triangles\",\n"
                   " \"positions\": {\"type\": \"f32\", \"data\": {\"offset\": 0, \"length\": 36}}}",
         .attachments = parts,
         .attachment_count = 2},
        {.method = "scene.clear"},
    };
    for (int i = 0; i < 3; i++)
        diorama_send(connection, &requests[i]);
    for (int i = 0; i < 3; i++) {
        struct diorama_reply reply;
        puts(diorama_receive(connection, &reply, &err) ? reply.json : err.kind);
        diorama_reply_clear(&reply);
    }
    diorama_close(connection);
}
