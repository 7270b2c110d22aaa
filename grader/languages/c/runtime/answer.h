/* What a driver of calls uses. It includes nothing, since the program may own any standard name. */

/* A Mac puts an underscore before each symbol. */
#define GRADER_QUOTED(text) #text
#define GRADER_EXPANDED(text) GRADER_QUOTED(text)
#define GRADER_SYMBOL(name) GRADER_EXPANDED(__USER_LABEL_PREFIX__) name

#ifdef __cplusplus
extern "C" {
#endif
extern void (*const grader_calls[])(void);
extern void (*const grader_structs[])(const void *);
extern long grader_length;
long long grader_whole(void);
double grader_real(void);
char *grader_text(void);
void *grader_list(const char *type);
void grader_mark(const char *event);
void grader_open(const char *kind, const char *text, long length);
void grader_close(void);
void grader_put_whole(long long number, int is_unsigned);
void grader_put_real(double number, int is_single);
void grader_misses(const char *name);
void grader_bit_field(const char *name, long long number);
void grader_unread_field(void);

/* A pointer that is being followed. grader_follow() gives 0 if it has printed a cycle instead. */
struct grader_visit { const void *grader_to; unsigned long grader_bytes; int grader_depth; struct grader_visit *grader_next; };
int grader_follow(struct grader_visit *, const void *to, unsigned long bytes);
void grader_unfollow(const struct grader_visit *);
#ifdef __cplusplus
}
#else

/* A value's type is told to the runtime as levels: `char *a[3]` is an array, a pointer, a char. */
struct grader_level { int grader_kind; unsigned long grader_bytes; };
struct grader_void { char grader_unused; };
enum { GRADER_LEVELS = 4, GRADER_FIRST_STRUCT = 128 };
void grader_returned(const struct grader_level *, const void *);
void grader_field(const char *name, const struct grader_level *, const void *);

#define GRADER_SAME __builtin_types_compatible_p
#define GRADER_POINTS(T) (__builtin_classify_type(*(T *)0) == 5)
#define GRADER_SOLID(T) __typeof__(*__builtin_choose_expr(GRADER_SAME(T, void), (struct grader_void *)0, (T *)0))
#define GRADER_INNER(T) __typeof__(*__builtin_choose_expr(GRADER_POINTS(T), *(T *)0, (char *)0))
#define GRADER_LEVEL(T) {_Generic(*(T *)0, GRADER_STRUCTS struct grader_void: 'v', _Bool: 'b', char: 'c', \
    signed char: 'i', short: 'i', int: 'i', long: 'i', long long: 'i', unsigned char: 'u', unsigned short: 'u', \
    unsigned: 'u', unsigned long: 'u', unsigned long long: 'u', float: 'r', double: 'r', long double: 'r', \
    default: !GRADER_POINTS(T) ? '?' : GRADER_SAME(T, __typeof__((void)0, *(T *)0)) ? 'p' : 'a'), sizeof(T)}
#define GRADER_DEEPER(outer, inner) \
    typedef GRADER_INNER(outer) inner##_or_void; typedef GRADER_SOLID(inner##_or_void) inner;
#define GRADER_DESCRIBE(x) \
    typedef __typeof__(x) grader_type; typedef GRADER_SOLID(grader_type) grader_0; \
    GRADER_DEEPER(grader_0, grader_1) GRADER_DEEPER(grader_1, grader_2) GRADER_DEEPER(grader_2, grader_3) \
    struct grader_level grader_levels[] = {GRADER_LEVEL(grader_0), GRADER_LEVEL(grader_1), \
                                           GRADER_LEVEL(grader_2), GRADER_LEVEL(grader_3), {'?', 1}};
#define GRADER_FIELD(name) { GRADER_DESCRIBE(grader_it->name) grader_field(#name, grader_levels, &grader_it->name); }
#define GRADER_ANSWER(x) { \
    __auto_type grader_value = __builtin_choose_expr(GRADER_SAME(__typeof__(x), void), (x, 0), x); \
    GRADER_DESCRIBE(x) grader_returned(grader_levels, &grader_value); }
#endif
