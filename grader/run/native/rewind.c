/* Runs main() in a child that shares our memory, and then puts that memory back as it was.
 *
 * Copying and tearing down page tables is most of what a fork costs, and a short game is little
 * else. The child is still a process of its own, with its own descriptors, signals and timers.
 * Whatever cannot be put back for certain makes the server go back to fork().
 */
#include "runtime.h"

#if defined(__GLIBC__) && !defined(GRADER_NO_WRAP)

#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_REGIONS = 16, MAX_BYTES = 1 << 20, SIZE_DIGITS = 12 };

/* Lives in a mapping of its own, which is therefore never rewound. */
static struct saved {
    struct { char *at; size_t bytes; } regions[MAX_REGIONS];
    size_t count, bytes;
    int unsafe, objects, sizes;
    char *heap_end, size[SIZE_DIGITS], copy[MAX_BYTES];
} *saved;
static char *heap_start;

/* Called before anything is allocated. */
void grader_note_heap(void) { heap_start = sbrk(0); }

static void keep(char *at, char *end)
{
    if (saved->count == MAX_REGIONS || (saved->bytes += end - at) > MAX_BYTES) {
        saved->unsafe = 1;
        return;
    }
    saved->regions[saved->count].at = at;
    saved->regions[saved->count++].bytes = end - at;
}

static int keep_object(struct dl_phdr_info *object, size_t size, void *unused)
{
    const ElfW(Phdr) *first = object->dlpi_phdr, *last = first + object->dlpi_phnum;
    char *base = (char *)object->dlpi_addr, *sealed = NULL;
    for (const ElfW(Phdr) *part = first; part < last; part++) {
        if (part->p_type == PT_GNU_RELRO)
            sealed = base + part->p_vaddr + part->p_memsz;
        /* The program's own thread-local variables are not rewound. */
        saved->unsafe |= part->p_type == PT_TLS && saved->objects == 0;
    }
    saved->objects++;
    for (const ElfW(Phdr) *part = first; part < last; part++) {
        char *at = base + part->p_vaddr, *end = at + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W && end > sealed)
            keep(at > sealed ? at : sealed, end);
    }
    return (void)size, (void)unused, 0;
}

static void copy_regions(int back)
{
    char *copy = saved->copy;
    for (size_t i = 0; i < saved->count; copy += saved->regions[i++].bytes)
        memcpy(back ? saved->regions[i].at : copy, back ? copy : saved->regions[i].at,
               saved->regions[i].bytes);
}

/* The first field of statm: the size of all mappings. */
static void read_size(char *size)
{
    memset(size, 0, SIZE_DIGITS);
    if (pread(saved->sizes, size, SIZE_DIGITS - 1, 0) <= 0)
        saved->unsafe = 1;
    size[strcspn(size, " ")] = '\0';
}

static void prepare(void)
{
    saved = mmap(NULL, sizeof *saved, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (saved == MAP_FAILED)
        _exit(1);
    saved->sizes = syscall(SYS_openat, AT_FDCWD, "/proc/self/statm", O_RDONLY);
    saved->heap_end = sbrk(0);
    dl_iterate_phdr(keep_object, NULL);
    keep(heap_start, saved->heap_end);
}

pid_t grader_run_and_rewind(int (*play)(void *), char *stack, size_t stack_bytes, char *stack_top)
{
    char size[SIZE_DIGITS];
    siginfo_t ended;
    if (!saved)
        prepare();
    struct saved *const kept = saved;
    if (kept->unsafe)
        return 0;
    read_size(kept->size);
    copy_regions(0);
    pid_t child = clone(play, stack_top, CLONE_VM | SIGCHLD, NULL);
    /* Not CLONE_VFORK: its wait looks like work to the watchdog, which would then never fire. */
    if (child > 0)
        syscall(SYS_waitid, P_PID, child, &ended, WEXITED | WNOWAIT, NULL);
    saved = kept;
    syscall(SYS_brk, kept->heap_end);
    copy_regions(1);
    madvise(stack, stack_bytes, MADV_DONTNEED);
    read_size(size);
    kept->unsafe |= strcmp(size, kept->size) != 0;
    return child;
}

#else

void grader_note_heap(void) {}

pid_t grader_run_and_rewind(int (*play)(void *), char *stack, size_t stack_bytes, char *stack_top)
{
    return (void)play, (void)stack, (void)stack_bytes, (void)stack_top, 0;
}

#endif
