#ifndef GRADER_WINDOWS_H
#define GRADER_WINDOWS_H
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef int BOOL;
typedef unsigned short WORD;
typedef unsigned DWORD, UINT;
typedef void *HANDLE;
typedef struct { short X, Y; } COORD;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define STD_INPUT_HANDLE 0
#define STD_OUTPUT_HANDLE 1
#define CP_UTF8 65001
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8

#ifdef __cplusplus
extern "C" {
#endif
void Sleep(DWORD), grader_move_cursor(int, int);
DWORD GetTickCount(void);
#ifdef __cplusplus
}
#endif

static __inline BOOL grader_ignore(int unused, ...) { return (void)unused, 1; }
static __inline BOOL SetConsoleCursorPosition(HANDLE screen, COORD to)
{
    return (void)screen, grader_move_cursor(to.X, to.Y), 1;
}
#define GetStdHandle(which) ((HANDLE)0)
#define SetConsoleTextAttribute(...) grader_ignore(0, __VA_ARGS__)
#define SetConsoleOutputCP(...) grader_ignore(0, __VA_ARGS__)
#define SetConsoleCP(...) grader_ignore(0, __VA_ARGS__)
#define SetConsoleTitle(...) grader_ignore(0, __VA_ARGS__)
#define Beep(...) grader_ignore(0, __VA_ARGS__)
#endif
