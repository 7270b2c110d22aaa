/* AddressSanitizer guards only the end of each global, so index -1 of the first one goes unseen.
 * Linked just before the student's code, these stand in front of it in each section. */
#include <stddef.h>

#define FENCE __attribute__((aligned(64)))

static char zeroed[64] FENCE, filled[64] FENCE = {1};
static const char constant[64] FENCE = {1};

void __asan_poison_memory_region(const volatile void *, size_t);

__attribute__((constructor(102))) static void put_up_fences(void)
{
    __asan_poison_memory_region(zeroed, sizeof zeroed);
    __asan_poison_memory_region(filled, sizeof filled);
    __asan_poison_memory_region(constant, sizeof constant);
}
