/* What the parts of the runtime, which is linked into each student's program, share. */
#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

/* With GNU-style linkers the student's calls reach us through --wrap, which leaves the sanitizers'
 * own interceptors and any function that the student defines alone. Elsewhere our definition
 * takes the C library's place. */
#ifdef GRADER_NO_WRAP
#include <dlfcn.h>
#define WRAP(name) __attribute__((weak)) name
#define REAL(name) ({ static __typeof__(&name) found; found ? found : (found = dlsym(RTLD_NEXT, #name)); })
#else
#define WRAP(name) __wrap_##name
#define REAL(name) ({ extern __typeof__(name) __real_##name; __real_##name; })
#endif

/* A student's global named `close` or `fork` would take the library's place, so the runtime calls
 * nothing by so ordinary a name. */
#if defined(GRADER_NO_WRAP)
#define LIBRARY(name) REAL(name)
#elif defined(__GLIBC__)
#define LIBRARY(name) ({ extern __typeof__(name) __##name; __##name; })
#else
#error "C and C++ need glibc on Linux. With musl, as on Alpine, use a Debian or Ubuntu image."
#endif

enum { GRADER_FD = 4, GRADER_MAX_DRAWS = 256 };

#ifdef GRADER_NO_WRAP
#define IS_SANITIZED 0
#else
extern void __asan_init(void) __attribute__((weak));
#define IS_SANITIZED (__asan_init != NULL)
#endif

void grader_set_chance(uint64_t seed, const void *draws, uint32_t count);
void grader_pass_time(int64_t nanoseconds);
/* Returns only in a fork, which is to play one game. `play_game`, if any, runs main(). */
void grader_serve(void (*play_game)(void));
void grader_end_game(int exit_status);
void grader_run_steps_if_alone(void);
void grader_take_arguments(int *count, char ***arguments);
void grader_note_heap(void);
/* Sends the grader a notice through the terminal; see run/notices.py. */
void grader_notify(char letter);
void grader_watch_input(void);
/* Call it before anything that waits for the standard input. */
void grader_will_wait(void);
void grader_replace_streams(void);
/* Makes `*stream` use these two. Only on a Mac does it stay the same object. */
void grader_redirect(FILE **stream, const char *mode, ssize_t (*take)(void *, char *, size_t),
                     ssize_t (*give)(void *, const char *, size_t), void *cookie);
/* Starts looking, in this process, for a loop that cannot end. */
void grader_watch_loops(void);
/* Gives `visit` each stretch of memory that holds variables or blocks. False if that is not all. */
int grader_each_region(void (*visit)(char *at, char *end));
/* Runs `round` again, on the memory of this moment, at each grader_rewind(). Returns if it cannot. */
void grader_repeat(void (*round)(void));
/* Returns if nothing is being repeated. */
void grader_rewind(void);
extern int grader_in_bulk;
/* That of main(), if it has one of ours. */
extern char *grader_stack, *grader_stack_top;
extern size_t grader_stack_gap, grader_heap_gap;
