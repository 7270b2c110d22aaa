/* One game of bulk play, from the inside. Its stdin hands out one line for each read, as a terminal
 * does, and its output goes to the record. */
#include "bulk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#ifdef CLOCK_MONOTONIC_COARSE
#define COARSE_CLOCK CLOCK_MONOTONIC_COARSE
#else
#define COARSE_CLOCK CLOCK_MONOTONIC
#endif

enum { MAX_CLOSING_PRESSES = 8, CLOSING_MICROSECONDS = 50000, MAX_ARGUMENTS = 64 };
/* A program that spins on a key it does not know would pay the whole wait after every game. */
enum { USUAL_TIMEOUTS = 4, BRIEF_CLOSING_MICROSECONDS = 11000 };

static const char END_OF_INPUT[] = "Ctrl-D\n";

static const char *input, *input_end;
static int64_t budget;
static int presses, mid_line;
static const char *extra_prompts, *next_prompt, *closing;

void grader_stop_game(int flag)
{
    grader_record->outcome.flags |= flag;
    grader_rewind();
    _exit(0);
}

void grader_end_game(int exit_status)
{
    fflush(NULL);
    grader_record->outcome.status = (exit_status & 255) << 8;
    grader_stop_game(0);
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

void grader_begin_turn(void)
{
    allow_cpu(grader_record->request.turn_microseconds);
    if (budget < 0)
        grader_stop_game(CUT_SHORT);
}

static ssize_t print(void *cookie, const char *text, size_t size)
{
    struct record *r = grader_record;
    struct outcome *o = &r->outcome;
    if (cookie && r->game.start == PIPED) /* There, errors are no part of the output. */
        return size;
    /* Steps print without taking turns, so only the record's size limits them. */
    size_t turn_start = o->turns ? r->turn_ends[o->turns - 1] : 0;
    size_t end = grader_is_stepping ? OUTPUT_BYTES : turn_start + r->request.turn_output;
    size_t room = (end < OUTPUT_BYTES ? end : OUTPUT_BYTES) - o->output_bytes;
    memcpy(r->output + o->output_bytes, text, size < room ? size : room);
    o->output_bytes += size < room ? size : room;
    grader_trace_print();
    if (size > room)
        grader_stop_game(end < OUTPUT_BYTES || grader_is_stepping ? FLOODED : CUT_SHORT);
    return size;
}

static void end_turn(void)
{
    struct outcome *o = &grader_record->outcome;
    fflush(stdout);
    if (HAS_STEPS(grader_record->game) && !grader_is_stepping)
        grader_stop_game(WAITING);
    if (input == input_end && (presses++, !*closing || grader_is_stepping))
        grader_stop_game(WAITING);
    if (presses)
        allow_cpu(grader_record->timeouts < USUAL_TIMEOUTS ? CLOSING_MICROSECONDS
                                                           : BRIEF_CLOSING_MICROSECONDS);
    else if (o->turns + MAX_CLOSING_PRESSES + 1 >= MAX_TURNS)
        grader_stop_game(CUT_SHORT);
    else
        grader_begin_turn();
    grader_record->turn_ends[o->turns++] = o->output_bytes;
    grader_pass_time(1000000000);
    next_prompt = extra_prompts;
}

/* GRADER_EXTRA_PROMPTS lists "ENDING\x1f" "ANSWER\x1e". Each is answered once in a turn, in that order. */
static size_t answer_prompt(char *buffer, size_t size)
{
    const struct outcome *o = &grader_record->outcome;
    fflush(stdout);
    size_t printed = o->output_bytes - (o->turns ? grader_record->turn_ends[o->turns - 1] : 0);
    while (next_prompt && *next_prompt) {
        const char *ending = next_prompt, *answer = strchr(ending, '\x1f') + 1;
        next_prompt = strchr(answer, '\x1e') + 1;
        size_t length = answer - 1 - ending, answer_length = next_prompt - 1 - answer;
        if (length <= printed && answer_length <= size &&
            !memcmp(grader_record->output + o->output_bytes - length, ending, length))
            return memcpy(buffer, answer, answer_length), answer_length;
    }
    return 0;
}

static ssize_t give(char *buffer, size_t length)
{
    if (length == 0)
        grader_trace_end_of_input();
    memcpy(buffer, input, length);
    input += length;
    return length;
}

static ssize_t type(void *cookie, char *buffer, size_t size)
{
    if (grader_record->game.start == PIPED)
        return give(buffer, size < (size_t)(input_end - input) ? size : input_end - input);
    size_t answered = next_prompt && !mid_line ? answer_prompt(buffer, size) : 0;
    if (answered)
        return answered;
    if (!mid_line)
        end_turn();
    if (presses) {
        size_t length = strcspn(closing, "\n") + 1, kept = length < size ? length : size;
        memcpy(buffer, closing + length - kept, kept);
        return closing += length, kept;
    }
    size_t length = (const char *)memchr(input, '\n', input_end - input) + 1 - input;
    if (!mid_line && length == sizeof END_OF_INPUT - 1 && !memcmp(input, END_OF_INPUT, length))
        return input += length, give(buffer, 0);
    mid_line = length > size;
    return (void)cookie, give(buffer, mid_line ? size : length);
}

void grader_replace_streams(void)
{
    static char typed[1024], printed[1024];
    static int is_done;
    if (is_done++)
        return;
    grader_redirect(&stdin, "r", type, NULL, NULL);
    grader_redirect(&stdout, "w", NULL, print, NULL);
    grader_redirect(&stderr, "w", NULL, print, &stderr);
    setvbuf(stdin, typed, _IOLBF, sizeof typed);
    setvbuf(stdout, printed, _IOLBF, sizeof printed);
    setvbuf(stderr, NULL, _IONBF, 0);
}

void grader_begin_game(void)
{
    struct record *r = grader_record;
    input = r->input;
    input_end = input + r->game.input_bytes;
    budget = r->budget_microseconds;
    memset(&r->outcome, 0, sizeof r->outcome);
#ifndef GRADER_NO_WRAP
    extern void grader_reads_are_watched(void) __attribute__((weak));
    if (grader_reads_are_watched)
        r->outcome.flags = READS_NOTHING_UNSET; /* Until reads.c sees otherwise. */
#endif
    r->games_begun++;
    next_prompt = extra_prompts = getenv("GRADER_EXTRA_PROMPTS");
    closing = r->game.sites ? "" : getenv("GRADER_CLOSING");
    grader_replace_streams();
    grader_begin_trace();
    grader_set_chance(r->game.seed, r->draws, r->game.draws);
    allow_cpu(r->request.turn_microseconds);
    errno = 0;
}

void grader_take_arguments(int *count, char ***arguments)
{
    static char *own[MAX_ARGUMENTS + 1];
    const struct record *r = grader_record;
    if (!grader_in_bulk || r->game.start < WITH_ARGUMENTS)
        return;
    own[0] = **arguments;
    *arguments = own;
    *count = 1;
    for (const char *at = r->steps; at < r->steps + r->game.step_bytes && *count < MAX_ARGUMENTS;)
        at += strlen(own[(*count)++] = (char *)at) + 1;
}
