/* Logs a run for languages/c/recording/, which mirrors the events.
 *
 * It knows no types. It holds a copy of each block of memory that the program has: variables, and
 * what was allocated. At each step it logs the bytes that differ, so a write is seen whoever made
 * it, and no pointer is ever followed. The log is in the game's record, so a crash loses nothing.
 */
#include "bulk.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#ifndef GRADER_NO_WRAP
#include <link.h>
#endif

enum { ENTER, STEP, TESTED, RESULT, LEAVE, VARIABLE, DROP, BLOCK, ALLOCATED, FREED, HELD, CHANGED, CONSTANTS };
enum { LOG_BYTES = 4 << 20, COPY_BYTES = 3 << 20, BLOCK_BYTES = 1 << 18, MAX_COMPARED = 1 << 30 };
enum { MAX_BLOCKS = 4096, MAX_VARIABLES = 4096, MAX_DEPTH = 200, MAX_GLOBALS = 128, STRIDE = 256 };

struct event { uint32_t kind, number; uint64_t address, size; };
struct block { const char *start; size_t size; };
/* It can be named from site `first` to site `last`. `own` is its block, unless it lies in another. */
struct variable { unsigned number, first, last, depth; const char *own; };

/* It lies behind the log. It is NULL unless this game is recorded. */
static struct state {
    unsigned depth, block_count, variable_count;
    unsigned lambda_depth; /* That of the function in which a lambda runs, or 0. */
    size_t copied, compared;
    struct block blocks[MAX_BLOCKS];
    struct variable variables[MAX_VARIABLES];
    char copies[COPY_BYTES];
} *state;
_Static_assert(LOG_BYTES + sizeof(struct state) <= CALLS_BYTES, "the record must hold both");

static void (*globals[MAX_GLOBALS])(void);
static unsigned global_count;

static void require(int has_room)
{
    if (!has_room)
        grader_stop_game(CUT_SHORT);
}

static void put(unsigned kind, unsigned number, const void *address, size_t size, const void *bytes)
{
    uint32_t *used = &grader_record->outcome.call_bytes;
    struct event event = {kind, number, (uintptr_t)address, size};
    size = bytes ? size : 0;
    require(*used + sizeof event + size <= LOG_BYTES);
    memcpy(grader_record->calls + *used, &event, sizeof event);
    if (size)
        memcpy(grader_record->calls + *used + sizeof event, bytes, size);
    *used += sizeof event + size;
}

static void compare(struct block block, char *copy, unsigned kind)
{
    require((state->compared += block.size + STRIDE) < MAX_COMPARED);
    if (!memcmp(block.start, copy, block.size))
        return;
    for (size_t at = 0, end; at < block.size; at = end + 1) {
        while (at + STRIDE < block.size && !memcmp(block.start + at, copy + at, STRIDE))
            at += STRIDE;
        while (at < block.size && block.start[at] == copy[at])
            at++;
        for (end = at; end < block.size && block.start[end] != copy[end]; end++)
            copy[end] = block.start[end];
        if (end > at)
            put(kind, 0, block.start + at, end - at, copy + at);
    }
}

static void compare_all(void)
{
    char *copy = state->copies;
    for (unsigned at = 0; at < state->block_count; copy += state->blocks[at++].size)
        compare(state->blocks[at], copy, CHANGED);
}

/* False if it lies in a block that is watched already. */
static int add_block(const char *start, size_t size, unsigned kind)
{
    struct block block = {start, size < BLOCK_BYTES ? size : BLOCK_BYTES};
    char *copy = state->copies + state->copied;
    for (unsigned at = 0; at < state->block_count; at++)
        if ((size_t)(start - state->blocks[at].start) < state->blocks[at].size)
            return 0;
    if (!start || !size)
        return 0;
    require(state->block_count < MAX_BLOCKS && (state->copied += block.size) <= COPY_BYTES);
    state->blocks[state->block_count++] = block;
    /* Most of a large block is one byte over and over, so only the rest is logged. */
    memset(copy, start[block.size - 1], block.size);
    put(kind, (unsigned char)*copy, start, block.size, NULL);
    compare(block, copy, HELD);
    return 1;
}

static void remove_block(const char *start)
{
    size_t later = 0;
    for (unsigned at = state->block_count; at--; later += state->blocks[at].size) {
        struct block *block = &state->blocks[at];
        if (block->start != start)
            continue;
        char *rest = state->copies + state->copied - later;
        memmove(rest - block->size, rest, later);
        state->copied -= block->size;
        state->compared += later;
        memmove(block, block + 1, (--state->block_count - at) * sizeof *block);
        return put(FREED, 0, start, 0, NULL);
    }
}

/* Forgets the running function's variables that cannot be named at a site. Inner ones come last. */
static void drop_variables(unsigned site)
{
    while (state->variable_count && state->depth) {
        struct variable *last = &state->variables[state->variable_count - 1];
        if (last->depth != state->depth || (last->first <= site && site <= last->last))
            return;
        if (site)
            put(DROP, last->number, NULL, 0, NULL);
        if (last->own)
            remove_block(last->own);
        state->variable_count--;
    }
}

/* The numbers after `count` say how it is laid out. The first is its size. */
void grader_variable(unsigned number, unsigned first, unsigned last, const char *start, unsigned count, ...)
{
    if (!state)
        return;
    /* A loop's variable is named in each round. */
    for (unsigned at = state->variable_count; at-- && state->variables[at].depth == state->depth;)
        if (state->variables[at].number == number)
            return;
    uint64_t layout[count];
    va_list given;
    va_start(given, count);
    for (unsigned at = 0; at < count; at++)
        layout[at] = va_arg(given, size_t);
    va_end(given);
    require(state->variable_count < MAX_VARIABLES);
    const char *own = add_block(start, layout[0], BLOCK) ? start : NULL;
    state->variables[state->variable_count++] = (struct variable){number, first, last, state->depth, own};
    put(VARIABLE, number, start, sizeof layout, layout);
}

/* True if no game is being recorded. `name_globals` is then called at the start of each that is. */
int grader_later(void (*name_globals)(void))
{
    if (!state && global_count < MAX_GLOBALS)
        globals[global_count++] = name_globals;
    return !state;
}

void grader_entering(unsigned function)
{
    if (!state)
        return;
    require(++state->depth <= MAX_DEPTH);
    put(ENTER, function, NULL, 0, NULL);
}

/* A lambda has no frame, so it counts as part of the statement that calls it. */
unsigned grader_begin_lambda(void)
{
    unsigned outer = state ? state->lambda_depth : 0;
    if (state)
        state->lambda_depth = state->depth;
    return outer;
}

void grader_end_lambda(unsigned *outer)
{
    if (state)
        state->lambda_depth = *outer;
}

static int takes_steps(void) { return state && state->depth != state->lambda_depth; }

void grader_step(unsigned site)
{
    if (!takes_steps())
        return;
    drop_variables(site);
    compare_all();
    put(STEP, site, NULL, grader_record->outcome.output_bytes, NULL);
}

int grader_tested(int outcome)
{
    if (takes_steps())
        put(TESTED, outcome, NULL, 0, NULL);
    return outcome;
}

/* Takes the last look at a function's variables, while they are still there. */
void grader_leaving(int has_result)
{
    if (!state)
        return;
    compare_all();
    put(RESULT, has_result, NULL, 0, NULL);
}

void grader_record_return(void)
{
    if (!state || !state->depth)
        return;
    put(LEAVE, 0, NULL, grader_record->outcome.output_bytes, NULL);
    drop_variables(0);
    state->depth--;
}

/* For what a call's driver passes to the program. */
void *grader_watched(void *start, size_t size)
{
    if (state)
        add_block(start, size, BLOCK);
    return start;
}

void *grader_malloc(size_t size)
{
    void *block = malloc(size);
    if (state)
        add_block(block, size, ALLOCATED);
    return block;
}

void *grader_calloc(size_t count, size_t size) { return grader_watched(calloc(count, size), count * size); }
char *grader_strdup(const char *text) { return grader_watched(strdup(text), strlen(text) + 1); }

void *grader_realloc(void *old, size_t size)
{
    void *block = realloc(old, size);
    if (state && (block || !size))
        remove_block(old);
    return grader_watched(block, size);
}

void grader_free(void *block)
{
    if (state)
        remove_block(block);
    free(block);
}

#ifndef GRADER_NO_WRAP
/* String literals lie in the part of the program that cannot be written. */
static int put_constants(struct dl_phdr_info *program, size_t size, void *unused)
{
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        const char *start = (const char *)program->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && !(part->p_flags & PF_W) && part->p_memsz < LOG_BYTES / 4)
            put(CONSTANTS, 0, start, part->p_memsz, start);
    }
    return (void)size, (void)unused, 1;
}
#endif

void grader_begin_recording(void)
{
    state = (struct state *)(grader_record->calls + LOG_BYTES);
    memset(state, 0, offsetof(struct state, blocks));
#ifndef GRADER_NO_WRAP
    dl_iterate_phdr(put_constants, NULL);
#endif
    for (unsigned at = 0; at < global_count; at++)
        globals[at]();
}
