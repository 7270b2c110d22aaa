/************************************************************/
/* Matric Number: Sample 15                                 */
/* Userid: sample15                                         */
/* Lab: 4                                                   */
/* Lab Group Number: 4                                      */
/* Lab TA's Name: Course staff                              */
/* Lab Session Date: 05 April 2006                          */
/* Lab Session Time: 12pm                                   */
/* Title: Mastermind                                        */
/* Purpose: Lets the user try to crack a hidden code.       */
/************************************************************/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MIN 1
#define MAX 8

void generate(int arr[]);
int respond(int arr[], int guess);

int main(void)
{
    int arr[4], guess;

    srand(time(NULL));
    generate(arr);

    do {
        printf("Enter guess: ");
        scanf("%d", &guess);
    } while (guess != 0 && respond(arr, guess) != 4);

    if (guess)
        printf("Congratulations, you win!\n");
    else
        printf("The answer is: %d\n", ((arr[0] * 10 + arr[1]) * 10 + arr[2]) * 10 + arr[3]);
    return 0;
}

void generate(int arr[])
{
    int k;
    for (k = 0; k < 4; k++)
        arr[k] = MIN + rand() % (MAX - MIN);
}

/* Shows the result of one guess and returns the number of blacks. */
int respond(int arr[], int guess)
{
    int digit[4], stock[10] = {0};
    int k, exact = 0, found = 0;

    for (k = 0; k < 4; k++)
        stock[arr[k]]++;
    for (k = 3; k >= 0; k--) {
        digit[k] = guess % 10;
        guess /= 10;
        if (digit[k] == arr[k])
            exact++;
        if (stock[digit[k]] > 0) {
            stock[digit[k]]--;
            found++;
        }
    }
    printf("Blacks: %d, whites: %d\n", exact, found - exact);
    return exact;
}
