#include "pool/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "protocol/packet.h"
#include "protocol/program.h"

#define START_SECONDS 60
#define REPORT_SECONDS 10
#define POLL_MS 250
#define CANCEL_POLL_MS 5 /* for a job that can stop early */
#define STOP_SECONDS 5
#define SAMPLES_PER_TIMEOUT 16
#define MAX_CRASHES 2 /* a job fails after crashing this many workers */
#define MAX_TRIES 8   /* includes tries on a worker that died before the job began */
#define MAX_UNREAD_REPORTS 64

enum outcome { ANSWERED, REFUSED, TIMED_OUT, CRASHED, DIED_BEFORE_JOB };

static void allow_seconds(struct process *process, double seconds)
{
    process->deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

static bool is_overdue(const struct process *process)
{
    return g_get_monotonic_time() >= process->deadline;
}

static void ask_to_stop(struct process *process)
{
    packet_send(process->channel, &(struct message){.type = MESSAGE_CANCEL}, sizeof(struct message), -1);
    process->is_stopping = true;
    process->deadline =
        MIN(process->deadline, g_get_monotonic_time() + (gint64)STOP_SECONDS * G_USEC_PER_SEC);
}

/* A cancelled job gets a little longer, because a warm worker is worth keeping. A frame of many samples is
 * asked to stop after the one that it is on, and any other job has one more poll interval to finish. */
static bool await_channel(struct process *process, short events)
{
    struct pollfd channel = {.fd = process->channel, .events = events};
    bool can_stop = process->samples > 1 && events == POLLIN;
    while (!is_overdue(process)) {
        gint64 left_ms = (process->deadline - g_get_monotonic_time()) / 1000 + 1;
        bool is_ready = poll(&channel, 1, (int)MIN(left_ms, can_stop ? CANCEL_POLL_MS : POLL_MS)) > 0;
        bool is_cancelled = process->job_cancelled && *process->job_cancelled;
        if (is_cancelled && can_stop && !process->is_stopping)
            ask_to_stop(process);
        if (is_ready)
            return true;
        if (is_cancelled && !can_stop)
            process->deadline = 0;
    }
    return false;
}

bool process_send(struct process *process, const struct message *message, const struct blob *blob)
{
    while (!packet_send(process->channel, message, sizeof *message, blob ? blob->fd : -1))
        if (errno != EAGAIN || !await_channel(process, POLLOUT))
            return false;
    return true;
}

/* A worker parses untrusted files, so its messages are not trusted either. The caller owns *fd. */
static bool receive(struct process *process, struct message *message, int *fd)
{
    *fd = -1;
    if (!await_channel(process, POLLIN))
        return false;
    if (packet_receive(process->channel, message, sizeof *message, fd) != sizeof *message) {
        if (*fd >= 0)
            close(*fd);
        return false;
    }
    if (*fd >= 0 && message->type != MESSAGE_DONE)
        close(*fd);
    message->text[sizeof message->text - 1] = '\0';
    const char *valid_end;
    g_utf8_validate(message->text, -1, &valid_end);
    message->text[valid_end - message->text] = '\0';
    return true;
}

static void take_failure(const struct message *message, struct error *err)
{
    bool known = message->error_kind > ERROR_NONE && message->error_kind < ERROR_KIND_COUNT;
    error_format(err, known ? message->error_kind : ERROR_INTERNAL, "%s", message->text);
}

/* Returns 0 or an errno. The worker gets its own process group, so that Ctrl-C does not reach it. */
static int spawn(const struct process_kind *kind, int channel, pid_t *pid)
{
    g_autofree char *path = program_beside(kind->program);
    g_autofree char *memory = g_strdup_printf("%d", kind->memory);
    const char *const argv[] = {path, memory, kind->argument, NULL};

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, channel, WORKER_CHANNEL_FD);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int status = posix_spawn(pid, path, &files, &attributes, (char **)argv, kind->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return status;
}

/* Returns the wait status. */
static int reap(struct process *process)
{
    pid_t pid = atomic_exchange(&process->pid, 0);
    int status = 0;
    kill(pid, SIGKILL);
    kill(-pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    /* As a container's first process, the daemon inherits a worker's children, such as its file broker. */
    while (TEMP_FAILURE_RETRY(waitpid(-pid, NULL, 0)) > 0)
        continue;
    close(process->channel);
    process->cached_bytes = 0;
    g_clear_pointer(&process->held, g_hash_table_unref);
    return status;
}

static void stop_fork_server(struct process *process)
{
    if (process->fork_server && process->fork_server->pid)
        reap(process->fork_server);
    g_clear_pointer(&process->fork_server, g_free);
}

void process_stop(struct process *process)
{
    stop_fork_server(process);
    if (!process->pid)
        return;
#ifdef __SANITIZE_ADDRESS__ /* let it exit by itself, to look for leaks */
    shutdown(process->channel, SHUT_WR);
    allow_seconds(process, START_SECONDS);
    await_channel(process, 0);
#endif
    reap(process);
}

void process_kill(struct process *process)
{
    process->killed = true;
    pid_t pid = process->pid;
    if (pid && kill(pid, SIGKILL) == 0)
        waitpid(pid, NULL, 0);
}

void process_reap(struct process *process, struct error *err)
{
    int status = reap(process);
    process->deaths++;
    /* Its workers share one layout of memory, which files could otherwise find out by trial and error. */
    stop_fork_server(process);
    if (WIFSIGNALED(status))
        error_format(err, ERROR_WORKER_FAILED, "the %s died (%s); its memory limit is %d MiB",
                     process->kind->noun, g_strsignal(WTERMSIG(status)), process->kind->memory);
    else if (WEXITSTATUS(status) == CONTEXT_LOST_STATUS)
        error_format(err, ERROR_WORKER_FAILED, "the %s lost its OpenGL context", process->kind->noun);
    else
        error_format(err, ERROR_WORKER_FAILED, "the %s exited with status %d", process->kind->noun,
                     WEXITSTATUS(status));
    if (!process->killed && process->deadline != 0)
        log_line("%s", err->message);
}

static enum outcome spawn_worker(struct process *process, int channel, pid_t *pid, struct error *err)
{
    int status = spawn(process->kind, channel, pid);
    if (status != 0)
        error_format(err, error_kind_of(status), "cannot start %s: %s", process->kind->program,
                     g_strerror(status));
    return status == 0 ? ANSWERED : REFUSED;
}

static enum outcome fork_worker(struct process *process, int channel, pid_t *pid, struct error *err)
{
    if (!process->fork_server)
        process->fork_server = g_new0(struct process, 1);
    struct process *server = process->fork_server;
    server->kind = process->kind->fork_server;
    if (!process_start(server, err))
        return REFUSED;
    struct message message = {.type = MESSAGE_FORK};
    int fd;
    allow_seconds(server, REPORT_SECONDS);
    if (!packet_send(server->channel, &message, sizeof message, channel) || !receive(server, &message, &fd)) {
        process_reap(server, err);
        return DIED_BEFORE_JOB;
    }
    if (message.type != MESSAGE_FORKED) {
        take_failure(&message, err);
        return REFUSED;
    }
    *pid = message.pid;
    return ANSWERED;
}

static enum outcome launch(struct process *process, struct error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        error_errno(err, "make a worker's channel");
        return REFUSED;
    }
    pid_t pid;
    enum outcome outcome =
        (process->kind->fork_server ? fork_worker : spawn_worker)(process, ends[1], &pid, err);
    close(ends[1]);
    if (outcome != ANSWERED) {
        close(ends[0]);
        return outcome;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    process->channel = ends[0];
    process->held = g_hash_table_new(NULL, NULL);
    process->pid = pid;

    struct message first;
    int fd;
    allow_seconds(process, START_SECONDS);
    if (!receive(process, &first, &fd)) {
        bool overdue = is_overdue(process);
        process_reap(process, err);
        return overdue ? TIMED_OUT : DIED_BEFORE_JOB;
    }
    if (first.type != MESSAGE_READY) {
        take_failure(&first, err);
        reap(process);
        return REFUSED;
    }
    char *none = NULL, *greeting = g_strdup(first.text);
    if (!atomic_compare_exchange_strong(&process->kind->greeting, &none, greeting))
        g_free(greeting);
    return ANSWERED;
}

bool process_start(struct process *process, struct error *err)
{
    struct error failure;
    if (process->killed)
        return error_set(err, ERROR_BUSY, "the daemon is stopping");
    for (int tries = 0; !process->pid; tries++) {
        enum outcome outcome = launch(process, &failure);
        if (outcome != ANSWERED && (outcome != DIED_BEFORE_JOB || tries == MAX_TRIES)) {
            *err = failure;
            return false;
        }
    }
    return true;
}

static void take_report(struct process *process, const struct message *report)
{
    process->cached_bytes = MIN(report->cached_bytes, (uint64_t)process->kind->memory * MIB);
}

bool process_read_report(struct process *process)
{
    struct message message;
    int fd;
    allow_seconds(process, REPORT_SECONDS);
    if (!receive(process, &message, &fd))
        return false;
    if (message.type == MESSAGE_CACHED)
        take_report(process, &message);
    else if (message.type == MESSAGE_DONE && fd >= 0)
        close(fd);
    return message.type == MESSAGE_CACHED;
}

void process_drop_caches(struct process *process)
{
    if (process->cached_bytes == 0)
        return;
    allow_seconds(process, REPORT_SECONDS);
    bool obeys = process_send(process, &(struct message){.type = MESSAGE_DROP_CACHES}, NULL);
    for (int reports = 0; obeys && process->cached_bytes > 0; reports++)
        obeys = reports < MAX_UNREAD_REPORTS && process_read_report(process);
    if (!obeys)
        process_stop(process);
}

static void add_text(GPtrArray *texts, const char *text, unsigned limit)
{
    if (texts->len < limit)
        g_ptr_array_add(texts, g_strdup(text));
}

static enum outcome await_answer(struct process *process, struct answer *answer, struct error *err)
{
    struct message *message = &answer->done;
    bool started = false;
    /* Each sample has the whole timeout, but together they have only one for every few. */
    gint64 timeout = (gint64)(process->kind->timeout * G_USEC_PER_SEC);
    gint64 latest = process->deadline + timeout * ((MAX(process->samples, 1) - 1) / SAMPLES_PER_TIMEOUT);
    for (int fd; receive(process, message, &fd);) {
        switch (message->type) {
        case MESSAGE_STARTED:
            started = true;
            break;
        case MESSAGE_PROGRESS:
            if (!process->is_stopping)
                process->deadline = MIN(g_get_monotonic_time() + timeout, latest);
            break;
        case MESSAGE_WARNING:
            add_text(answer->warnings, message->text, MAX_WARNINGS + 1);
            break;
        case MESSAGE_MISSING:
            add_text(answer->missing, message->text, MAX_MODEL_FILES);
            break;
        case MESSAGE_MODEL:
            add_text(answer->models, message->text, MAX_MODEL_FILES);
            break;
        case MESSAGE_CACHED:
            take_report(process, message);
            break;
        case MESSAGE_DONE:
            return (answer->blob = blob_adopt(fd, err)) ? ANSWERED : REFUSED;
        default:
            take_failure(message, err);
            return REFUSED;
        }
    }
    return is_overdue(process) ? TIMED_OUT : started ? CRASHED : DIED_BEFORE_JOB;
}

bool process_run(struct process *process, bool (*send_job)(struct process *process, const void *job),
                 const void *job, struct answer *answer, struct error *err)
{
    const struct process_kind *kind = process->kind;
    for (int tries = 0, crashes = 0; tries < MAX_TRIES && crashes < MAX_CRASHES; tries++) {
        answer_clear(answer);
        answer->warnings = g_ptr_array_new_with_free_func(g_free);
        answer->missing = g_ptr_array_new_with_free_func(g_free);
        answer->models = g_ptr_array_new_with_free_func(g_free);
        if (!process_start(process, err))
            return false;
        allow_seconds(process, kind->timeout);
        process->is_stopping = false;
        send_job(process, job); /* if that fails, the answer says why */
        enum outcome outcome = await_answer(process, answer, err);
        if (outcome == TIMED_OUT) {
            reap(process);
            process->deaths++;
            stop_fork_server(process); /* as after a crash, since a hang tells as much */
            return error_set(err, ERROR_TIMEOUT, "the %s ran past its limit of %g seconds%s (%s)", kind->noun,
                             kind->timeout,
                             process->samples > 1 ? " for every " G_STRINGIFY(SAMPLES_PER_TIMEOUT) " samples"
                                                  : "",
                             kind->timeout_flag);
        }
        if (outcome == ANSWERED || outcome == REFUSED) {
            if (kind->single_use)
                reap(process);
            return outcome == ANSWERED;
        }
        process_reap(process, err);
        crashes += outcome == CRASHED;
    }
    return false;
}

void answer_clear(struct answer *answer)
{
    g_clear_pointer(&answer->blob, blob_unref);
    g_clear_pointer(&answer->warnings, g_ptr_array_unref);
    g_clear_pointer(&answer->missing, g_ptr_array_unref);
    g_clear_pointer(&answer->models, g_ptr_array_unref);
}
