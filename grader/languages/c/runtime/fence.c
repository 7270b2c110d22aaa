/* Guards what AddressSanitizer leaves open. Only the sanitizers' build has this file. */
#include "runtime.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It guards only the end of each global, so index -1 of the first one goes unseen. Linked just
 * before the student's code, these stand in front of it in each section. */
#define FENCE __attribute__((aligned(64)))

static char zeroed[64] FENCE, filled[64] FENCE = {1};
static const char constant[64] FENCE = {1};

void __asan_poison_memory_region(const volatile void *, size_t);
void __sanitizer_print_stack_trace(void);

__attribute__((constructor(102))) static void put_up_fences(void)
{
    __asan_poison_memory_region(zeroed, sizeof zeroed);
    __asan_poison_memory_region(filled, sizeof filled);
    __asan_poison_memory_region(constant, sizeof constant);
}

/* In the sanitizer's own form, so that one reader serves for both. */
static void report(const char *kind)
{
    dprintf(STDERR_FILENO, "ERROR: AddressSanitizer: %s\n", kind);
    __sanitizer_print_stack_trace();
    _exit(1);
}

/* std::__glibcxx_assert_fail(). A vector's spare room is allocated, so only its own check sees v[v.size()]. */
void _ZSt21__glibcxx_assert_failPKciS0_S0_(void) { report("outside-container"); }

/* The arrays into which the current call writes a string; see members.py. As ordinary globals,
 * these could come between a fence and the student's own. rewind.c copies 16 bytes at a time. */
enum { MOST_ROOMS = 16 };
static __thread struct { char *start; size_t size; } rooms[MOST_ROOMS] __attribute__((aligned(16)));
static __thread unsigned room_count;

char *grader_room(void *start, size_t size)
{
    unsigned at = room_count;
    if (size && at < MOST_ROOMS) {
        /* The call may write nothing, and an array that was never set has no end yet. */
        if (!memchr(start, 0, size))
            ((char *)start)[size - 1] = 0;
        rooms[at].start = start, rooms[at].size = size;
        room_count = at + 1;
    }
    return start;
}

static void check_rooms(void)
{
    for (unsigned at = 0; at < room_count; at++)
        if (!memchr(rooms[at].start, 0, rooms[at].size))
            report("text-overrun");
    room_count = 0;
}

char *grader_wrote_text(char *result) { return check_rooms(), result; }
int grader_wrote_count(int result) { return check_rooms(), result; }

/* What refillable.py calls for a variable with no starting value. It does nothing without GRADER_FILL. */
void *grader_refill(const volatile void *start, size_t size)
{
    static __thread int has_setting, byte;
    if (!has_setting) {
        char *text = getenv("GRADER_FILL");
        byte = text ? strtol(text, NULL, 10) : -1;
        has_setting = 1;
    }
    if (byte >= 0)
        memset((void *)start, byte, size);
    return NULL;
}
