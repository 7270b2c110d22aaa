/* Stand-ins for the calls of Windows and Turbo C. Clearing the screen and pausing print nothing and wait for nothing.
 * Every function is weak, so a student's own function of the same name wins. */
#include "runtime.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#ifdef __GLIBC__
#include <stdio_ext.h>
#define DROP_INPUT() __fpurge(stdin)
#define NEXT_BUFFERED (stdin->_IO_read_ptr < stdin->_IO_read_end ? *stdin->_IO_read_ptr : 0)
#define IS_MID_LINE __fpending(stdout)
#else
#define DROP_INPUT() fpurge(stdin)
#define NEXT_BUFFERED (stdin->_r > 0 ? *stdin->_p : 0)
#define IS_MID_LINE (stdout->_p > stdout->_bf._base)
#endif

#define WEAK __attribute__((weak))

enum { MAX_TARGETS = 16 };

int64_t grader_uptime(void);

int WRAP(system)(const char *command)
{
    static const char *const silent[] = {"cls", "clear", "pause", "color", "title", "mode", "chcp"};
    char word[16] = "", more;
    double seconds;
    if (!command)
        return 1;
    sscanf(command + strspn(command, " @"), "%15[A-Za-z]", word);
    for (size_t i = 0; i < sizeof silent / sizeof *silent; i++)
        if (!strcasecmp(word, silent[i]))
            return 0;
    if (sscanf(command, " sleep %lf %c", &seconds, &more) == 1)
        return grader_pass_time(seconds * 1e9), 0;
    return REAL(system)(command);
}

int WRAP(fflush)(FILE *stream)
{
    if (stream == stdin && getenv("GRADER_FLUSH_DROPS"))
        return DROP_INPUT(), 0;
    return REAL(fflush)(stream);
}

WEAK int getch(void)
{
    /* A console's getch() never sees the Enter that ended an earlier line. */
    if (NEXT_BUFFERED == '\n')
        getchar();
    int key = getchar();
    return key == '\n' ? '\r' : key;
}

/* Text that is placed row by row still reads as lines. */
void grader_move_cursor(int x, int y)
{
    static int row = -1;
    if (y != row && IS_MID_LINE)
        putchar('\n');
    row = y;
    (void)x;
}

WEAK int _getch(void) { return getch(); }
WEAK int getche(void) { return getch(); }
WEAK int _getche(void) { return getch(); }
WEAK int kbhit(void) { return 1; }
WEAK int _kbhit(void) { return 1; }
WEAK void clrscr(void) {}
WEAK void gotoxy(int x, int y) { grader_move_cursor(x, y); }
WEAK void textcolor(int colour) { (void)colour; }
WEAK void textbackground(int colour) { (void)colour; }
WEAK void Sleep(unsigned milliseconds) { grader_pass_time(milliseconds * 1000000LL); }
WEAK void _sleep(unsigned milliseconds) { Sleep(milliseconds); }
WEAK void delay(unsigned milliseconds) { Sleep(milliseconds); }
WEAK unsigned GetTickCount(void) { return grader_uptime() / 1000000; }

/* The _s functions take a size after each string or character, which scanf must not see. */
static int scan(FILE *stream, const char *text, const char *format, va_list arguments)
{
    void *t[MAX_TARGETS] = {0};
    int count = 0;
    for (const char *at = format; count < MAX_TARGETS && (at = strchr(at, '%')) && *++at; at++) {
        int stores = *at != '*' && *at != '%';
        at += strspn(at, "*0123456789hlLzjt");
        if (stores)
            t[count++] = va_arg(arguments, void *);
        if (stores && *at && strchr("sc[", *at))
            (void)va_arg(arguments, unsigned);
        if (!*at)
            break;
    }
#define TARGETS t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8], t[9], t[10], t[11], t[12], \
                t[13], t[14], t[15]
    return stream ? fscanf(stream, format, TARGETS) : sscanf(text, format, TARGETS);
}

#define FORWARD(call) \
    va_list rest; \
    va_start(rest, format); \
    int result = call; \
    va_end(rest); \
    return result

WEAK int scanf_s(const char *format, ...) { FORWARD(scan(stdin, NULL, format, rest)); }
WEAK int fscanf_s(FILE *in, const char *format, ...) { FORWARD(scan(in, NULL, format, rest)); }
WEAK int sscanf_s(const char *in, const char *format, ...) { FORWARD(scan(NULL, in, format, rest)); }
WEAK int printf_s(const char *format, ...) { FORWARD(vprintf(format, rest)); }
WEAK int cprintf(const char *format, ...) { FORWARD(vprintf(format, rest)); }
WEAK int fprintf_s(FILE *out, const char *format, ...) { FORWARD(vfprintf(out, format, rest)); }

WEAK int sprintf_s(char *out, size_t size, const char *format, ...)
{
    FORWARD(vsnprintf(out, (unsigned)size, format, rest));
}

WEAK int strcpy_s(char *to, size_t size, const char *from) { return (void)size, strcpy(to, from), 0; }
WEAK int strcat_s(char *to, size_t size, const char *from) { return (void)size, strcat(to, from), 0; }

WEAK int fopen_s(FILE **file, const char *path, const char *mode)
{
    return (*file = fopen(path, mode)) ? 0 : errno;
}

WEAK char *gets_s(char *line, size_t size)
{
    if (!fgets(line, size, stdin))
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    return line;
}

WEAK char *itoa(int value, char *text, int base)
{
    sprintf(text, base == 16 ? "%x" : base == 8 ? "%o" : "%d", value);
    return text;
}

WEAK char *_itoa(int value, char *text, int base) { return itoa(value, text, base); }
