/* What the parts of bulk play share. wire.py mirrors the structs that are sent. */
#include "runtime.h"

enum { WAITING = 1, FLOODED = 2, CUT_SHORT = 4, LEAKED = 8, READS_NOTHING_UNSET = 16 };
enum { WHOLE_GAME, AFTER_SETUP, ALONE, WITH_ARGUMENTS, PIPED };
enum { OUTPUT_BYTES = 16 << 20, CALLS_BYTES = 8 << 20, MAX_TURNS = 1 << 16, MAX_NAMES = 32 };

struct request { uint32_t bytes, games, turn_microseconds, budget_microseconds, turn_output; };
struct game { uint64_t seed; uint32_t start, draws, input_bytes, step_bytes, edits[2], max_steps, sites; };
struct outcome { uint32_t status, flags, peak_kb, turns, output_bytes, call_bytes, report_bytes; };
struct shape { uint32_t bytes, element_bytes, row_bytes; };

/* One game's orders and its record. The server shares it, so that a crash loses nothing. */
struct record {
    struct request request;
    struct game game;
    const char *draws, *input, *steps;
    int64_t budget_microseconds, timeouts, games_begun;
    struct outcome outcome;
    uint32_t turn_ends[MAX_TURNS];
    char output[OUTPUT_BYTES];
    char calls[CALLS_BYTES];
};

extern struct record *grader_record;
extern struct shape grader_shapes[MAX_NAMES];
extern int grader_is_stepping;

void grader_begin_game(void);
void grader_begin_turn(void);
void grader_stop_game(int flag);
void grader_begin_trace(void);
void grader_trace_print(void);
void grader_trace_end_of_input(void);
void grader_begin_recording(void);
void grader_step(unsigned site);
void grader_record_return(void);

#define HAS_STEPS(game) ((game).start == AFTER_SETUP || (game).start == ALONE)
