/* What happens before the student's main(): the seed is read, and bulk play may take over. */
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#ifndef GRADER_NO_WRAP
#include <ucontext.h>
#endif
#include <unistd.h>

#define STACK_ADDRESS ((void *)0x2000000000)
#define STACK_BYTES (16 << 20)

int grader_in_bulk;
char *grader_stack, *grader_stack_top;

/* The sanitizers reserve terabytes, so their memory cap can only be set once they have started. */
static void cap_memory(const char *allowance)
{
    unsigned long long pages = 0;
    FILE *sizes = REAL(fopen)("/proc/self/statm", "r");
    if (sizes && fscanf(sizes, "%*u %*u %*u %*u %*u %llu", &pages) == 1) {
        rlim_t bytes = pages * getpagesize() + strtoull(allowance, NULL, 10);
        setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
    }
    if (sizes)
        fclose(sizes);
}

static void take_over_streams(void)
{
    static int is_done;
    if (is_done++)
        return;
    grader_note_heap();
    grader_watch_input();
#ifdef GRADER_WORKS_BEFORE_MAIN
    if (getenv("GRADER_BULK"))
        grader_replace_streams();
#endif
}

#if defined(GRADER_WORKS_BEFORE_MAIN) && defined(__GLIBC__)
/* libc++, and libstdc++ from 13, tie cin to the stdin that they find as they are loaded. */
static void before_libraries(int count, char **words, char **environment)
{
    (void)count, (void)words;
    environ = environment;
    take_over_streams();
}
__attribute__((used, section(".preinit_array"))) static __typeof__(&before_libraries) first = before_libraries;
#endif

/* Runs before the student's own constructors, which in C++ may already draw. A Mac's linker knows
 * no priorities, so there the order of linking decides: first for C++, and last for C. */
#ifdef GRADER_NO_WRAP
__attribute__((constructor))
#else
__attribute__((constructor(102)))
#endif
static void start(int count_of_words, char **words, char **environment)
{
    uint32_t script[GRADER_MAX_DRAWS], count = 0;
    char *seed = getenv("GRADER_SEED"), *list = getenv("GRADER_DRAWS");
    while (list && *list && count < GRADER_MAX_DRAWS)
        script[count++] = strtoul(list, &list, 10);
    grader_set_chance(seed ? strtoull(seed, NULL, 10) : 0, script, count);
    if (getenv("GRADER_MEMORY"))
        cap_memory(getenv("GRADER_MEMORY"));
    take_over_streams();
    if (getenv("GRADER_NOTICES"))
        grader_watch_loops();
#if defined(GRADER_NO_WRAP) || defined(GRADER_WORKS_BEFORE_MAIN)
    if (getenv("GRADER_BULK"))
        grader_serve(NULL);
#endif
#if defined(GRADER_NO_WRAP) && !defined(GRADER_WORKS_BEFORE_MAIN)
    extern int main(int, char **, char **);
    char **own = words;
    grader_run_steps_if_alone();
    grader_take_arguments(&count_of_words, &own);
    if (own != words)
        exit(main(count_of_words, own, environment));
#endif
    (void)count_of_words, (void)words, (void)environment;
}

#ifndef GRADER_NO_WRAP
int __real_main(int, char **, char **);
static int argument_count;
static char **arguments, *stack;

static void run_main(void)
{
    void *volatile gap = IS_SANITIZED ? NULL : malloc(grader_heap_gap);
    (void)gap;
    grader_run_steps_if_alone();
    grader_take_arguments(&argument_count, &arguments);
    exit(__real_main(argument_count, arguments, environ));
}

/* main() gets a fresh stack at an address that depends on the seed alone. Some programs seed from
 * an address, and a stray read then finds the same leftovers on every run. */
static void run_on_fresh_stack(void)
{
    static ucontext_t fresh;
    if (stack != MAP_FAILED && getcontext(&fresh) == 0) {
        madvise(stack, STACK_BYTES, MADV_DONTNEED);
        fresh.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES - 65536 - grader_stack_gap};
        grader_stack = stack;
        grader_stack_top = stack + fresh.uc_stack.ss_size;
        makecontext(&fresh, run_main, 0);
        setcontext(&fresh);
    }
    run_main();
}

int __wrap_main(int argc, char **argv)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    argument_count = argc;
    arguments = argv;
    stack = IS_SANITIZED ? MAP_FAILED
                         : mmap(STACK_ADDRESS, STACK_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (getenv("GRADER_BULK") && !grader_in_bulk)
        grader_serve(run_on_fresh_stack);
    run_on_fresh_stack();
    return 0;
}
#endif
