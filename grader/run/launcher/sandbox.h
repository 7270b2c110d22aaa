/* What the parts of the sandbox share. HAS_SANDBOX is defined where it can be built. */
#include "launcher.h"

#include <errno.h>

#if defined(__linux__) && __has_include(<linux/seccomp.h>)
#include <sys/syscall.h>
#endif

#if defined(SYS_userfaultfd) && (defined(__x86_64__) || defined(__aarch64__))
#define HAS_SANDBOX

#include <fcntl.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Spelt out because distributions' headers are older than their kernels. */
#ifndef SECCOMP_RET_USER_NOTIF
#define SECCOMP_RET_USER_NOTIF 0x7fc00000U
#define SECCOMP_FILTER_FLAG_NEW_LISTENER 8
struct seccomp_notif { uint64_t id; uint32_t pid, flags; struct seccomp_data data; };
struct seccomp_notif_resp { uint64_t id; int64_t val; int32_t error; uint32_t flags; };
#define SECCOMP_IOCTL_NOTIF_RECV _IOWR('!', 0, struct seccomp_notif)
#define SECCOMP_IOCTL_NOTIF_SEND _IOWR('!', 1, struct seccomp_notif_resp)
#endif
struct added_fd { uint64_t id; uint32_t flags, source, wanted, fd_flags; };
#define IS_STILL_WAITING _IOW('!', 2, uint64_t)
#define ADD_FD _IOW('!', 3, struct added_fd)
#define SET_LISTENER_FLAGS _IOW('!', 4, uint64_t)
enum { LET_IT_CONTINUE = 1, WAKE_ON_SAME_CORE = 1, UNINTERRUPTED_ONCE_RECEIVED = 32 };

/* A call of the command's that waits for the launcher. */
struct request {
    const struct options *options;
    int listener;
    struct seccomp_notif call;
};

/* An answer is the call's result, a negative errno, or this. */
enum { KERNEL_DECIDES = -5000 };

/* requests.c */
int open_memory(const struct request *r, int mode);

/* file_calls.c */
long answer_file_call(const struct request *r);
long copy_in(const struct request *r, uint64_t address, void *copy, size_t size);
int find_path(const struct request *r, int folder, const char *path, int flags);
const char *path_to(int file);
const char *name_in_workspace(const struct request *r, int file);
long hand_over(const struct request *r, int file, int flags);

/* channels.c */
long answer_socket_call(const struct request *r);
long open_terminal(const struct request *r, const char *path, int flags);

#endif
