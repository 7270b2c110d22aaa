/************************************************************/
/* Matric Number: Sample 19                                 */
/* Userid: sample19                                         */
/* Lab: 4                                                   */
/* Lab Group Number: 2                                      */
/* Lab TA's Name: Course staff                              */
/* Lab Session Date: 6 Apr 2006                             */
/* Lab Session Time: 12pm                                   */
/* Title: Mastermind game                                   */
/* Purpose: A guessing game for one player.                 */
/************************************************************/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int key[4], attempt[4];
    int value, right = 0, close, i;

    srand(time(NULL));
    for (i = 0; i < 4; i++)
        key[i] = rand() % 8 + 1;

    while (right != 4)
    {
        int pool[9] = {0};

        printf("Enter guess: ");
        scanf("%d", &value);
        if (value == 0)
        {
            printf("The answer is: %d%d%d%d\n", key[0], key[1], key[2], key[3]);
            return 0;
        }

        right = 0;
        close = 0
        for (i = 3; i >= 0; i--)
        {
            attempt[i] = value % 10;
            value /= 10;
            if (attempt[i] == key[i])
                right++;
            else
                pool[key[i]]++;
        }
        for (i = 0; i < 4; i++)
            if (attempt[i] != key[i] && pool[attempt[i]]-- > 0)
                close++;
        printf("Blacks: %d, whites: %d\n", right, close);
    }
    printf("Congratulations, you win!\n");
    return 0;
}
