#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

int digit_sum(int n)
{
    return n == 0 ? 0 : abs(n % 10) + digit_sum(n / 10);
}

int count_vowels(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += strchr("aeiou", tolower(*text)) != NULL;
    return count;
}

void countdown(int n)
{
    for (; n > 0; n--)
        printf("%d\n", n);
    printf("Go!\n");
}
