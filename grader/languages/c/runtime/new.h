/* Applies NEW to each operator new that allocates, by its mangled name: single and array, each
 * plain, nothrow, aligned, and both. None takes more than three arguments, and each of those fills
 * one register, so one wrapper fits them all. */
#define EACH_FORM_OF_NEW \
    NEW(_Znwm) \
    NEW(_Znam) \
    NEW(_ZnwmRKSt9nothrow_t) \
    NEW(_ZnamRKSt9nothrow_t) \
    NEW(_ZnwmSt11align_val_t) \
    NEW(_ZnamSt11align_val_t) \
    NEW(_ZnwmSt11align_val_tRKSt9nothrow_t) \
    NEW(_ZnamSt11align_val_tRKSt9nothrow_t)
