#include "import/fork_server.h"

#include <linux/sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/worker.h"
#include "protocol/packet.h"

/* The new process is a child of the daemon, which can thus kill and reap it like any other worker. The C
 * library has no call for that, but its own fork adds nothing that a process with one thread needs. */
static pid_t fork_sibling(void)
{
    return (pid_t)syscall(SYS_clone, CLONE_PARENT | SIGCHLD, NULL, NULL, NULL, NULL);
}

void fork_server_run(void)
{
    worker_send(MESSAGE_READY, "", NULL);
    struct message message;
    for (int channel; packet_receive(WORKER_CHANNEL_FD, &message, sizeof message, &channel) > 0;
         close(channel)) {
        pid_t pid = fork_sibling();
        if (pid == 0) {
            if (setpgid(0, 0) != 0 || dup2(channel, WORKER_CHANNEL_FD) < 0)
                _exit(1);
            return;
        }
        if (pid > 0) {
            packet_send(WORKER_CHANNEL_FD, &(struct message){MESSAGE_FORKED, .pid = pid}, sizeof message, -1);
        } else {
            struct error err;
            error_errno(&err, "start an importer");
            worker_send_error(&err);
        }
    }
    _exit(0);
}
