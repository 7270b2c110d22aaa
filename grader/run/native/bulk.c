/* Plays many games without a terminal, and calls the student's functions alone.
 *
 * With GRADER_BULK set, the program stops before main() and serves requests on GRADER_FD. Each game
 * is a child whose stdin hands out one line for each read, as a terminal does, and whose output goes
 * to memory shared with the server, so that a crash loses nothing. bulk.py holds the other end and
 * mirrors the structs below.
 *
 * A program that goes round stdio is noticed (LEAKED), and is then played at a terminal instead.
 */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef CLOCK_MONOTONIC_COARSE
#define COARSE_CLOCK CLOCK_MONOTONIC_COARSE
#else
#define COARSE_CLOCK CLOCK_MONOTONIC
#endif

enum { WAITING = 1, FLOODED = 2, CUT_SHORT = 4, LEAKED = 8 };
enum { WHOLE_GAME, AFTER_SETUP, ALONE };
enum { CALL, ASSIGN, STUB };
enum { PASS_THROUGH, WATCH, STAND_IN };
enum { MAX_NAMES = 32, MAX_VARIABLE_BYTES = 4096, MAX_DEPTH = 64, CLOSING_PRESSES = 3 };
enum { OUTPUT_BYTES = 16 << 20, CALLS_BYTES = 8 << 20, MAX_TURNS = 1 << 16, REPORT_BYTES = 1 << 14 };
enum { CLOSING_MICROSECONDS = 50000 };

struct request { uint32_t bytes, games, turn_microseconds, budget_microseconds, turn_output; };
struct game { uint64_t seed; uint32_t start, draws, input_bytes, step_bytes; };
struct step { uint32_t kind, index; int64_t value; };
struct call { int64_t argument, result; uint32_t function, returned, turn, last_turn, from, to; };
struct outcome { uint32_t status, flags, peak_kb, turns, output_bytes, call_bytes, report_bytes; };

static struct record {
    struct outcome outcome;
    uint32_t turn_ends[MAX_TURNS];
    char output[OUTPUT_BYTES];
    char calls[CALLS_BYTES];
} *record;

static long (*functions[MAX_NAMES])(long);
static struct { uint32_t bytes, element_bytes, row_bytes; } shapes[MAX_NAMES];
static void *variables[MAX_NAMES];
static uint32_t snapshot_bytes;

static struct request request;
static struct game game;
static const char *input, *input_end, *steps;
static int64_t budget;
static int presses, mid_line, entering, depth, stepping;
static char *open_calls[MAX_DEPTH];

static void finish(int flag)
{
    record->outcome.flags |= flag;
    _exit(0);
}

/* Gives the next turn its CPU allowance; SIGPROF ends a turn that overruns it. */
static void allow_cpu(uint32_t microseconds)
{
    static int64_t granted;
    static struct timespec armed;
    struct timespec now;
    /* Thousands of turns pass within one tick of the clock, and can share one setting. */
    REAL(clock_gettime)(COARSE_CLOCK, &now);
    if (granted == microseconds && now.tv_sec == armed.tv_sec && now.tv_nsec == armed.tv_nsec)
        return;
    armed = now;
    struct itimerval left, timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_PROF, &timer, &left);
    int64_t used = granted - (left.it_value.tv_sec * 1000000LL + left.it_value.tv_usec);
    budget -= used > 0 ? used : 0;
    granted = microseconds;
}

/* ---- calls of the student's functions ---- */

void grader_expose_function(int index, long (*thunk)(long)) { functions[index] = thunk; }

void grader_expose_variable(int index, void *at, unsigned bytes, unsigned element, unsigned row)
{
    if (bytes > MAX_VARIABLE_BYTES || variables[index])
        return;
    variables[index] = at;
    shapes[index].bytes = bytes;
    shapes[index].element_bytes = element;
    shapes[index].row_bytes = row;
    snapshot_bytes += bytes;
}

static void snapshot(char *to)
{
    for (int i = 0; i < MAX_NAMES; to += shapes[i++].bytes)
        if (variables[i])
            memcpy(to, variables[i], shapes[i].bytes);
}

static void run_steps(void)
{
    stepping = 1;
    record->outcome.call_bytes = 0;
    for (const char *at = steps; at < steps + game.step_bytes;) {
        struct step step;
        memcpy(&step, at, sizeof step);
        at += sizeof step;
        if (step.kind == ASSIGN) {
            memcpy(variables[step.index], at, step.value);
            at += step.value;
        } else {
            allow_cpu(request.turn_microseconds);
            if (budget < 0)
                finish(CUT_SHORT);
            functions[step.index](step.value);
        }
    }
    finish(0);
}

void grader_run_steps_if_alone(void)
{
    if (grader_in_bulk && game.start == ALONE)
        run_steps();
}

/* What a stubbed function gives at this point of the game, or NULL if it has no stub. */
static const char *stub_for(uint32_t function)
{
    struct step step;
    for (const char *at = steps; game.start == WHOLE_GAME && at < steps + game.step_bytes;) {
        memcpy(&step, at, sizeof step);
        at += sizeof step + step.value;
        if (step.index == function)
            return record->outcome.turns < step.value ? at - step.value + record->outcome.turns : at - 1;
    }
    return NULL;
}

long grader_stand_in(int function) { return *stub_for(function); }

/* Planted at the top of a watched function, which then calls itself once more and reports the
 * result to grader_leave(). `entering` lets that inner call through. */
int grader_enter(int function, long argument, int is_setup)
{
    if (!grader_in_bulk || entering)
        return entering = PASS_THROUGH;
    if (game.start != WHOLE_GAME && !stepping) {
        if (is_setup)
            return PASS_THROUGH;
        run_steps();
    }
    struct outcome *o = &record->outcome;
    uint32_t size = sizeof(struct call) + 2 * snapshot_bytes;
    /* Steps are reported one for one, without the calls that they make in turn. */
    if ((stepping && depth) || depth == MAX_DEPTH || o->call_bytes + size > CALLS_BYTES)
        return PASS_THROUGH;
    fflush(stdout);
    char *at = open_calls[depth++] = record->calls + o->call_bytes;
    struct call call = {argument, 0, function, 0, o->turns, o->turns, o->output_bytes, 0};
    memcpy(at, &call, sizeof call);
    snapshot(at + sizeof call);
    o->call_bytes += size;
    return stub_for(function) ? STAND_IN : (entering = WATCH);
}

void grader_leave(long result)
{
    struct call call;
    char *at = open_calls[--depth];
    fflush(stdout);
    memcpy(&call, at, sizeof call);
    call.result = result;
    call.returned = 1;
    call.last_turn = record->outcome.turns;
    call.to = record->outcome.output_bytes;
    memcpy(at, &call, sizeof call);
    snapshot(at + sizeof call + snapshot_bytes);
}

/* ---- the stand-in for the terminal ---- */

static ssize_t print(void *cookie, const char *text, size_t size)
{
    struct outcome *o = &record->outcome;
    /* Steps print without taking turns, so only the record's size limits them. */
    size_t turn_start = o->turns ? record->turn_ends[o->turns - 1] : 0;
    size_t end = stepping ? OUTPUT_BYTES : turn_start + request.turn_output;
    size_t room = (end < OUTPUT_BYTES ? end : OUTPUT_BYTES) - o->output_bytes;
    memcpy(record->output + o->output_bytes, text, size < room ? size : room);
    o->output_bytes += size < room ? size : room;
    if (size > room)
        finish(end < OUTPUT_BYTES || stepping ? FLOODED : CUT_SHORT);
    return (void)cookie, size;
}

static void end_turn(void)
{
    struct outcome *o = &record->outcome;
    fflush(stdout);
    if (game.start != WHOLE_GAME && !stepping)
        finish(WAITING);
    if (input == input_end && (presses++ == CLOSING_PRESSES || stepping))
        finish(WAITING);
    allow_cpu(presses ? CLOSING_MICROSECONDS : request.turn_microseconds);
    if (!presses && (budget < 0 || o->turns + CLOSING_PRESSES + 1 >= MAX_TURNS))
        finish(CUT_SHORT);
    record->turn_ends[o->turns++] = o->output_bytes;
    grader_pass_time(1000000000);
}

static ssize_t type(void *cookie, char *buffer, size_t size)
{
    if (!mid_line)
        end_turn();
    if (presses == CLOSING_PRESSES && size > 1)
        return memcpy(buffer, "1\n", 2), 2;
    if (presses)
        return *buffer = '\n', 1;
    size_t length = (const char *)memchr(input, '\n', input_end - input) + 1 - input;
    mid_line = length > size;
    if (mid_line)
        length = size;
    memcpy(buffer, input, length);
    input += length;
    return (void)cookie, length;
}

#ifdef __GLIBC__
static int cannot_seek(void *cookie, off64_t *offset, int whence)
{
    (void)cookie, (void)offset, (void)whence;
    errno = ESPIPE;
    return -1;
}

static void replace_streams(void)
{
    static char typed[1024], printed[1024];
    cookie_io_functions_t io = {type, print, cannot_seek, NULL};
    stdin = fopencookie(NULL, "r", io);
    stdout = fopencookie(NULL, "w", io);
    stderr = fopencookie(NULL, "w", io);
    setvbuf(stdin, typed, _IOLBF, sizeof typed);
    setvbuf(stdout, printed, _IOLBF, sizeof printed);
    setvbuf(stderr, NULL, _IONBF, 0);
}
#else
static void replace_streams(void) { (void)print, (void)type, _exit(1); }
#endif

/* ---- the server ---- */

static void receive(void *buffer, size_t size)
{
    if (size && recv(GRADER_FD, buffer, size, MSG_WAITALL) != (ssize_t)size)
        _exit(0);
}

static void *map(size_t size, int sharing)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        _exit(1);
    return memory;
}

/* Descriptor 0 is a file holding a line break, 1 and 2 are empty files. Only a sanitizer's report
 * belongs in them, on 2. */
static int went_round_stdio(void)
{
    return lseek(STDIN_FILENO, 0, SEEK_CUR) > 0 || lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0;
}

/* Returns whether the batch should go on. */
static int report(pid_t child)
{
    char complaint[REPORT_BYTES];
    struct outcome *o = &record->outcome;
    struct rusage usage;
    int status;
    wait4(child, &status, 0, &usage);
    budget -= (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL +
              usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    ssize_t complained = pread(STDERR_FILENO, complaint, sizeof complaint, 0);
    if (complained > 0 && ftruncate(STDERR_FILENO, 0) == 0)
        lseek(STDERR_FILENO, 0, SEEK_SET);
    o->status = status;
    o->peak_kb = usage.ru_maxrss;
    o->report_bytes = complained > 0 ? complained : 0;
    o->flags |= went_round_stdio() ? LEAKED : 0;
    struct iovec parts[] = {
        {o, sizeof *o + 4 * o->turns}, {record->output, o->output_bytes},
        {record->calls, o->call_bytes}, {complaint, o->report_bytes},
    };
    if (sendmsg(GRADER_FD, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 4}, 0) < 0)
        _exit(0);
    return budget > 0 && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) &&
           !(o->flags & (FLOODED | LEAKED)) && !o->report_bytes;
}

void grader_begin_game(void)
{
    close(GRADER_FD);
    grader_set_chance(game.seed, (const uint32_t *)input - game.draws, game.draws);
    allow_cpu(request.turn_microseconds);
}

/* Returns only in a forked child, which goes on into main(). */
void grader_serve(pid_t (*start_quickly)(void))
{
    struct outcome end_of_batch = {.flags = ~0U}; /* Its status is the budget that is left. */
    grader_in_bulk = 1;
    replace_streams();
    record = map(sizeof *record, MAP_SHARED);
    send(GRADER_FD, shapes, sizeof shapes, 0);
    for (;;) {
        receive(&request, sizeof request);
        char *batch = map(request.bytes, MAP_PRIVATE), *at = batch;
        receive(batch, request.bytes);
        budget = request.budget_microseconds;
        for (uint32_t i = 0; i < request.games; i++) {
            memcpy(&game, at, sizeof game);
            const char *draws = at + sizeof game;
            input = draws + 4 * game.draws;
            steps = input_end = input + game.input_bytes;
            at = (char *)steps + game.step_bytes;
            memset(&record->outcome, 0, sizeof record->outcome);
            pid_t child = start_quickly ? start_quickly() : 0;
            if (child == 0 && (child = fork()) == 0) {
                grader_begin_game();
                return;
            }
            if (child < 0)
                _exit(1);
            if (!report(child))
                break;
        }
        munmap(batch, request.bytes);
        end_of_batch.status = budget > 0 ? budget : 0;
        send(GRADER_FD, &end_of_batch, sizeof end_of_batch, 0);
    }
}
