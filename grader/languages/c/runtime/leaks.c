/* Keeps a list of the blocks that the linked code allocates, and writes out what is left at the end.
 *
 * LeakSanitizer needs ptrace, which the sandbox refuses, and forgives a block that a global points
 * to. Allocation is wrapped, so the C library's own buffers are never listed. free() and realloc()
 * are replaced, since a library may free what the program allocated.
 */
#include "runtime.h"
#include "new.h"

#if !defined(GRADER_NO_WRAP)

#include <dlfcn.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { FRAMES = 12, BUCKETS = 1 << 16, MOST_GROUPS = 200, FARTHEST_FRAME = 1 << 23 };

static struct block {
    struct block *next;
    void *address, *frames[FRAMES];
    size_t size, count;
} *buckets[BUCKETS];
static char is_locked;
static void *exit_caller;

extern char __executable_start, _etext;
extern __typeof__(malloc) __real_malloc;

static void release(void *address)
{
    static void (*library_free)(void *);
    static int is_looking;
    if (!library_free && !is_looking++) /* dlsym() may free something itself. */
        library_free = dlsym(RTLD_NEXT, "free");
    if (library_free)
        library_free(address);
}

static struct block **lock_bucket(const void *address)
{
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE))
        continue;
    return &buckets[(uintptr_t)address / 16 % BUCKETS];
}

static void insert(struct block *block, void *address, size_t size)
{
    struct block **bucket = lock_bucket(address);
    block->next = *bucket, block->address = address, block->size = size;
    *bucket = block;
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
}

static struct block *withdraw(void *address)
{
    struct block **link = lock_bucket(address), *block;
    while ((block = *link) && block->address != address)
        link = &block->next;
    if (block)
        *link = block->next;
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
    return block;
}

/* `frame` is the wrapper's. Each holds the one before it, and then where it returns to. */
static void *note(void *address, size_t size, void **frame)
{
    struct block *block = address ? withdraw(address) : NULL;
    if (!address || !(block || (block = __real_malloc(sizeof *block))))
        return address;
    *block = (struct block){0};
    for (int at = 0; at < FRAMES; at++, frame = *frame) {
        block->frames[at] = frame[1];
        if ((uintptr_t)*frame - (uintptr_t)frame - 1 > FARTHEST_FRAME || (uintptr_t)*frame % sizeof frame)
            break;
        if ((char *)frame[1] < &__executable_start || (char *)frame[1] > &_etext)
            break; /* A library's code keeps no frames. */
    }
    insert(block, address, size);
    return address;
}

#define NOTE(address, size) note(address, size, __builtin_frame_address(0))

__attribute__((weak)) void free(void *address)
{
    if (address)
        release(withdraw(address)), release(address);
}

__attribute__((weak)) void *realloc(void *old, size_t size)
{
    static void *(*library_realloc)(void *, size_t);
    library_realloc = library_realloc ? library_realloc : dlsym(RTLD_NEXT, "realloc");
    struct block *block = old ? withdraw(old) : NULL;
    void *address = library_realloc(old, size);
    if (block && (address || size))
        insert(block, address ? address : old, address ? size : block->size);
    return address;
}

void *WRAP(malloc)(size_t size) { return NOTE(__real_malloc(size), size); }
void *WRAP(calloc)(size_t count, size_t size) { return NOTE(REAL(calloc)(count, size), count * size); }
void *WRAP(realloc)(void *old, size_t size) { return NOTE(REAL(realloc)(old, size), size); }
void *WRAP(aligned_alloc)(size_t to, size_t size) { return NOTE(REAL(aligned_alloc)(to, size), size); }
void *WRAP(memalign)(size_t to, size_t size) { return NOTE(REAL(memalign)(to, size), size); }
void *WRAP(valloc)(size_t size) { return NOTE(REAL(valloc)(size), size); }

void *WRAP(reallocarray)(void *old, size_t count, size_t size)
{
    return NOTE(REAL(reallocarray)(old, count, size), count * size);
}

int WRAP(posix_memalign)(void **block, size_t to, size_t size)
{
    int error = REAL(posix_memalign)(block, to, size);
    NOTE(error ? NULL : *block, size);
    return error;
}

#define NEW(name) \
    void *__wrap_##name(size_t size, size_t second, size_t third) \
    { \
        extern void *__real_##name(size_t, size_t, size_t) __attribute__((weak)); \
        return NOTE(__real_##name(size, second, third), size); \
    }
EACH_FORM_OF_NEW

char *WRAP(strndup)(const char *text, size_t most)
{
    return NOTE(REAL(strndup)(text, most), strnlen(text, most) + 1);
}

char *WRAP(strdup)(const char *text) { return NOTE(REAL(strdup)(text), strnlen(text, -1UL / 2) + 1); }

ssize_t WRAP(getline)(char **line, size_t *size, FILE *file)
{
    int is_new = !*line;
    ssize_t length = REAL(getline)(line, size, file);
    NOTE(is_new ? *line : NULL, *size);
    return length;
}

ssize_t WRAP(getdelim)(char **line, size_t *size, int end, FILE *file)
{
    int is_new = !*line;
    ssize_t length = REAL(getdelim)(line, size, end, file);
    NOTE(is_new ? *line : NULL, *size);
    return length;
}

wchar_t *WRAP(wcsdup)(const wchar_t *text)
{
    return NOTE(REAL(wcsdup)(text), (wcslen(text) + 1) * sizeof *text);
}

int WRAP(vasprintf)(char **text, const char *format, va_list values)
{
    int length = REAL(vasprintf)(text, format, values);
    NOTE(length < 0 ? NULL : *text, length + 1);
    return length;
}

int WRAP(asprintf)(char **text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = REAL(vasprintf)(text, format, values);
    va_end(values);
    NOTE(length < 0 ? NULL : *text, length + 1);
    return length;
}

/* These two allocate only if they are given no room. */
char *WRAP(realpath)(const char *path, char *room)
{
    char *found = REAL(realpath)(path, room);
    return found && !room ? NOTE(found, strnlen(found, -1UL / 2) + 1) : found;
}

char *WRAP(getcwd)(char *room, size_t size)
{
    char *found = REAL(getcwd)(room, size);
    return found && !room ? NOTE(found, strnlen(found, -1UL / 2) + 1) : found;
}

void WRAP(exit)(int status)
{
    exit_caller = __builtin_return_address(0);
    REAL(exit)(status);
}

static int is_alike(const struct block *one, const struct block *other)
{
    int at = 0;
    while (at < FRAMES && one->frames[at] == other->frames[at])
        at++;
    return at == FRAMES;
}

/* After every other destructor. A line for who called exit(), and one for each place that leaks. */
__attribute__((destructor(101))) static void report(void)
{
    static struct block groups[MOST_GROUPS];
    struct block *end = groups;
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        for (struct block *block = buckets[bucket]; block; block = block->next) {
            struct block *group = groups;
            while (group < end && !is_alike(group, block))
                group++;
            if (group == end && end < groups + MOST_GROUPS)
                *end = *block, end++->size = 0;
            if (group < end)
                group->count++, group->size += block->size;
        }
    FILE *file = REAL(fopen)(".leaks", "w");
    if (!file)
        return;
    fprintf(file, "0 0 %lx\n", (unsigned long)exit_caller);
    for (struct block *group = groups; group < end; group++, fputs("\n", file)) {
        fprintf(file, "%zx %zx", group->count, group->size);
        for (int at = 0; at < FRAMES && group->frames[at]; at++)
            fprintf(file, " %lx", (unsigned long)group->frames[at]);
    }
    fclose(file);
}

#endif
