/* C23's keywords, for compilers that are older than they are. */
#include <stdalign.h>
#include <stdbool.h>
#define nullptr ((void *)0)
#define constexpr const
#define static_assert _Static_assert
#define thread_local _Thread_local
#define typeof __typeof__
