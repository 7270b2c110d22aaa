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

enum { GRADER_FD = 4, GRADER_MAX_DRAWS = 256 };

void grader_set_chance(uint64_t seed, const uint32_t *draws, uint32_t count);
void grader_pass_time(int64_t nanoseconds);
void grader_serve(pid_t (*start_quickly)(void));
void grader_begin_game(void);
void grader_note_heap(void);
/* Returns the child, which has ended; or 0 if that cannot be done here. */
pid_t grader_run_and_rewind(int (*play)(void *), char *stack, size_t stack_bytes, char *stack_top);
void grader_run_steps_if_alone(void);
extern int grader_in_bulk;
