/* Tells the grader when the program is about to wait for its terminal, so that no kernel need say.
 *
 * GRADER_NOTICES asks for that. With "start" alone, stdin is left as it is.
 */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

static int is_watching;

void grader_notify(char letter)
{
    const char notice[] = {0, 033, '_', 'g', letter, 0};
    LIBRARY(write)(letter == 'w' ? STDIN_FILENO : STDOUT_FILENO, notice, sizeof notice);
}

/* Only if a read would block: a notice must never outlast the wait that it tells of. */
void grader_will_wait(void)
{
    struct termios modes;
    fd_set input = {0};
    int before = errno;
    FD_SET(STDIN_FILENO, &input);
    if (is_watching && tcgetattr(STDIN_FILENO, &modes) == 0 &&
        (modes.c_lflag & ICANON || modes.c_cc[VMIN]) &&
        !(LIBRARY(fcntl)(STDIN_FILENO, F_GETFL) & O_NONBLOCK) &&
        LIBRARY(select)(1, &input, NULL, NULL, &(struct timeval){0}) == 0)
        grader_notify('w');
    errno = before;
}

static ssize_t take(void *cookie, char *buffer, size_t size)
{
    grader_will_wait();
    return (void)cookie, LIBRARY(read)(STDIN_FILENO, buffer, size);
}

/* Defined and not wrapped, so that the C++ library's own calls come here too. */
__attribute__((weak)) ssize_t read(int fd, void *buffer, size_t size)
{
    if (fd == STDIN_FILENO)
        grader_will_wait();
#ifndef GRADER_NO_WRAP
    extern __typeof__(read) __interceptor_read __attribute__((weak));
    if (__interceptor_read)
        return __interceptor_read(fd, buffer, size);
#endif
    return LIBRARY(read)(fd, buffer, size);
}

void grader_watch_input(void)
{
    static char typed[1024];
    const char *asked = getenv("GRADER_NOTICES");
    if (!asked)
        return;
    grader_notify('s');
    is_watching = isatty(STDIN_FILENO);
    if (is_watching && strcmp(asked, "start")) {
        grader_redirect(&stdin, "r", take, NULL, NULL);
        setvbuf(stdin, typed, _IOLBF, sizeof typed);
#ifdef __GLIBC__
        stdin->_fileno = STDIN_FILENO;
#endif
    }
    errno = 0;
}
