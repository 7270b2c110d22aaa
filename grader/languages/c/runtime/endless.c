/* Stops a loop whose whole state repeats, without waiting out its time limit.
 *
 * Once a turn has run for a while, each tick of the CPU's timer takes a digest of all the process's
 * state: registers, stack, variables, heap, and its place in each file. If one comes back, and nothing
 * outside can act on the process, it will go round for ever. Otherwise the limit decides, as it does
 * where this file is left out; so marks never depend on it.
 */
#include "bulk.h"

#if !defined(GRADER_NO_WRAP) && (defined(__x86_64__) || defined(__aarch64__))

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __x86_64__
#define STACK_POINTER gregs[REG_RSP]
#else
#define STACK_POINTER sp
#endif

enum { TICK_MICROSECONDS = 4000, PATIENT_TICKS = 5, STANDSTILLS = 5, MAX_SAMPLES = 120 };
enum { MAX_BYTES = 1 << 20, RED_ZONE = 128, FILES = 32 };

/* In a mapping of its own, which is no part of the state. The handler's stack is here too, so that
 * it leaves nothing on the program's. */
static struct watch {
    uint64_t progress, digest, bytes, samples[MAX_SAMPLES];
    int ticks, count, standstills;
    char stack[1 << 16] __attribute__((aligned(64)));
} *watch;

extern char __libc_single_threaded __attribute__((weak));

static void digest(char *at, char *end)
{
    uint64_t sum = watch->digest, word;
    if ((watch->bytes += end - at) > MAX_BYTES)
        return;
    for (at -= (uintptr_t)at % sizeof word; at < end; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        sum = (sum ^ word) * 0x9e3779b97f4a7c15;
        sum ^= sum >> 29;
    }
    watch->digest = sum;
}

/* Changes with each move, and in bulk with each game and each byte printed. */
static uint64_t progress(void)
{
    const struct record *r = grader_record;
    struct stat typed;
    if (grader_in_bulk)
        return (r->games_begun << 42) + ((uint64_t)r->outcome.turns << 25) + r->outcome.output_bytes +
               r->outcome.call_bytes;
    return fstat(GRADER_FD, &typed) ? 0 : typed.st_size;
}

static int is_alone(void)
{
    struct itimerval alarm;
    siginfo_t child;
    return &__libc_single_threaded && __libc_single_threaded &&
           !getitimer(ITIMER_REAL, &alarm) && !timerisset(&alarm.it_value) &&
           waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) < 0;
}

static int has_come_round(ucontext_t *context)
{
    char *top = (char *)context->uc_mcontext.STACK_POINTER;
    int64_t places[FILES];
    if (top < grader_stack + RED_ZONE || top > grader_stack_top || !is_alone())
        return 0;
    for (int fd = 0; fd < FILES; fd++)
        places[fd] = syscall(SYS_lseek, fd, 0, SEEK_CUR);
    watch->digest = watch->bytes = 0;
    digest((char *)places, (char *)(places + FILES));
    digest((char *)context, watch->stack + sizeof watch->stack);
    digest(top - RED_ZONE, grader_stack_top);
    if (!grader_each_region(digest) || watch->bytes > MAX_BYTES)
        return watch->ticks += MAX_SAMPLES, 0;
    /* A machine that is held up may tick twice in one place, so standing still must be seen often. */
    if (watch->count && watch->samples[watch->count - 1] == watch->digest && ++watch->standstills < STANDSTILLS)
        return 0;
    watch->standstills = 0;
    for (int at = 0; at < watch->count; at++)
        if (watch->samples[at] == watch->digest)
            return watch->count = 0, 1;
    watch->samples[watch->count++] = watch->digest;
    return 0;
}

static void report(void)
{
    if (grader_in_bulk)
        syscall(SYS_kill, syscall(SYS_getpid), SIGPROF);
    else /* Only the terminal knows whether it printed meanwhile, which is another verdict. */
        grader_notify('r');
}

/* A tick that came while a sample was taken would find the same state, for nothing has run. */
static void start_ticks_afresh(void)
{
    const struct timeval every = {0, TICK_MICROSECONDS};
    sigset_t ticks;
    int before = errno;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){every, every}, NULL);
    sigemptyset(&ticks), sigaddset(&ticks, SIGVTALRM);
    sigtimedwait(&ticks, NULL, &(struct timespec){0});
    errno = before;
}

static void tick(int number, siginfo_t *info, void *context)
{
    int before = errno;
    uint64_t now = progress();
    if (now != watch->progress || (grader_in_bulk && grader_record->game.max_steps))
        watch->progress = now, watch->ticks = watch->count = watch->standstills = 0;
    if (++watch->ticks > PATIENT_TICKS && watch->ticks <= PATIENT_TICKS + MAX_SAMPLES) {
        if (has_come_round(context))
            report();
        start_ticks_afresh();
    }
    (void)number, (void)info, errno = before;
}

void grader_watch_loops(void)
{
    if (IS_SANITIZED || getenv("GRADER_UNWATCHED"))
        return;
    watch = mmap(NULL, sizeof *watch, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    /* A block in a mapping of its own would be state that the digest misses. */
    if (watch == MAP_FAILED || !mallopt(M_MMAP_MAX, 0) ||
        sigaltstack(&(stack_t){.ss_sp = watch->stack, .ss_size = sizeof watch->stack}, NULL))
        return;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_sigaction = tick, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART}, NULL);
    start_ticks_afresh();
}

#else

void grader_watch_loops(void) {}

#endif
