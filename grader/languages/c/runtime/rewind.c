/* Plays game after game in one process, by putting its memory back as it was.
 *
 * Starting a process is most of what a short game costs. A game that makes no system call can
 * change nothing but memory, so seccomp ends the process at the first call that is not our own.
 * The server then plays that game again, and all later ones, each in a fork.
 *
 * A sanitizer's own memory is left as it is: earlier games' blocks stay allocated, and bulk.c
 * ends the process once they add up.
 */
#include "runtime.h"

#ifndef GRADER_NO_WRAP

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

enum { MAX_REGIONS = 16, MAX_BYTES = 1 << 20, ANY = -1 };

typedef char block __attribute__((vector_size(16), may_alias));

/* Lives in a mapping of its own, which is therefore never rewound. */
static struct saved {
    ucontext_t start;
    struct { block *at, *end; } regions[MAX_REGIONS];
    size_t count, bytes;
    int unsafe;
    block copy[MAX_BYTES / sizeof(block)];
} *saved;

extern void __asan_handle_no_return(void) __attribute__((weak));
extern void (*__fini_array_start[])(void), (*__fini_array_end[])(void);

static void keep(char *at, char *end)
{
    at -= (uintptr_t)at % sizeof(block);
    end += -(uintptr_t)end % sizeof(block);
    if (saved->count == MAX_REGIONS || (saved->bytes += end - at) > MAX_BYTES) {
        saved->unsafe = 1;
        return;
    }
    saved->regions[saved->count].at = (block *)at;
    saved->regions[saved->count++].end = (block *)end;
}

/* A sanitizer would stop memcpy() at its guard bytes, and volatile keeps the loop a loop. */
static void copy_blocks(volatile block *to, const block *from, size_t count)
{
    if (!IS_SANITIZED)
        memcpy((block *)to, from, count * sizeof *to);
    while (IS_SANITIZED && count--)
        *to++ = *from++;
}

static void copy_regions(struct saved *kept, int back)
{
    block *copy = kept->copy;
    for (size_t i = 0; i < kept->count; i++) {
        block *at = kept->regions[i].at;
        size_t count = kept->regions[i].end - at;
        copy_blocks(back ? at : copy, back ? copy : at, count);
        copy += count;
    }
}

static int allow_only_our_calls(void)
{
    const struct { int call, first_argument, is_needed; } ours[] = {
        {SYS_recvfrom, GRADER_FD, 1}, {SYS_sendto, GRADER_FD, 1}, {SYS_setitimer, ITIMER_PROF, 1},
        {SYS_rt_sigprocmask, ANY, 1}, {SYS_madvise, ANY, 1},      {SYS_getrusage, ANY, 1},
        {SYS_clock_gettime, ANY, 1},  {SYS_exit_group, ANY, 1},    {SYS_rt_sigreturn, ANY, 1},
        {SYS_mmap, ANY, IS_SANITIZED}, {SYS_munmap, ANY, IS_SANITIZED}, {SYS_sigaltstack, ANY, IS_SANITIZED},
    };
    struct sock_filter filter[5 * sizeof ours / sizeof *ours + 1];
    struct sock_fprog program = {0, filter};
#define EMIT(code, k, skip) (filter[program.len++] = (struct sock_filter)BPF_JUMP(code, k, 0, skip))
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++) {
        int is_narrow = ours[i].first_argument != ANY;
        if (!ours[i].is_needed)
            continue;
        EMIT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr), 0);
        EMIT(BPF_JMP | BPF_JEQ | BPF_K, ours[i].call, is_narrow ? 3 : 1);
        if (is_narrow) {
            EMIT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args), 0);
            EMIT(BPF_JMP | BPF_JEQ | BPF_K, ours[i].first_argument, 1);
        }
        EMIT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0);
    }
    EMIT(BPF_RET | BPF_K, SECCOMP_RET_TRAP, 0);
    sigaction(SIGSYS, &(struct sigaction){.sa_handler = _exit}, NULL);
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0) == 0;
}

static void exited(int status, void *unused) { (void)unused, grader_end_game(status); }

void grader_repeat(void (*round)(void))
{
    saved = mmap(NULL, sizeof *saved, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (saved == MAP_FAILED || on_exit(exited, NULL))
        return;
    /* A game ends before destructors run. The C library brings one, and a sanitizer another. */
    saved->unsafe = __fini_array_end - __fini_array_start > 1 + IS_SANITIZED;
    if (!grader_each_region(keep) || saved->unsafe || !allow_only_our_calls())
        return;
    copy_regions(saved, 0);
    getcontext(&saved->start);
    copy_regions(saved, 1);
    round();
}

void grader_rewind(void)
{
    if (!saved)
        return;
    if (__asan_handle_no_return)
        __asan_handle_no_return(); /* Takes the guard bytes off the frames that are left behind. */
    setcontext(&saved->start);
}

#else

void grader_repeat(void (*round)(void)) { (void)round; }
void grader_rewind(void) {}

#endif
