/* A signal mask would not do, since any thread may take the signal and end them all. */
#include "interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int holders, pending;

/* By the signal itself, so that a shell sees why. */
static void end_if_free(void)
{
    int number = pending;
    if (!number || holders > 0)
        return;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL); /* its handler blocks it */
    raise(number);
    _exit(128 + number); /* a container's first process cannot be ended by its own signal */
}

static void note(int number)
{
    pending = number;
    end_if_free();
}

void interrupt_catch(void)
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        if (signal(SIGNALS[i], note) == SIG_IGN)
            signal(SIGNALS[i], SIG_IGN);
    }
}

void interrupt_hold(void)
{
    holders++;
    if (!pending)
        return;
    interrupt_release();
    for (;;)
        pause();
}

void interrupt_release(void)
{
    holders--;
    end_if_free();
}
