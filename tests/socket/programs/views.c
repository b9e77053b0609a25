/* views ADDRESS: prints the first pixel of each view, and whether the reply's bytes are shared memory. */
#include <diorama.h>
#include <stdio.h>
#include <string.h>

static int count_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    int count = 0;
    for (char line[1024]; fgets(line, sizeof line, maps);)
        count += strstr(line, "/memfd:diorama") != NULL;
    fclose(maps);
    return count;
}

int main(int argc, char **argv)
{
    static const char *const PATHS[] = {"views[0].image", "views[1].image", "views[1].depth",
                                        "views[2].image", "views[x].image", "views"};
    struct diorama_error err;
    struct diorama_reply reply;
    struct diorama *connection = diorama_connect(argv[argc - 1], &err);
    struct diorama_request request = {
        .method = "frame.render",
        .params =
            "{\"format\": \"raw\", \"shared_memory\": true, \"width\": 301, \"height\": 201, \"views\": ["
            "{\"look\": {\"background\": \"#102030\"}},"
            "{\"look\": {\"background\": \"#405060\"}, \"passes\": [\"color\", \"depth\"]}]}"};
    if (!connection || !diorama_call(connection, &request, &reply, &err))
        return puts(err.message), 1;
    for (size_t i = 0; i < sizeof PATHS / sizeof *PATHS; i++) {
        size_t size;
        const unsigned char *bytes = diorama_reply_blob(&reply, PATHS[i], &size);
        if (bytes)
            printf("%zu %02x%02x\n", size, bytes[0], bytes[size - 2]);
        else
            puts("none");
    }
    printf("%d\n", count_mappings());
    diorama_reply_clear(&reply);
    printf("%d\n", count_mappings());
    diorama_close(connection);
}
