/* Every source of chance, made a function of one seed: clocks, process ids, random bytes and
 * addresses. rand() stays the C library's own, so a weak way of seeding it stays weak.
 *
 * GRADER_SEED is the seed. GRADER_DRAWS lists values, 0 to 2^31 - 1, that the generators return
 * before they go back to their own; that is how a secret is steered.
 */
#include "runtime.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000LL
/* Above any real process id, so a program that signals "itself" cannot hit a stranger. */
#define FIRST_FAKE_PID (1 << 22)

static uint64_t state;
static uint32_t draws[GRADER_MAX_DRAWS], draw_count, next_number, next_byte;
static int64_t started, uptime, cpu_before, elapsed, clock_reads;
static pid_t fake_pid;
size_t grader_stack_gap, grader_heap_gap;

static uint64_t splitmix(void)
{
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

void grader_set_chance(uint64_t seed, const void *script, uint32_t count)
{
    /* Seeds that differ only in their low byte are runs started a few seconds apart. */
    state = seed >> 8;
    started = (1600000000 + splitmix() % 400000000 + 3 * (seed & 255)) * SECOND;
    state = seed;
    state = splitmix();
    draw_count = count < GRADER_MAX_DRAWS ? count : GRADER_MAX_DRAWS;
    memcpy(draws, script, draw_count * sizeof *draws);
    /* Never just before a tick: two quick calls of time() agree, as they nearly always do. */
    started += splitmix() % (SECOND / 100 * 99);
    uptime = splitmix() % (1000000 * SECOND);
    cpu_before = splitmix() % (SECOND / 10);
    fake_pid = FIRST_FAKE_PID + 1 + splitmix() % FIRST_FAKE_PID;
    grader_stack_gap = 16 * (splitmix() % 16384);
    grader_heap_gap = 16 * (splitmix() % 7000);
}

/* ---- time ---- */

#ifdef __GLIBC__
#include <sys/syscall.h>

extern char __libc_single_threaded __attribute__((weak));

#define POLL (SECOND / 200)
/* How long the main thread may really sleep in all, to let other threads run. */
static int64_t real_sleep_left = SECOND / 2;

static void really_sleep(int64_t nanoseconds)
{
    REAL(nanosleep)(&(struct timespec){0, nanoseconds}, NULL);
}

/* A join, a lock and a condition all wait on a futex. Without /proc, it is taken to wait. */
static int main_waits_for_threads(void)
{
    char text[16] = "";
    int file = REAL(open)("/proc/self/syscall", O_RDONLY);
    if (file < 0)
        return 1;
    ssize_t size = pread(file, text, sizeof text - 1, 0);
    LIBRARY(close)(file);
    return size <= 0 || atoi(text) == SYS_futex;
}

/* A timer must not go off at once. Its time is skipped only if the program waits for it. */
static void sleep_among_threads(int64_t span)
{
    int64_t until = elapsed + span;
    if (syscall(SYS_gettid) == REAL(getpid)()) {
        int64_t pause = span < real_sleep_left ? span : real_sleep_left;
        elapsed = until;
        real_sleep_left -= pause;
        really_sleep(pause);
        return;
    }
    for (; span > 0 && elapsed < until && !main_waits_for_threads(); span -= POLL)
        really_sleep(POLL);
    if (elapsed < until)
        elapsed = until;
}
#endif

void grader_pass_time(int64_t nanoseconds)
{
#ifdef __GLIBC__
    if (&__libc_single_threaded && !__libc_single_threaded) {
        sleep_among_threads(nanoseconds);
        return;
    }
#endif
    elapsed += nanoseconds;
}

static int64_t since_start(void)
{
    struct stat typed;
    /* A microsecond a call; a program that keeps asking is waiting for the clock, so hurry. */
    elapsed += ++clock_reads < 1000 ? 1000 : SECOND / 100;
    /* A move takes a second. At a terminal, the size of this file counts the moves. */
    if (!grader_in_bulk && getenv("GRADER_MOVES") && fstat(GRADER_FD, &typed) == 0)
        return elapsed + typed.st_size * SECOND;
    return elapsed;
}

int64_t grader_now(void) { return started + since_start(); }
int64_t grader_uptime(void) { return uptime + since_start(); }

time_t WRAP(time)(time_t *out)
{
    time_t now = grader_now() / SECOND;
    return out ? *out = now : now;
}

clock_t WRAP(clock)(void) { return (cpu_before + since_start()) / (SECOND / CLOCKS_PER_SEC); }

clock_t WRAP(times)(struct tms *out)
{
    if (out)
        memset(out, 0, sizeof *out);
    return grader_uptime() / (SECOND / 100);
}

int WRAP(clock_gettime)(clockid_t which, struct timespec *out)
{
    int is_time_of_day = which == CLOCK_REALTIME;
#ifdef CLOCK_REALTIME_COARSE
    is_time_of_day |= which == CLOCK_REALTIME_COARSE;
#endif
    int64_t now = is_time_of_day ? grader_now() : grader_uptime();
    *out = (struct timespec){now / SECOND, now % SECOND};
    return 0;
}

int WRAP(timespec_get)(struct timespec *out, int base)
{
    int64_t now = grader_now();
    *out = (struct timespec){now / SECOND, now % SECOND};
    return base;
}

int WRAP(gettimeofday)(struct timeval *out, void *zone)
{
    int64_t now = grader_now();
    *out = (struct timeval){now / SECOND, now % SECOND / 1000};
    return (void)zone, 0;
}

/* Spelt out, since not every system still has its header. */
struct timeb { time_t time; unsigned short millitm; short timezone, dstflag; };

int WRAP(ftime)(struct timeb *out)
{
    int64_t now = grader_now();
    *out = (struct timeb){.time = now / SECOND, .millitm = now % SECOND / 1000000};
    return 0;
}

static int rest(const struct timespec *span)
{
    grader_pass_time(span->tv_sec * SECOND + span->tv_nsec);
    return 0;
}

unsigned WRAP(sleep)(unsigned seconds) { return rest(&(struct timespec){seconds, 0}); }
int WRAP(usleep)(useconds_t span) { return rest(&(struct timespec){0, span * 1000L}); }
int WRAP(nanosleep)(const struct timespec *span, struct timespec *left) { return (void)left, rest(span); }
int WRAP(thrd_sleep)(const struct timespec *span, struct timespec *left) { return (void)left, rest(span); }

int WRAP(clock_nanosleep)(clockid_t which, int until, const struct timespec *span, struct timespec *left)
{
    (void)which, (void)left;
    return rest(until ? &(struct timespec){1, 0} : span);
}

int WRAP(poll)(struct pollfd *fds, nfds_t count, int milliseconds)
{
    if (count == 0 && milliseconds >= 0)
        return rest(&(struct timespec){0, milliseconds * 1000000L});
    if (count == 1 && fds->fd == STDIN_FILENO && milliseconds < 0)
        grader_will_wait();
    return REAL(poll)(fds, count, milliseconds);
}

int WRAP(select)(int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *span)
{
    if (span && (count == 0 || !(in || out || odd)))
        return rest(&(struct timespec){span->tv_sec, span->tv_usec * 1000L});
    if (count == 1 && in && !span)
        grader_will_wait();
    return REAL(select)(count, in, out, odd, span);
}

/* ---- process ids ---- */

pid_t WRAP(getpid)(void) { return fake_pid; }
pid_t WRAP(getppid)(void) { return fake_pid - 1; }

int WRAP(kill)(pid_t pid, int number)
{
    return REAL(kill)(pid == fake_pid ? REAL(getpid)() : pid, number);
}

/* ---- random numbers ---- */

static long scripted_or(long natural)
{
    return next_number < draw_count ? draws[next_number++] : natural;
}

#ifdef GRADER_NO_WRAP
/* glibc's rand() is BSD's random(), so a Mac then draws what Linux does. */
int WRAP(rand)(void) { return scripted_or(REAL(random)()); }
__attribute__((weak)) void srand(unsigned seed) { REAL(srandom)(seed ? seed : 1); }
#else
int WRAP(rand)(void) { return scripted_or(REAL(rand)()); }
#endif
int WRAP(rand_r)(unsigned *seed) { return scripted_or(REAL(rand_r)(seed)); }
long WRAP(random)(void) { return scripted_or(REAL(random)()); }
long WRAP(lrand48)(void) { return scripted_or(REAL(lrand48)()); }

double WRAP(drand48)(void)
{
    return next_number < draw_count ? scripted_or(0) / 2147483648.0 : REAL(drand48)();
}

uint32_t grader_entropy(void) { return scripted_or((uint32_t)splitmix()); }
uint32_t WRAP(arc4random)(void) { return grader_entropy(); }
uint32_t WRAP(arc4random_uniform)(uint32_t bound) { return bound ? grader_entropy() % bound : 0; }

static size_t fill(void *buffer, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)buffer)[i] = next_byte < draw_count ? draws[next_byte++] : splitmix();
    return size;
}

void WRAP(arc4random_buf)(void *buffer, size_t size) { fill(buffer, size); }
int WRAP(getentropy)(void *buffer, size_t size) { return fill(buffer, size), 0; }
ssize_t WRAP(getrandom)(void *buffer, size_t size, unsigned flags) { return (void)flags, fill(buffer, size); }

static int is_random_device(const char *path)
{
    return path && (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random"));
}

static int seeded_device(void)
{
    char bytes[8192];
    int ends[2];
    if (LIBRARY(pipe)(ends) || LIBRARY(write)(ends[1], bytes, fill(bytes, sizeof bytes)) < 0)
        return -1;
    LIBRARY(close)(ends[1]);
    return ends[0];
}

FILE *WRAP(fopen)(const char *path, const char *mode)
{
    return is_random_device(path) ? fdopen(seeded_device(), "r") : REAL(fopen)(path, mode);
}

int WRAP(open)(const char *path, int flags, ...)
{
    va_list more;
    va_start(more, flags);
    int mode = flags & O_CREAT ? va_arg(more, int) : 0;
    va_end(more);
    return is_random_device(path) ? seeded_device() : REAL(open)(path, flags, mode);
}

/* The clocks and std::random_device of libstdc++, and then of libc++, by their mangled names. */
int64_t WRAP(_ZNSt6chrono3_V212system_clock3nowEv)(void) { return grader_now(); }
int64_t WRAP(_ZNSt6chrono3_V212steady_clock3nowEv)(void) { return grader_uptime(); }
uint32_t WRAP(_ZNSt13random_device9_M_getvalEv)(void) { return grader_entropy(); }
int64_t WRAP(_ZNSt3__16chrono12system_clock3nowEv)(void) { return grader_now() / 1000; }
int64_t WRAP(_ZNSt3__16chrono12steady_clock3nowEv)(void) { return grader_uptime(); }
uint32_t WRAP(_ZNSt3__113random_deviceclEv)(void) { return grader_entropy(); }

void WRAP(_ZNSt3__111this_thread9sleep_forERKNS_6chrono8durationIxNS_5ratioILl1ELl1000000000EEEEE)(
    const int64_t *nanoseconds)
{
    grader_pass_time(*nanoseconds);
}
