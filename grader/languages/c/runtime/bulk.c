/* The server of bulk play: many games, with no terminal.
 *
 *   bulk.py --socket, GRADER_FD--> server (stopped before main)
 *                                    `-- player (a fork, which goes on into main)
 *
 * The first player plays game after game and speaks to bulk.py itself (rewind.c). If it dies, the
 * server plays that game again, and gives it and each later one a fork of its own. All progress is
 * kept in shared memory, so that either can go on where the other stopped. A crash under a trial
 * edit says nothing of the next edit, so a new first player takes over after one.
 *
 * A program that goes round stdio is noticed (LEAKED), and is then played at a terminal instead.
 */
#include "bulk.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BATCH_BYTES = 16 << 20, REPLY_BYTES = 1 << 16, REPORT_BYTES = 1 << 14 };
enum { ARRAY_PREFIX = 0xdd, BYTES_PREFIX = 0xc6 };
/* The first player gives up if it grows by more, so that no game pays for the memory of others. */
enum { MAX_GROWTH_KB = 8 << 10 };

#ifdef __APPLE__
enum { MAXRSS_TO_A_KB = 1024 };
#else
enum { MAXRSS_TO_A_KB = 1 };
#endif

static struct server {
    const char *next;
    int has_game, is_playing;
    int64_t microseconds_counted, first_held_kb;
    size_t reply_bytes;
    char replies[REPLY_BYTES], batch[BATCH_BYTES];
    struct record record;
} *server;
static void (*play)(void);
struct record *grader_record;

#ifdef GRADER_NO_WRAP
static size_t (*const __sanitizer_get_current_allocated_bytes)(void);
#else
extern size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));
#endif

static void receive(void *buffer, size_t size)
{
    if (size && recvfrom(GRADER_FD, buffer, size, MSG_WAITALL, NULL, NULL) != (ssize_t)size)
        _exit(0);
}

static void send_replies(void)
{
    if (server->reply_bytes && sendto(GRADER_FD, server->replies, server->reply_bytes, 0, NULL, 0) < 0)
        _exit(0);
    server->reply_bytes = 0;
}

static void reply(const void *data, size_t size)
{
    for (const char *at = data, *end = at + size; at < end; at += size) {
        size_t room = REPLY_BYTES - server->reply_bytes;
        size = (size_t)(end - at) < room ? (size_t)(end - at) : room;
        memcpy(server->replies + server->reply_bytes, at, size);
        if ((server->reply_bytes += size) == REPLY_BYTES)
            send_replies();
    }
}

static void reply_prefix(unsigned char kind, uint32_t size)
{
    reply((unsigned char[]){kind, size >> 24, size >> 16, size >> 8, size}, 5);
}

/* As MessagePack, which Python splits into thousands of turns at once. */
static void reply_outputs(const struct record *r)
{
    reply_prefix(ARRAY_PREFIX, r->outcome.turns + 1);
    for (uint32_t turn = 0, start = 0, end; turn <= r->outcome.turns; turn++, start = end) {
        end = turn < r->outcome.turns ? r->turn_ends[turn] : r->outcome.output_bytes;
        reply_prefix(BYTES_PREFIX, end - start);
        reply(r->output + start, end - start);
    }
}

/* Waits for the next batch if this one is done. A game that was not settled stays the current one. */
static void take_game(void)
{
    struct record *r = grader_record;
    if (server->has_game)
        return;
    if (r->request.games == 0) {
        send_replies();
        receive(&r->request, sizeof r->request);
        receive(server->batch, r->request.bytes);
        server->next = server->batch;
        r->budget_microseconds = r->request.budget_microseconds;
    }
    memcpy(&r->game, server->next, sizeof r->game);
    r->draws = server->next + sizeof r->game;
    r->input = r->draws + 4 * r->game.draws;
    r->steps = r->input + r->game.input_bytes;
    server->next = r->steps + r->game.step_bytes;
    server->has_game = 1;
}

static int timed_out(int status) { return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF; }

/* Sends the record of the game that has just ended. `usage` is that of its player, so far. */
static void settle(const struct rusage *usage, const char *complaint)
{
    struct record *r = grader_record;
    struct outcome *o = &r->outcome;
    int64_t used = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000LL +
                   usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    r->budget_microseconds -= used - server->microseconds_counted;
    server->microseconds_counted = used;
    server->has_game = server->is_playing = 0;
    o->peak_kb = usage->ru_maxrss / MAXRSS_TO_A_KB;
    reply(o, sizeof *o);
    reply_outputs(r);
    reply(r->calls, o->call_bytes);
    reply(complaint, o->report_bytes);
    r->timeouts += timed_out(o->status);
    int must_stop = timed_out(o->status) || o->flags & (FLOODED | LEAKED) || o->report_bytes;
    if (--r->request.games == 0 || must_stop || r->budget_microseconds <= 0) {
        int64_t left = r->budget_microseconds > 0 ? r->budget_microseconds : 0;
        reply(&(struct outcome){.status = left, .flags = ~0U}, sizeof *o);
        r->request.games = 0;
    }
}

/* Descriptor 0 is a file holding a line break, 1 and 2 are empty files. Only a sanitizer's report
 * belongs in them, on 2. */
static void settle_ended_player(int status, const struct rusage *usage)
{
    char complaint[REPORT_BYTES];
    struct outcome *o = &grader_record->outcome;
    ssize_t complained = pread(STDERR_FILENO, complaint, sizeof complaint, 0);
    o->status = status;
    o->report_bytes = complained > 0 ? complained : 0;
    if (lseek(STDIN_FILENO, 0, SEEK_CUR) > 0 || lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0)
        o->flags |= LEAKED;
    settle(usage, complaint);
}

/* The first player comes back here after each game, with its memory as it was before. */
static void play_next(void)
{
    struct rusage usage;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    getrusage(RUSAGE_SELF, &usage);
    int64_t held_kb = usage.ru_maxrss;
    if (IS_SANITIZED) /* Blocks that were never touched count against its cap too. */
        held_kb += __sanitizer_get_current_allocated_bytes() / 1024;
    if (!server->is_playing)
        server->first_held_kb = held_kb;
    else if (held_kb > server->first_held_kb + MAX_GROWTH_KB)
        _exit(0);
    else
        settle(&usage, NULL);
    take_game();
    server->is_playing = 1;
    grader_begin_game();
    play();
}

void grader_serve(void (*play_game)(void))
{
    void *volatile first_block = malloc(1); /* The allocator's start-up makes system calls. */
    const int shared = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
    (void)first_block;
    server = mmap(NULL, sizeof *server, PROT_READ | PROT_WRITE, shared, -1, 0);
    if (server == MAP_FAILED)
        _exit(1);
    grader_record = &server->record;
    grader_in_bulk = 1;
    reply(grader_shapes, sizeof grader_shapes);
    play = play_game;
    for (int is_first = play != NULL;;) {
        struct rusage usage;
        int status;
        take_game();
        send_replies();
        server->microseconds_counted = 0;
        pid_t player = LIBRARY(fork)();
        if (player == 0)
            grader_watch_loops();
        if (player == 0 && is_first) {
            grader_repeat(play_next);
            _exit(0);
        }
        if (player == 0) {
            LIBRARY(close)(GRADER_FD);
            grader_begin_game();
            return;
        }
        if (player < 0 || wait4(player, &status, 0, &usage) < 0)
            _exit(1);
        /* The first player's last game is played again, unless that would cost a whole time limit. */
        if (!is_first || timed_out(status))
            settle_ended_player(status, &usage);
        if (lseek(STDERR_FILENO, 0, SEEK_CUR) > 0 && ftruncate(STDERR_FILENO, 0) == 0)
            lseek(STDERR_FILENO, 0, SEEK_SET);
        is_first = play && !is_first && WIFSIGNALED(status) && grader_record->game.edits[0];
    }
}
