/* Puts functions of our own behind a standard stream. Each C library has its way. */
#include "runtime.h"

#include <errno.h>

#ifdef __GLIBC__

static int cannot_seek(void *cookie, off64_t *offset, int whence)
{
    (void)cookie, (void)offset, (void)whence;
    errno = ESPIPE;
    return -1;
}

void grader_redirect(FILE **stream, const char *mode, ssize_t (*take)(void *, char *, size_t),
                     ssize_t (*give)(void *, const char *, size_t), void *cookie)
{
    *stream = fopencookie(cookie, mode, (cookie_io_functions_t){take, give, cannot_seek, NULL});
}

#else

static struct redirection {
    ssize_t (*take)(void *, char *, size_t), (*give)(void *, const char *, size_t);
    void *cookie;
} redirections[3];

static int take_for(void *own, char *buffer, int size)
{
    return ((struct redirection *)own)->take(((struct redirection *)own)->cookie, buffer, size);
}

static int give_for(void *own, const char *text, int size)
{
    return ((struct redirection *)own)->give(((struct redirection *)own)->cookie, text, size);
}

/* In place, since the C++ library already holds the stream. */
void grader_redirect(FILE **stream, const char *mode, ssize_t (*take)(void *, char *, size_t),
                     ssize_t (*give)(void *, const char *, size_t), void *cookie)
{
    FILE *file = *stream;
    redirections[fileno(file)] = (struct redirection){take, give, cookie};
    file->_cookie = &redirections[fileno(file)];
    file->_read = take_for;
    file->_write = give_for;
    file->_seek = NULL;
    file->_close = NULL;
    (void)mode;
}

#endif
