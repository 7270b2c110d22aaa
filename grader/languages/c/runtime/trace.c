/* What the probes in a copy of the program call; see languages/probes.py. The trace is kept in the
 * game's record, so a crash loses nothing of it. run/tracing.py mirrors these structs. */
#include "bulk.h"

#include <stdio.h>
#include <string.h>

enum { VALUES = 4, MAX_PRINTS = 4096, EDIT_NUMBERS = 512 };
#define RECORDS (1U << 31)

struct site { uint32_t last_step, count, changed[VALUES]; double values[VALUES]; };
struct print { uint32_t site, step, end; };
struct trace { uint32_t steps, current, returned, input_ended, prints, unused; struct site sites[]; };

static struct trace *trace;
static uint32_t steps;
/* By an edit's number, whether it is switched on. A call to ask would cost more than the game. */
char grader_switches[EDIT_NUMBERS];

void grader_begin_trace(void)
{
    struct record *r = grader_record;
    for (int at = 0; at < 2; at++)
        if (r->game.edits[at] < EDIT_NUMBERS)
            grader_switches[r->game.edits[at]] = 1;
    if (!r->game.sites)
        return;
    setvbuf(stdout, NULL, _IONBF, 0); /* So that text is seen while its statement runs. */
    if (r->game.sites & RECORDS)
        return grader_begin_recording();
    trace = (struct trace *)r->calls;
    r->outcome.call_bytes = sizeof *trace + r->game.sites * sizeof(struct site);
    memset(trace, 0, r->outcome.call_bytes);
}

void grader_trace_print(void)
{
    struct record *r = grader_record;
    if (!trace || trace->prints == MAX_PRINTS)
        return;
    struct print *next = (struct print *)(r->calls + r->outcome.call_bytes);
    if (!trace->prints || next[-1].step != steps || next[-1].site != trace->current) {
        trace->prints++;
        r->outcome.call_bytes += sizeof *next;
        next++;
    }
    next[-1] = (struct print){trace->current, steps, r->outcome.output_bytes};
}

void grader_trace_end_of_input(void)
{
    if (trace)
        trace->input_ended = 1;
}

/* True if the site's values are not wanted. */
int grader_at(unsigned site)
{
    if (++steps > grader_record->game.max_steps)
        grader_stop_game(CUT_SHORT);
    if (grader_record->game.sites & RECORDS)
        grader_step(site);
    if (!trace)
        return 1;
    trace->sites[trace->current = site].last_step = trace->steps = steps;
    trace->sites[site].count++;
    return 0;
}

int grader_see(unsigned index, double value)
{
    struct site *site = &trace->sites[trace->current];
    if (site->count > 1 && memcmp(&site->values[index], &value, sizeof value))
        site->changed[index] = steps;
    site->values[index] = value;
    return 1;
}

unsigned grader_caller(void) { return trace ? trace->current : 0; }

void grader_back(unsigned *caller)
{
    grader_record_return();
    if (trace) {
        trace->returned = trace->current;
        trace->current = *caller;
    }
}
