/************************************************************/
/* Matric Number: Sample 11                                 */
/* Userid: sample11                                         */
/* Lab: 4                                                   */
/* Lab Group Number: 6                                      */
/* Lab TA's Name: Course staff                              */
/* Lab Session Date: 04/04/2006                             */
/* Lab Session Time: 12pm                                   */
/* Title: Lab 4 - Mastermind                                */
/* Purpose: Code-breaking game against the computer.        */
/************************************************************/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int get_blacks(int [], int []);
int get_whites(int [], int []);

int main(void)
{
    int ans[4], gs[4], n, i, nb = 0;

    srand(time(NULL));
    for (i = 0; i < 4; ++i)
        ans[i] = (rand() % 8) + 1;

    do
    {
        printf("Enter guess: ");
        scanf("%d", &n);
        if (n > 0)
        {
            gs[0] = n / 1000;
            gs[1] = n / 100 - gs[0] * 10;
            gs[2] = n / 10 - gs[0] * 100 - gs[1] * 10;
            gs[3] = n % 10;
            nb = get_blacks(ans, gs);
            printf("Blacks: %d, whites: %d\n", nb, get_whites(ans, gs));
        }
    } while (n > 0 && nb < 4);

    if (nb == 4)
        printf("Congratulations, you win!\n");
    else
        printf("The answer is: %d%d%d%d\n", ans[0], ans[1], ans[2], ans[3]);
    return 0;
}

int get_blacks(int ans[], int gs[])
{
    int i, count = 0;

    for (i = 0; i < 4; ++i)
        count += (ans[i] == gs[i]);
    return count;
}

int get_whites(int ans[], int gs[])
{
    int done[4] = {0, 0, 0, 0};
    int i, j, count = 0;

    for (i = 0; i < 4; ++i)
        for (j = 0; j < 4; ++j)
            if (gs[i] == ans[j] && done[j] == 0)
            {
                done[j] = 1;
                ++count;
                break;
            }
    return count;
}
