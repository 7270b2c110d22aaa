/* What the parts of the runtime, which is linked into each student's program, share. */
#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* With GNU-style linkers the student's calls reach us through --wrap, which leaves the sanitizers'
 * own interceptors and any function that the student defines alone. Elsewhere our definition
 * takes the C library's place. */
#ifdef GRADER_NO_WRAP
#include <dlfcn.h>
#define WRAP(name) __attribute__((weak)) name
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#else
#define WRAP(name) __wrap_##name
#define REAL(name) ({ extern __typeof__(name) __real_##name; __real_##name; })
#endif

/* A student's global named `close` or `fork` would take the library's place, so the runtime calls
 * nothing by so ordinary a name. */
#ifdef __GLIBC__
#define LIBRARY(name) ({ extern __typeof__(name) __##name; __##name; })
#else
#define LIBRARY(name) name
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
/* Runs `round` again, on the memory of this moment, at each grader_rewind(). Returns if it cannot. */
void grader_repeat(void (*round)(void));
/* Returns if nothing is being repeated. */
void grader_rewind(void);
extern int grader_in_bulk;
extern size_t grader_stack_gap, grader_heap_gap;
