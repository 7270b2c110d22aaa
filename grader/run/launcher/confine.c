/* The sandbox. Landlock decides which files a command sees; seccomp closes what Landlock leaves
 * open (sockets, file metadata, other processes); root also loses its capabilities.
 *
 * New processes and signals are passed to the launcher for a decision, because RLIMIT_NPROC
 * ignores root and Landlock scopes signals only from Linux 6.12. Those decisions read registers
 * alone, never the command's memory, so they cannot be raced.
 */
#include "launcher.h"

#include <errno.h>

#if defined(__linux__) && __has_include(<linux/seccomp.h>)
#include <sys/syscall.h>
#endif

#if defined(SYS_userfaultfd) && (defined(__x86_64__) || defined(__aarch64__))

#include <dirent.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __x86_64__
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#else
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#endif

/* Spelt out because distributions' headers are older than their kernels. */
enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF, FIRST_UNVETTED_CALL = 424, FACCESSAT2 = 439 };
#ifndef SECCOMP_RET_USER_NOTIF
#define SECCOMP_RET_USER_NOTIF 0x7fc00000U
#define SECCOMP_FILTER_FLAG_NEW_LISTENER 8
struct seccomp_notif { uint64_t id; uint32_t pid, flags; struct seccomp_data data; };
struct seccomp_notif_resp { uint64_t id; int64_t val; int32_t error; uint32_t flags; };
#define SECCOMP_IOCTL_NOTIF_RECV _IOWR('!', 0, struct seccomp_notif)
#define SECCOMP_IOCTL_NOTIF_SEND _IOWR('!', 1, struct seccomp_notif_resp)
#endif
#ifndef SECCOMP_USER_NOTIF_FLAG_CONTINUE
#define SECCOMP_USER_NOTIF_FLAG_CONTINUE 1
#endif
enum {
    EXECUTE = 1 << 0, WRITE_FILE = 1 << 1, READ_FILE = 1 << 2, READ_DIR = 1 << 3,
    REMOVE = 3 << 4, MAKE_DIR = 1 << 7, MAKE_FILE = 1 << 8, REFER = 1 << 13, TRUNCATE = 1 << 14,
    FIRST_ABI_RIGHTS = (1 << 13) - 1
};

static void allow(int ruleset, const char *path, uint64_t rights)
{
    struct __attribute__((packed)) { uint64_t rights; int32_t fd; } rule;
    struct stat kind;
    if ((rule.fd = open(path, O_PATH | O_CLOEXEC)) < 0)
        return;
    fstat(rule.fd, &kind);
    rule.rights = rights;
    if (!S_ISDIR(kind.st_mode))
        rule.rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
    if (syscall(ADD_RULE, ruleset, 1, &rule, 0) && errno != EBADFD) /* A pipe needs no rule. */
        fail(path);
    close(rule.fd);
}

static void restrict_files(const struct options *o)
{
    long abi = syscall(CREATE_RULESET, NULL, 0, 1);
    if (abi < 1)
        fail("Landlock is not available");
    uint64_t handled = FIRST_ABI_RIGHTS | (abi >= 2 ? REFER : 0) | (abi >= 3 ? TRUNCATE : 0);
    uint64_t reading = EXECUTE | READ_FILE | READ_DIR;
    uint64_t writing = reading | WRITE_FILE | REMOVE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE;
    int ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    if (ruleset < 0)
        fail("Landlock");
    for (char **path = o->readable; *path; path++)
        allow(ruleset, *path, reading);
    for (char **path = o->listable; *path; path++)
        allow(ruleset, *path, READ_DIR);
    for (char **path = o->writable; *path; path++)
        allow(ruleset, *path, writing & handled);
    allow(ruleset, "/proc/self", READ_FILE | READ_DIR);
    /* What /dev/stdin and its kin lead to, which the command holds open anyway. */
    allow(ruleset, "/proc/self/fd/0", READ_FILE);
    allow(ruleset, "/proc/self/fd/1", (WRITE_FILE | TRUNCATE) & handled);
    allow(ruleset, "/proc/self/fd/2", (WRITE_FILE | TRUNCATE) & handled);
    if (syscall(RESTRICT_SELF, ruleset, 0))
        fail("Landlock");
    close(ruleset);
}

static const int refused[] = {
    SYS_socket, SYS_connect, SYS_bind, SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns,
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp, SYS_perf_event_open,
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setscheduler,
    SYS_sched_setparam, SYS_sched_setattr, SYS_migrate_pages, SYS_move_pages,
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_truncate,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr, SYS_inotify_add_watch, SYS_fanotify_init, SYS_syslog,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
    SYS_memfd_create, SYS_keyctl, SYS_add_key, SYS_request_key, SYS_bpf, SYS_userfaultfd,
#ifdef __x86_64__
    SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
};
static const int referred[] = {
    SYS_clone, SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
#ifdef __x86_64__
    SYS_fork, SYS_vfork,
#endif
};

static struct sock_filter filter[512];
static unsigned short length;

#define EMIT(code, k, yes, no) (filter[length++] = (struct sock_filter)BPF_JUMP(code, k, yes, no))
#define LOAD(field) EMIT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field), 0, 0)
#define RETURN(action) EMIT(BPF_RET | BPF_K, action, 0, 0)
#define REFUSE(error) (SECCOMP_RET_ERRNO | (error))

static void on_call(int call, unsigned action)
{
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1);
    RETURN(action);
}

/* Refuses the call when (argument & mask) == value is `when`. */
static void on_argument(int call, int argument, unsigned mask, unsigned value, int when, int error)
{
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 5);
    EMIT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * argument, 0, 0);
    EMIT(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, value, !when, when);
    RETURN(REFUSE(error));
    LOAD(nr);
}

static int restrict_calls(void)
{
    LOAD(arch);
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ARCH, 1, 0);
    RETURN(REFUSE(ENOSYS));
    LOAD(nr);
    on_call(FACCESSAT2, SECCOMP_RET_ALLOW);
    /* Newer calls (clone3, io_uring, pidfd, openat2 ...) look absent; libc then uses older ones. */
    EMIT(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNVETTED_CALL, 0, 1);
    RETURN(REFUSE(ENOSYS));
    on_argument(SYS_clone, 0, CLONE_NEWUSER | CLONE_PARENT, 0, 0, EPERM);
    /* A JVM opens no file without a pair. One of streams can reach nothing but itself. */
    on_argument(SYS_socketpair, 1, 0xf, SOCK_STREAM, 0, EPERM);
    on_argument(SYS_prlimit64, 0, ~0U, 0, 0, EPERM);
    on_argument(SYS_fcntl, 1, ~0U, F_SETOWN, 1, EPERM);
    on_argument(SYS_fcntl, 1, ~0U, F_SETOWN_EX, 1, EPERM);
    on_argument(SYS_fcntl, 1, ~0U, F_SETLEASE, 1, EPERM);
    on_argument(SYS_ioctl, 1, 0xff00, 'T' << 8, 0, ENOTTY);
    on_argument(SYS_ioctl, 1, ~0U, TIOCSTI, 1, EPERM);
    on_argument(SYS_ioctl, 1, ~0U, TIOCSETD, 1, EPERM);
    /* These two would get round the file size limit, and round Landlock before Linux 6.2. */
    on_argument(SYS_fallocate, 1, ~0U, 0, 0, EOPNOTSUPP);
    on_argument(SYS_openat, 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, 1, EACCES);
#ifdef __x86_64__
    on_argument(SYS_open, 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, 1, EACCES);
#endif
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        on_call(refused[i], REFUSE(EPERM));
    for (size_t i = 0; i < sizeof referred / sizeof *referred; i++)
        on_call(referred[i], SECCOMP_RET_USER_NOTIF);
    RETURN(SECCOMP_RET_ALLOW);

    struct sock_fprog program = {length, filter};
    int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                           SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    if (listener < 0)
        fail("seccomp");
    return listener;
}

/* Sends `fd` over the socket, or receives one when `fd` is negative. */
static int pass_descriptor(int socket, int fd)
{
    union { struct cmsghdr header; char space[CMSG_SPACE(sizeof(int))]; } control = {0};
    char byte = 0;
    struct iovec data = {&byte, 1};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1,
                             .msg_control = &control, .msg_controllen = sizeof control};
    if (fd < 0) {
        if (recvmsg(socket, &message, 0) == 1)
            memcpy(&fd, CMSG_DATA(&control.header), sizeof fd);
        return fd;
    }
    control.header.cmsg_len = CMSG_LEN(sizeof fd);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
    return sendmsg(socket, &message, 0);
}

void confine(const struct options *o, int to_parent)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {{0}};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        fail("no_new_privs");
    restrict_files(o);
    if (syscall(SYS_capset, &header, none))
        fail("capset");
    int listener = restrict_calls();
    if (pass_descriptor(to_parent, listener) < 0)
        fail("sendmsg");
    close(listener);
}

int receive_listener(int from_child) { return pass_descriptor(from_child, -1); }

static int count_tasks(pid_t group)
{
    int count = 0;
    DIR *proc = opendir("/proc");
    for (struct dirent *entry; proc && (entry = readdir(proc));) {
        char path[40];
        struct stat tasks;
        pid_t pid = atoi(entry->d_name);
        if (pid <= 0 || getpgid(pid) != group)
            continue;
        snprintf(path, sizeof path, "/proc/%d/task", pid);
        count += stat(path, &tasks) == 0 && tasks.st_nlink > 2 ? tasks.st_nlink - 2 : 1;
    }
    if (proc)
        closedir(proc);
    return count;
}

static int is_signal(int call)
{
    return call == SYS_kill || call == SYS_tkill || call == SYS_tgkill ||
           call == SYS_rt_sigqueueinfo || call == SYS_rt_tgsigqueueinfo;
}

enum answer answer_request(int listener, pid_t group, int processes)
{
    static int at_most = 1; /* An upper bound on the tasks alive, so that /proc is seldom read. */
    struct seccomp_notif request = {0};
    struct seccomp_notif_resp reply = {.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    struct pollfd pending = {listener, POLLIN, 0};
    if (poll(&pending, 1, 0) < 1 || !(pending.revents & POLLIN))
        return pending.revents & POLLHUP ? NO_ONE_LEFT : ANSWERED;
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request))
        return ANSWERED;
    reply.id = request.id;
    if (is_signal(request.data.nr)) {
        pid_t target = request.data.args[0];
        if (target != 0 && target != -group && (target < 0 || getpgid(target) != group)) {
            reply.flags = 0;
            reply.error = -EPERM;
        }
    } else if (++at_most > processes && (at_most = count_tasks(group) + 1) > processes) {
        return TOO_MANY;
    }
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply);
    return ANSWERED;
}

#else

void confine(const struct options *o, int to_parent)
{
    (void)o, (void)to_parent;
    errno = ENOSYS;
    fail("the sandbox needs Linux on x86-64 or ARM64, and kernel headers from 4.3 on");
}

int receive_listener(int from_child) { return (void)from_child, -1; }

enum answer answer_request(int listener, pid_t group, int processes)
{
    return (void)listener, (void)group, (void)processes, ANSWERED;
}

#endif
