/* What a copy of the program that can be recorded calls. See recording.c. */
#pragma once
#pragma GCC system_header

/* Every variable needs an address. */
#define register

typedef __SIZE_TYPE__ grader_size;
/* The kinds of value that recording/shapes.py knows. */
enum { GRADER_OTHER, GRADER_SIGNED, GRADER_UNSIGNED, GRADER_REAL, GRADER_CHAR, GRADER_BOOL, GRADER_STRING };

#ifdef __cplusplus
extern "C" {
#endif
void grader_entering(unsigned), grader_leaving(int), grader_step(unsigned);
void grader_variable(unsigned, unsigned, unsigned, const volatile void *, unsigned, ...);
int grader_tested(int), grader_later(void (*)(void));
void *grader_malloc(grader_size), *grader_calloc(grader_size, grader_size);
void *grader_realloc(void *, grader_size), grader_free(const void *);
unsigned grader_begin_lambda(void);
void grader_end_lambda(unsigned *);
void *grader_watched(const volatile void *, grader_size);
char *grader_strdup(const char *);
#ifdef __cplusplus
}

template <class T> struct grader_form { enum { is = __is_enum(T) ? GRADER_SIGNED : GRADER_OTHER }; };
template <class T> struct grader_form<const T> : grader_form<T> {};
template <template <class, class, class> class Text, class Traits, class Allocator>
struct grader_form<Text<char, Traits, Allocator> > { enum { is = sizeof(Text<char, Traits, Allocator>) == 32 ? GRADER_STRING : GRADER_OTHER }; };
#define GRADER_IS(type, kind) template <> struct grader_form<type> { enum { is = kind }; };
GRADER_IS(char, GRADER_CHAR) GRADER_IS(signed char, GRADER_CHAR) GRADER_IS(bool, GRADER_BOOL)
GRADER_IS(short, GRADER_SIGNED) GRADER_IS(int, GRADER_SIGNED) GRADER_IS(long, GRADER_SIGNED)
GRADER_IS(long long, GRADER_SIGNED) GRADER_IS(unsigned char, GRADER_UNSIGNED)
GRADER_IS(unsigned short, GRADER_UNSIGNED) GRADER_IS(unsigned, GRADER_UNSIGNED)
GRADER_IS(unsigned long, GRADER_UNSIGNED) GRADER_IS(unsigned long long, GRADER_UNSIGNED)
GRADER_IS(float, GRADER_REAL) GRADER_IS(double, GRADER_REAL) GRADER_IS(long double, GRADER_REAL)
#define GRADER_KIND(x) (grader_size)grader_form<__typeof__(x)>::is

template <class T> typename T::value_type &grader_item(const T &);

/* The library's containers get their blocks here too. Its other forms of new and delete call these. */
__attribute__((weak)) void *operator new(grader_size size)
{
    void *block = grader_malloc(size ? size : 1);
    if (!block)
        __builtin_abort();
    return block;
}
__attribute__((weak)) void operator delete(void *block) throw() { grader_free(block); }

#else

/* A program may make a macro of `int`, which must not reach the list below. */
typedef short grader_s; typedef int grader_i; typedef long grader_l; typedef long long grader_ll;
typedef unsigned char grader_uc; typedef unsigned short grader_us; typedef unsigned grader_u;
typedef unsigned long grader_ul; typedef unsigned long long grader_ull;
typedef float grader_f; typedef double grader_d; typedef long double grader_ld;
#define GRADER_KIND(x) (grader_size)_Generic((x), char: GRADER_CHAR, signed char: GRADER_CHAR, \
    grader_s: GRADER_SIGNED, grader_i: GRADER_SIGNED, grader_l: GRADER_SIGNED, grader_ll: GRADER_SIGNED, \
    grader_uc: GRADER_UNSIGNED, grader_us: GRADER_UNSIGNED, grader_u: GRADER_UNSIGNED, \
    grader_ul: GRADER_UNSIGNED, grader_ull: GRADER_UNSIGNED, grader_f: GRADER_REAL, grader_d: GRADER_REAL, \
    grader_ld: GRADER_REAL, _Bool: GRADER_BOOL, default: GRADER_OTHER)

#endif
