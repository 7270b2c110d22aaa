/* What filling.py writes after a variable that has no starting value. See fill.c. */
#pragma GCC system_header

#ifdef __cplusplus
extern "C" void *grader_fill(const volatile void *, __SIZE_TYPE__, int);
/* An object with a constructor has been set by now. */
#define GRADER_UNSET_BYTES(name) (__is_trivially_constructible(__typeof__(name)) ? sizeof name : 0)
#else
void *grader_fill(const volatile void *, __SIZE_TYPE__, int);
#define GRADER_UNSET_BYTES(name) sizeof name
#endif

#define GRADER_FILL(name, number) grader_fill(&name, GRADER_UNSET_BYTES(name), number)
/* As one more declarator, for where no statement can stand. */
#define GRADER_FILL_HERE(name, number) \
    *grader_filled_##number = (__typeof__(grader_filled_##number))GRADER_FILL(name, number)
