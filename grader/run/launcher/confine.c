/* The sandbox. Landlock decides which files a command sees; seccomp closes what Landlock leaves
 * open (sockets, file metadata, other processes); root also loses its capabilities.
 *
 * Some calls are passed to the launcher for a decision (requests.c). A command in a workspace may
 * do more: make links, FIFOs, groups and sessions, trace its own processes, and have the launcher
 * change its own files (file_calls.c) and connect its processes (channels.c).
 */
#include "sandbox.h"

#ifdef HAS_SANDBOX

#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>

#ifdef __x86_64__
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#else
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#endif

/* Spelt out because distributions' headers are older than their kernels. */
enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF, FIRST_UNVETTED_CALL = 424, FACCESSAT2 = 439 };
enum { OLD_PTRACE_SETOPTIONS = 21 };
enum { UNNAMED_FILE = 020000000 }; /* The bit of O_TMPFILE that is not O_DIRECTORY. */
enum {
    EXECUTE = 1 << 0, WRITE_FILE = 1 << 1, READ_FILE = 1 << 2, READ_DIR = 1 << 3,
    REMOVE = 3 << 4, MAKE_DIR = 1 << 7, MAKE_FILE = 1 << 8, MAKE_SOCKET = 1 << 9,
    MAKE_FIFO = 1 << 10, MAKE_LINK = 1 << 12, REFER = 1 << 13, TRUNCATE = 1 << 14,
    FIRST_ABI_RIGHTS = (1 << 13) - 1
};
enum { SCOPE_SIGNALS = 1 << 1, FIRST_ABI_WITH_SCOPES = 6 };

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

/* Returns whether Landlock also keeps signals among the command's own processes. */
static int restrict_files(const struct options *o)
{
    long abi = syscall(CREATE_RULESET, NULL, 0, 1);
    if (abi < 1)
        fail("Landlock is not available");
    uint64_t handled = FIRST_ABI_RIGHTS | (abi >= 2 ? REFER : 0) | (abi >= 3 ? TRUNCATE : 0);
    uint64_t reading = EXECUTE | READ_FILE | READ_DIR;
    uint64_t writing = reading | WRITE_FILE | REMOVE | MAKE_DIR | MAKE_FILE | REFER | TRUNCATE;
    int scopes_signals = *o->workspace && abi >= FIRST_ABI_WITH_SCOPES;
    struct { uint64_t files, network, scopes; } kinds = {handled, 0, scopes_signals ? SCOPE_SIGNALS : 0};
    int ruleset = syscall(CREATE_RULESET, &kinds, sizeof kinds, 0);
    if (ruleset < 0)
        fail("Landlock");
    for (char **path = o->readable; *path; path++)
        allow(ruleset, *path, reading);
    for (char **path = o->listable; *path; path++)
        allow(ruleset, *path, READ_DIR);
    for (char **path = o->writable; *path; path++)
        allow(ruleset, *path, writing & handled);
    for (char **path = o->workspace; *path; path++)
        allow(ruleset, *path, (writing | MAKE_SOCKET | MAKE_FIFO | MAKE_LINK) & handled);
    if (*o->workspace)
        allow(ruleset, "/proc", READ_DIR);
    allow(ruleset, "/proc/self", READ_FILE | READ_DIR);
    /* What /dev/stdin and its kin lead to, which the command holds open anyway. */
    allow(ruleset, "/proc/self/fd/0", READ_FILE);
    allow(ruleset, "/proc/self/fd/1", (WRITE_FILE | TRUNCATE) & handled);
    allow(ruleset, "/proc/self/fd/2", (WRITE_FILE | TRUNCATE) & handled);
    if (syscall(RESTRICT_SELF, ruleset, 0))
        fail("Landlock");
    close(ruleset);
    return scopes_signals;
}

/* Lets the launcher bind sockets only in the workspace. This comes before the command exists, since
 * a process cannot look into one that is free of its own rules. */
void confine_launcher(const struct options *o)
{
    uint64_t handled = MAKE_SOCKET | (syscall(CREATE_RULESET, NULL, 0, 1) >= 2 ? REFER : 0);
    int ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    if (ruleset < 0)
        fail("Landlock");
    for (char **path = o->workspace; *path; path++)
        allow(ruleset, *path, handled);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || syscall(RESTRICT_SELF, ruleset, 0))
        fail("Landlock");
    close(ruleset);
}

static const int refused[] = {
    SYS_unshare, SYS_setns,
    SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp, SYS_perf_event_open,
    SYS_setpriority, SYS_ioprio_set, SYS_sched_setaffinity, SYS_sched_setscheduler,
    SYS_sched_setparam, SYS_sched_setattr, SYS_migrate_pages, SYS_move_pages,
    SYS_inotify_add_watch, SYS_fanotify_init, SYS_syslog,
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
    SYS_memfd_create, SYS_keyctl, SYS_add_key, SYS_request_key, SYS_bpf, SYS_userfaultfd,
#ifdef __x86_64__
    SYS_utime, SYS_utimes, SYS_futimesat,
#endif
};
static const int attribute_changes[] = {
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
};
static const int file_changes[] = {
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_truncate,
#ifdef __x86_64__
    SYS_chmod, SYS_chown, SYS_lchown,
#endif
};
static const int name_changes[] = {
    SYS_unlinkat, SYS_linkat,
#ifdef __x86_64__
    SYS_unlink, SYS_link,
#endif
};
static const int only_in_workspace[] = {SYS_setsid, SYS_setpgid, SYS_ptrace, SYS_socket};
static const int socket_addresses[] = {SYS_bind, SYS_connect};
static const int signals[] = {
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
};
static const int forks[] = {
    SYS_clone,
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
#define REFER_TO_LAUNCHER SECCOMP_RET_USER_NOTIF
#define ON_EACH(calls, action) \
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) on_call(calls[i], action)

static void on_call(int call, unsigned action)
{
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1);
    RETURN(action);
}

/* Takes the action when (argument & mask) == value is `when`. */
static void on_argument(int call, int argument, unsigned mask, unsigned value, int when, unsigned action)
{
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 5);
    EMIT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + 8 * argument, 0, 0);
    EMIT(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, value, !when, when);
    RETURN(action);
    LOAD(nr);
}

static void add_workspace_rules(void)
{
    /* In the launcher's group, a signal to its own group would reach the launcher. */
    on_argument(SYS_setpgid, 1, ~0U, getppid(), 1, REFUSE(EPERM));
    /* LeakSanitizer traces. Landlock keeps that to the command's processes, but for this way. */
    on_argument(SYS_ptrace, 0, ~0U, PTRACE_TRACEME, 1, REFUSE(EPERM));
    /* With options, two processes could hold each other at their exits for good. */
    on_argument(SYS_ptrace, 0, ~0U, PTRACE_SETOPTIONS, 1, REFUSE(EPERM));
    on_argument(SYS_ptrace, 0, ~0U, OLD_PTRACE_SETOPTIONS, 1, REFUSE(EPERM));
    on_argument(SYS_ptrace, 0, ~0U, PTRACE_SEIZE, 1, REFUSE(EPERM));
    on_argument(SYS_openat, 2, O_PATH | O_DIRECTORY, 0, 1, REFER_TO_LAUNCHER);
#ifdef __x86_64__
    on_argument(SYS_open, 1, O_PATH | O_DIRECTORY, 0, 1, REFER_TO_LAUNCHER);
#endif
    /* So that tmpfile() falls back to a file with a name. */
    on_argument(SYS_openat, 2, UNNAMED_FILE, 0, 0, REFUSE(EOPNOTSUPP));
    ON_EACH(file_changes, REFER_TO_LAUNCHER);
    ON_EACH(name_changes, REFER_TO_LAUNCHER);
    on_argument(SYS_socket, 0, ~0U, AF_UNIX, 0, REFUSE(EPERM));
    on_argument(SYS_socket, 1, 0xf, SOCK_STREAM, 0, REFUSE(EPERM));
    ON_EACH(socket_addresses, REFER_TO_LAUNCHER);
}

static int restrict_calls(const struct options *o, int are_signals_scoped)
{
    LOAD(arch);
    EMIT(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ARCH, 1, 0);
    RETURN(REFUSE(ENOSYS));
    LOAD(nr);
    on_call(FACCESSAT2, SECCOMP_RET_ALLOW);
    /* Newer calls (clone3, io_uring, pidfd, openat2 ...) look absent; libc then uses older ones. */
    EMIT(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNVETTED_CALL, 0, 1);
    RETURN(REFUSE(ENOSYS));
    on_argument(SYS_clone, 0, CLONE_NEWUSER | CLONE_PARENT, 0, 0, REFUSE(EPERM));
    /* A JVM opens no file without a pair. One of streams can reach nothing but itself. */
    on_argument(SYS_socketpair, 1, 0xf, SOCK_STREAM, 0, REFUSE(EPERM));
    on_argument(SYS_prlimit64, 0, ~0U, 0, 0, REFUSE(EPERM));
    on_argument(SYS_fcntl, 1, ~0U, F_SETOWN, 1, REFUSE(EPERM));
    on_argument(SYS_fcntl, 1, ~0U, F_SETOWN_EX, 1, REFUSE(EPERM));
    on_argument(SYS_fcntl, 1, ~0U, F_SETLEASE, 1, REFUSE(EPERM));
    on_argument(SYS_ioctl, 1, 0xff00, 'T' << 8, 0, REFUSE(ENOTTY));
    on_argument(SYS_ioctl, 1, ~0U, TIOCSTI, 1, REFUSE(EPERM));
    on_argument(SYS_ioctl, 1, ~0U, TIOCSETD, 1, REFUSE(EPERM));
    /* These two would get round the file size limit, and round Landlock before Linux 6.2. */
    on_argument(SYS_fallocate, 1, ~0U, 0, 0, REFUSE(EOPNOTSUPP));
    on_argument(SYS_openat, 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, 1, REFUSE(EACCES));
#ifdef __x86_64__
    on_argument(SYS_open, 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, 1, REFUSE(EACCES));
#endif
    on_argument(SYS_rt_sigaction, 0, ~0U, SIGCHLD, 1, REFER_TO_LAUNCHER);
    ON_EACH(refused, REFUSE(EPERM));
    /* As on a disk that has no such attributes, where `cp -p` makes do with the mode. */
    ON_EACH(attribute_changes, REFUSE(EOPNOTSUPP));
    ON_EACH(forks, REFER_TO_LAUNCHER);
    if (!are_signals_scoped)
        ON_EACH(signals, REFER_TO_LAUNCHER);
    if (*o->workspace) {
        add_workspace_rules();
    } else {
        ON_EACH(file_changes, REFUSE(EPERM));
        ON_EACH(socket_addresses, REFUSE(EPERM));
        ON_EACH(only_in_workspace, REFUSE(EPERM));
    }
    RETURN(SECCOMP_RET_ALLOW);

    struct sock_fprog program = {length, filter};
    int flags = SECCOMP_FILTER_FLAG_NEW_LISTENER;
    int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | UNINTERRUPTED_ONCE_RECEIVED, &program);
    if (listener < 0 && errno == EINVAL) /* Before Linux 5.19. */
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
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

static void drop_capabilities(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {{0}};
    if (syscall(SYS_capset, &header, none))
        fail("capset");
}

void confine(const struct options *o, int to_parent)
{
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        fail("no_new_privs");
    int are_signals_scoped = restrict_files(o);
    drop_capabilities();
    int listener = restrict_calls(o, are_signals_scoped);
    if (pass_descriptor(to_parent, listener) < 0)
        fail("sendmsg");
    close(listener);
}

int receive_listener(const struct options *o, int from_child)
{
    int listener = pass_descriptor(from_child, -1);
    if (*o->workspace) {
        drop_capabilities(); /* What it does for the command, it does with the command's rights. */
        ioctl(listener, SET_LISTENER_FLAGS, WAKE_ON_SAME_CORE); /* Quicker, from Linux 6.6 on. */
    }
    return listener;
}

#else

void confine_launcher(const struct options *o) { (void)o; }

void confine(const struct options *o, int to_parent)
{
    (void)o, (void)to_parent;
    errno = ENOSYS;
    fail("the sandbox needs Linux on x86-64 or ARM64, and kernel headers from 4.3 on");
}

int receive_listener(const struct options *o, int from_child) { return (void)o, (void)from_child, -1; }

#endif
