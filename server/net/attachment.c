#include "net/attachment.h"

#include <poll.h>
#include <unistd.h>

#include "net/huge_pages.h"

#define WAIT_MS 2
#define TURN_MICROSECONDS 20000

size_t attachment_receive(int socket, struct blob_writer *out, size_t size)
{
    g_autofree char *buffer = g_malloc(LARGE_ATTACHMENT_BYTES);
    gint64 turn_end = g_get_monotonic_time() + TURN_MICROSECONDS;
    struct pollfd input = {.fd = socket, .events = POLLIN};
    size_t done = 0;
    while (done < size && g_get_monotonic_time() < turn_end && poll(&input, 1, WAIT_MS) > 0 &&
           input.revents == POLLIN) {
        ssize_t count = read(socket, buffer, MIN(size - done, LARGE_ATTACHMENT_BYTES));
        if (count <= 0)
            break;
        huge_pages_prepare(out, (size_t)count, size - done);
        blob_writer_append(out, buffer, (size_t)count);
        done += (size_t)count;
    }
    close(socket);
    return done;
}
