/* Fills what a program leaves unset with the byte GRADER_FILL: blocks as they are allocated, and
 * the variables that filling.py names to it. With GRADER_FILL_ONLY, it fills just the numbers listed.
 *
 * The wrappers are weak, so that those of leaks.c take their place.
 */
#include "runtime.h"
#include "new.h"

#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

/* Pages that are never touched count against no limit, and filling must not change that much. */
enum { BLOCKS = 0, MOST_BYTES = 1 << 16, MOST_LISTED = 1024, NONE = -1 };

static int byte = NONE, has_list;
static char is_listed[MOST_LISTED];

static void read_settings(void)
{
    char *text = getenv("GRADER_FILL"), *list = getenv("GRADER_FILL_ONLY");
    byte = text ? strtol(text, NULL, 10) : NONE;
    has_list = list != NULL;
    while (list && *list) {
        unsigned long number = strtoul(list, &list, 10);
        if (number < MOST_LISTED)
            is_listed[number] = 1;
    }
}

void *grader_fill(const volatile void *start, size_t size, int number)
{
    static int has_settings;
    if (!has_settings) {
        read_settings();
        has_settings = 1;
    }
    if (byte != NONE && (!has_list || (number < MOST_LISTED && is_listed[number])))
        memset((void *)start, byte, size < MOST_BYTES ? size : MOST_BYTES);
    return NULL;
}

/* To its true end, since realloc() keeps what lies there. */
static void *filled(char *block, size_t kept)
{
    size_t size = block ? malloc_usable_size(block) : 0;
    if (size > kept)
        grader_fill(block + kept, size - kept, BLOCKS);
    return block;
}

#define WEAK __attribute__((weak))

WEAK void *WRAP(malloc)(size_t size) { return filled(REAL(malloc)(size), 0); }
WEAK void *WRAP(aligned_alloc)(size_t to, size_t size) { return filled(REAL(aligned_alloc)(to, size), 0); }

WEAK void *WRAP(realloc)(void *old, size_t size)
{
    size_t kept = old ? malloc_usable_size(old) : 0;
    return filled(REAL(realloc)(old, size), kept);
}

WEAK int WRAP(posix_memalign)(void **block, size_t to, size_t size)
{
    int error = REAL(posix_memalign)(block, to, size);
    filled(error ? NULL : *block, 0);
    return error;
}

#ifndef GRADER_NO_WRAP
WEAK void *WRAP(reallocarray)(void *old, size_t count, size_t size)
{
    size_t kept = old ? malloc_usable_size(old) : 0;
    return filled(REAL(reallocarray)(old, count, size), kept);
}

#define WRAPPER(name) __wrap_##name
#define ORIGINAL(name) ({ extern __typeof__(WRAPPER(name)) __real_##name WEAK; __real_##name; })
#else
#define WRAPPER(name) name
#define ORIGINAL(name) REAL(name)
#endif

#define NEW(name) \
    WEAK void *WRAPPER(name)(size_t size, size_t second, size_t third) \
    { \
        void *block = ORIGINAL(name)(size, second, third); \
        grader_fill(block, block ? size : 0, BLOCKS); \
        return block; \
    }
EACH_FORM_OF_NEW
