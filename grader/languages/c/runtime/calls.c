/* Watches the student's functions in bulk play, and calls them alone. harness.py plants the hooks. */
#include "bulk.h"

#include <stdio.h>
#include <string.h>

enum { CALL, ASSIGN, STUB };
enum { PASS_THROUGH, WATCH, STAND_IN };
enum { MAX_VARIABLE_BYTES = 4096, MAX_DEPTH = 64 };

struct step { uint32_t kind, index; int64_t value; };
struct call { int64_t argument, result; uint32_t function, returned, turn, last_turn, from, to; };

struct shape grader_shapes[MAX_NAMES];
int grader_is_stepping;

static long (*functions[MAX_NAMES])(long);
static void *variables[MAX_NAMES];
static uint32_t snapshot_bytes;
static int entering, depth;
static char *open_calls[MAX_DEPTH];

void grader_expose_function(int index, long (*thunk)(long)) { functions[index] = thunk; }

void grader_expose_variable(int index, void *at, unsigned bytes, unsigned element, unsigned row)
{
    if (bytes > MAX_VARIABLE_BYTES || variables[index])
        return;
    variables[index] = at;
    grader_shapes[index] = (struct shape){bytes, element, row};
    snapshot_bytes += bytes;
}

static void snapshot(char *to)
{
    for (int i = 0; i < MAX_NAMES; to += grader_shapes[i++].bytes)
        if (variables[i])
            memcpy(to, variables[i], grader_shapes[i].bytes);
}

static void run_steps(void)
{
    const char *steps = grader_record->steps;
    grader_is_stepping = 1;
    grader_record->outcome.call_bytes = 0;
    for (const char *at = steps; at < steps + grader_record->game.step_bytes;) {
        struct step step;
        memcpy(&step, at, sizeof step);
        at += sizeof step;
        if (step.kind == ASSIGN) {
            memcpy(variables[step.index], at, step.value);
            at += step.value;
        } else {
            grader_begin_turn();
            functions[step.index](step.value);
        }
    }
    grader_stop_game(0);
}

void grader_run_steps_if_alone(void)
{
    if (grader_in_bulk && grader_record->game.start == ALONE)
        run_steps();
}

/* What a stubbed function gives at this point of the game, or NULL if it has no stub. */
static const char *stub_for(uint32_t function)
{
    const struct record *r = grader_record;
    const char *at = r->steps, *end = at + r->game.step_bytes;
    while (r->game.start == WHOLE_GAME && at < end) {
        struct step step;
        memcpy(&step, at, sizeof step);
        at += sizeof step + step.value;
        if (step.index == function)
            return r->outcome.turns < step.value ? at - step.value + r->outcome.turns : at - 1;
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
    if (HAS_STEPS(grader_record->game) && !grader_is_stepping) {
        if (is_setup)
            return PASS_THROUGH;
        run_steps();
    }
    struct outcome *o = &grader_record->outcome;
    uint32_t size = sizeof(struct call) + 2 * snapshot_bytes;
    /* Steps are reported one for one, without the calls that they make in turn. */
    if ((grader_is_stepping && depth) || depth == MAX_DEPTH || o->call_bytes + size > CALLS_BYTES)
        return PASS_THROUGH;
    fflush(stdout);
    char *at = open_calls[depth++] = grader_record->calls + o->call_bytes;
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
    call.last_turn = grader_record->outcome.turns;
    call.to = grader_record->outcome.output_bytes;
    memcpy(at, &call, sizeof call);
    snapshot(at + sizeof call + snapshot_bytes);
}
