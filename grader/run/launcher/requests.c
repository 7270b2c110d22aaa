/* Answers the calls that the sandbox passes to the launcher.
 *
 * New processes and signals are decided here, because RLIMIT_NPROC ignores root and Landlock scopes
 * signals only from Linux 6.12. Those decisions read registers alone, never the command's memory,
 * so they cannot be raced.
 */
#include "sandbox.h"

#ifdef HAS_SANDBOX

#include <poll.h>

/* Opens the caller's memory, or returns -1. Its id is its own only for as long as it waits. */
int open_memory(const struct request *r, int mode)
{
    char path[40];
    snprintf(path, sizeof path, "/proc/%d/mem", r->call.pid);
    int memory = open(path, mode);
    if (memory >= 0 && ioctl(r->listener, IS_STILL_WAITING, &r->call.id)) {
        close(memory);
        return -1;
    }
    return memory;
}

/* Adds SA_RESTART to a handler of SIGCHLD that is being installed.
 *
 * A call that waits for the launcher can be interrupted, even one that otherwise never is. So a
 * shell's fork would fail with EINTR whenever an earlier part of its pipeline ended just then.
 */
static long restart_after_children(const struct request *r)
{
    struct { uint64_t handler, flags; } action;
    uint64_t address = r->call.data.args[1];
    int memory = address ? open_memory(r, O_RDWR) : -1;
    if (memory < 0)
        return KERNEL_DECIDES;
    if (pread(memory, &action, sizeof action, address) == sizeof action &&
        action.handler > (uintptr_t)SIG_IGN && !(action.flags & SA_RESTART)) {
        action.flags |= SA_RESTART;
        pwrite(memory, &action, sizeof action, address);
    }
    close(memory);
    return KERNEL_DECIDES;
}

static long answer_signal(const struct request *r, pid_t command)
{
    pid_t target = r->call.data.args[0];
    if (target == 0 || target == -command || (target > 0 && getpgid(target) == command))
        return KERNEL_DECIDES;
    if (!*r->options->workspace || target == -1)
        return -EPERM;
    if (target > 0 ? is_descendant(target) : is_descendants_group(-target))
        return KERNEL_DECIDES;
    return kill(target, 0) && errno == ESRCH ? -ESRCH : -EPERM;
}

static int has_room_for_a_task(const struct options *o, pid_t command)
{
    static int at_most = 1; /* An upper bound on the tasks alive, so that /proc is seldom read. */
    if (++at_most > o->processes)
        at_most = count_tasks(*o->workspace ? 0 : command) + 1;
    return at_most <= o->processes;
}

enum answer answer_request(const struct options *o, int listener, pid_t command)
{
    struct request r = {.options = o, .listener = listener};
    struct pollfd pending = {listener, POLLIN, 0};
    long result = KERNEL_DECIDES;
    if (poll(&pending, 1, 0) < 1 || !(pending.revents & POLLIN))
        return pending.revents & POLLHUP ? NO_ONE_LEFT : ANSWERED;
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &r.call))
        return ANSWERED;
    switch (r.call.data.nr) {
#ifdef __x86_64__
    case SYS_fork: case SYS_vfork:
#endif
    case SYS_clone:
        if (!has_room_for_a_task(o, command))
            return TOO_MANY;
        break;
    case SYS_kill: case SYS_tkill: case SYS_tgkill:
    case SYS_rt_sigqueueinfo: case SYS_rt_tgsigqueueinfo:
        result = answer_signal(&r, command);
        break;
    case SYS_rt_sigaction:
        result = restart_after_children(&r);
        break;
    case SYS_bind: case SYS_connect:
        result = answer_socket_call(&r);
        break;
    default:
        result = answer_file_call(&r);
    }
    struct seccomp_notif_resp reply = {.id = r.call.id};
    if (result == KERNEL_DECIDES)
        reply.flags = LET_IT_CONTINUE;
    else if (result < 0)
        reply.error = result;
    else
        reply.val = result;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
    return ANSWERED;
}

#else

enum answer answer_request(const struct options *o, int listener, pid_t command)
{
    return (void)o, (void)listener, (void)command, ANSWERED;
}

#endif
