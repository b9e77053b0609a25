#include "base/priority.h"

#include <linux/sched/types.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NICENESS 10
/* From Linux 6.12, a thread with a shorter slice cuts in when it wakes. */
#define SLICE_NANOSECONDS 10000000

void yield_to_the_loop(void)
{
    struct sched_attr wanted = {sizeof wanted,
                                .sched_nice = getpriority(PRIO_PROCESS, (id_t)getpid()) + NICENESS,
                                .sched_runtime = SLICE_NANOSECONDS};
    syscall(SYS_sched_setattr, 0, &wanted, 0);
}
