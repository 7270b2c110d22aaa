#ifdef __cplusplus
extern "C" {
#endif
int getch(void), _getch(void), getche(void), _getche(void), kbhit(void), _kbhit(void);
int cprintf(const char *, ...);
void clrscr(void), textcolor(int), textbackground(int);
#ifdef __cplusplus
}
#endif
