/* C++ allows no call without a declaration, so each C++ program is given these. */
extern "C" int scanf_s(const char *, ...), printf_s(const char *, ...);
