/* Tells whether a game reads a part of a variable that it has not set. Only a sanitizer build of
 * gcc's has this file, and only if refillable.py finds that no read can escape it.
 *
 * Such a build calls __asan_load4() or its kin before each read, and an unset byte holds the
 * compiler's pattern. So a game that never reads that byte from those variables reads nothing unset.
 * The converse does not hold, since a program may store the same byte. The commonest of the library's
 * functions for strings are watched too.
 *
 * It is compiled with optimisation, so that each wrapper ends in a jump and is in no report.
 */
#include "bulk.h"

enum { PATTERN = 0xfe };

/* From the first to the last of the variables on the real stack, and on the sanitizer's fake one.
 * Each is one mapping, so all between can be read. They are thread-locals as in fence.c. */
static __thread struct span { const unsigned char *start, *end; } on_stack, on_fake_stack;
static __thread int has_written_a_byte;

void grader_reads_are_watched(void) {}

static void doubt(void)
{
    if (grader_record)
        grader_record->outcome.flags &= ~READS_NOTHING_UNSET;
}

void *__real_grader_refill(const volatile void *start, size_t size);

void *__wrap_grader_refill(const unsigned char *start, size_t size)
{
    struct span *span = (void *)start > __builtin_frame_address(0) ? &on_stack : &on_fake_stack;
    if (!span->start || start < span->start)
        span->start = start;
    if (start + size > span->end)
        span->end = start + size;
    unsigned char differs = 0; /* Older compilers have no pattern. */
    for (size_t i = 0; i < size; i++)
        differs |= start[i] ^ PATTERN;
    if (differs)
        doubt();
    return __real_grader_refill(start, size);
}

static inline int overlaps(const struct span *span, const unsigned char *at, size_t size)
{
    return at < span->end && at + size > span->start;
}

static inline void look(const struct span *span, const unsigned char *at, size_t size)
{
    if (!overlaps(span, at, size))
        return;
    if (at < span->start || at + size > span->end) {
        doubt();
        return;
    }
    /* One number in 256 begins with the pattern. Only byte-wise writes can leave just that byte unset. */
    int is_unset = *at == PATTERN && (size == 1 || has_written_a_byte);
    for (size_t i = 1; i < size; i++)
        is_unset |= at[i] == PATTERN;
    if (is_unset)
        doubt();
}

void __real___asan_store1(const unsigned char *);

void __wrap___asan_store1(const unsigned char *at)
{
    has_written_a_byte |= overlaps(&on_stack, at, 1) || overlaps(&on_fake_stack, at, 1);
    __real___asan_store1(at);
}

#define WATCH(name, bytes) \
    void __real_##name(const unsigned char *, size_t); \
    void __wrap_##name(const unsigned char *at, size_t size) \
    { \
        look(&on_stack, at, bytes); \
        look(&on_fake_stack, at, bytes); \
        __real_##name(at, size); \
    }

WATCH(__asan_load1, 1)
WATCH(__asan_load2, 2)
WATCH(__asan_load4, 4)
WATCH(__asan_load8, 8)
WATCH(__asan_load16, 16)
WATCH(__asan_loadN, size)

/* A function for strings reads no further than the end of the string. */
static inline void look_at_string(const struct span *span, const unsigned char *at)
{
    if (!overlaps(span, at, 1))
        return;
    while (at < span->end && *at && *at != PATTERN)
        at++;
    if (at == span->end || *at)
        doubt();
}

static inline void look_at(const void *string)
{
    look_at_string(&on_stack, string);
    look_at_string(&on_fake_stack, string);
}

/* refillable.py lists the same functions. */
#define WATCH_STRING(type, name) \
    type __real_##name(const char *); \
    type __wrap_##name(const char *string) { return look_at(string), __real_##name(string); }
#define WATCH_STRINGS(type, name) \
    type __real_##name(const char *, const char *); \
    type __wrap_##name(const char *one, const char *other) \
    { \
        return look_at(one), look_at(other), __real_##name(one, other); \
    }

WATCH_STRING(int, atoi)
WATCH_STRING(long, atol)
WATCH_STRING(double, atof)
WATCH_STRING(size_t, strlen)
WATCH_STRINGS(int, strcmp)
WATCH_STRINGS(size_t, strcspn)
