/* Starts one untrusted command and stays with it until nothing of it is left.
 *
 *   grader --socket, fd 3--> launcher (session leader, hardly confined)
 *                              `-- command (own process group, confined)
 *
 * The launcher writes "pid N" when the command exists, and "end STATUS PEAK_KB CPU_MS CROWDED"
 * when its whole group is gone; or "error TEXT". Anything arriving on the socket ends the group.
 * That includes end of file, so a grader killed with SIGKILL leaves nothing running.
 *
 * With -x, the command runs in a workspace. It may then leave its group, so all descendants are ended.
 * With -T too, its /tmp is the workspace's first folder.
 *
 * usage: launcher [-s] [-t] [-T] [-d DIR] [-r PATH]... [-l PATH]... [-w PATH]... [-c SECONDS]
 *                 [-f BYTES] [-m BYTES] [-p COUNT] [-u UID] [-a NAME] [-x FOLDER]... -- COMMAND...
 */
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

enum { CHANNEL = 3, FIRST_UNUSED_FD = 5, STACK_BYTES = 64 << 20 };

void fail(const char *what)
{
    dprintf(CHANNEL, "error %s: %s\n", what, strerror(errno));
    _exit(127);
}

static struct options parse(int argc, char **argv)
{
    struct options o = {0};
    o.readable = calloc(argc, sizeof(char *));
    o.listable = calloc(argc, sizeof(char *));
    o.writable = calloc(argc, sizeof(char *));
    o.workspace = calloc(argc, sizeof(char *));
    for (int flag, r = 0, l = 0, w = 0, x = 0; (flag = getopt(argc, argv, "stTa:d:r:l:w:x:c:f:m:p:u:")) != -1;) {
        switch (flag) {
        case 's': o.sandbox = 1; break;
        case 't': o.terminal = 1; break;
        case 'T': o.own_tmp = 1; break;
        case 'a': o.name = optarg; break;
        case 'd': o.folder = optarg; break;
        case 'r': o.readable[r++] = optarg; break;
        case 'l': o.listable[l++] = optarg; break;
        case 'w': o.writable[w++] = optarg; break;
        case 'x': o.workspace[x++] = optarg; break;
        case 'c': o.cpu_seconds = atoll(optarg); break;
        case 'f': o.file_bytes = atoll(optarg); break;
        case 'm': o.data_bytes = atoll(optarg); break;
        case 'p': o.processes = atoi(optarg); break;
        case 'u': o.user = atoi(optarg); break;
        default: fail("bad launcher option");
        }
    }
    o.command = argv + optind;
    return o;
}

static void limit(int resource, rlim_t value)
{
    struct rlimit bounds;
    getrlimit(resource, &bounds);
    if (value < bounds.rlim_max)
        bounds.rlim_max = value;
    bounds.rlim_cur = bounds.rlim_max;
    setrlimit(resource, &bounds);
}

static void close_inherited(void)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, FIRST_UNUSED_FD, ~0U, 0) == 0)
        return;
#endif
    for (int fd = FIRST_UNUSED_FD; fd < 1024; fd++)
        close(fd);
}

static void become_command(const struct options *o, int to_parent)
{
    sigset_t none;
    setpgid(0, 0);
    if (o->terminal) {
        signal(SIGTTOU, SIG_IGN);
        tcsetpgrp(STDOUT_FILENO, getpid());
    }
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (o->folder && chdir(o->folder))
        fail(o->folder);
    if (o->user && (chown(".", o->user, o->user) || setgroups(0, NULL) || setgid(o->user) ||
                    setuid(o->user)))
        fail("changing user");
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_STACK, STACK_BYTES);
    limit(RLIMIT_NOFILE, *o->workspace ? 1024 : 256);
    if (o->cpu_seconds) limit(RLIMIT_CPU, o->cpu_seconds);
    if (o->file_bytes) limit(RLIMIT_FSIZE, o->file_bytes);
    if (o->data_bytes) limit(RLIMIT_DATA, o->data_bytes);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Fixed addresses make stray reads repeatable. Docker refuses this, which is harmless. */
    personality(ADDR_NO_RANDOMIZE);
#endif
    if (o->sandbox)
        confine(o, to_parent);
    char *path = o->command[0];
    if (o->name)
        o->command[0] = o->name;
    execv(path, o->command);
    fail(path);
}

static void wake(int number) { (void)number; }

/* The command is left unreaped, so its group id cannot be reused before the group is killed. */
static int has_ended(pid_t command)
{
    siginfo_t info = {0};
    return waitid(P_PID, command, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

/* Reaps the children that have ended, but for the command. Returns whether any child is left. */
static int reap_orphans(pid_t command)
{
    for (;;) {
        siginfo_t info = {0};
        if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT))
            return 0;
        if (!info.si_pid || info.si_pid == command)
            return 1;
        waitpid(info.si_pid, NULL, 0);
    }
}

/* Returns 1 if the command had to be stopped for starting too many processes. */
static int supervise(const struct options *o, pid_t command, int requests)
{
    sigset_t none;
    sigemptyset(&none);
    while (!has_ended(command)) {
        fd_set ready;
        if (*o->workspace)
            reap_orphans(command);
        FD_ZERO(&ready);
        FD_SET(CHANNEL, &ready);
        if (requests >= 0)
            FD_SET(requests, &ready);
        if (pselect((requests > CHANNEL ? requests : CHANNEL) + 1, &ready, 0, 0, 0, &none) < 0)
            continue;
        if (FD_ISSET(CHANNEL, &ready))
            break;
        enum answer answer = answer_request(o, requests, command);
        if (answer == TOO_MANY)
            return 1;
        /* The listener of a dying command stays readable, and watching it would be a busy loop. */
        if (answer == NO_ONE_LEFT)
            requests = -1;
    }
    return 0;
}

/* Ends all that is left of the command, and returns the status of its first process. */
static int end_all(const struct options *o, pid_t command, struct rusage *usage)
{
    int status, is_reaped = 0;
    kill(-command, SIGKILL);
    kill(command, SIGKILL);
    /* No one process is waited for, since another that traces it could hold it back. */
    while (*o->workspace) {
        if (!is_reaped)
            is_reaped = wait4(command, &status, WNOHANG, usage) > 0;
        if (is_reaped && !reap_orphans(0))
            return status;
        if (!kill_descendants())
            break;
        usleep(1000);
    }
    if (!is_reaped)
        wait4(command, &status, 0, usage);
    while (waitpid(-command, NULL, 0) > 0)
        kill(-command, SIGKILL);
    return status;
}

int main(int argc, char **argv)
{
    struct options o = parse(argc, argv);
    struct sigaction on_child = {.sa_handler = wake};
    struct rusage usage;
    sigset_t blocked;
    int link[2], has_extra_fd = fcntl(CHANNEL + 1, F_GETFD) >= 0;

    /* Here, because not every Python's posix_spawn can do it. */
    if (setsid() < 0)
        fail("setsid");
    close_inherited();
    fcntl(CHANNEL, F_SETFD, FD_CLOEXEC);
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (*o.workspace)
        umask(022);
    sigaction(SIGCHLD, &on_child, NULL);
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    if (o.terminal)
        ioctl(STDOUT_FILENO, TIOCSCTTY, 0);
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, link))
        fail("socketpair");
    fcntl(link[0], F_SETFD, FD_CLOEXEC);
    fcntl(link[1], F_SETFD, FD_CLOEXEC);

    if (o.sandbox && o.own_tmp)
        mount_own_tmp(&o);
    if (o.sandbox && *o.workspace)
        confine_launcher(&o);
    pid_t command = fork();
    if (command < 0)
        fail("fork");
    if (command == 0)
        become_command(&o, link[1]);
    setpgid(command, command);
    close(link[1]);
    if (has_extra_fd)
        close(CHANNEL + 1);
    int requests = o.sandbox ? receive_listener(&o, link[0]) : -1;
    dprintf(CHANNEL, "pid %d\n", (int)command);

    signal(SIGTTOU, SIG_IGN);
    int crowded = supervise(&o, command, requests);
    int status = end_all(&o, command, &usage);
#ifdef __APPLE__
    usage.ru_maxrss /= 1024;
#endif
    long cpu_ms = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000L +
                  (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
    dprintf(CHANNEL, "end %d %ld %ld %d\n", status, (long)usage.ru_maxrss, cpu_ms, crowded);
    /* A Mac takes a terminal away, with any output that is unread, when its session's leader ends. */
    for (char byte; o.terminal && read(CHANNEL, &byte, 1) > 0;)
        continue;
    if (o.terminal)
        tcflush(STDOUT_FILENO, TCOFLUSH); /* Or it would wait there for that output to be read. */
    return 0;
}
