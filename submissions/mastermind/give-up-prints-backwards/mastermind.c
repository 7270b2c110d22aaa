// Matric Number: Sample 14
// Userid: sample14
// Lab: 4
// Lab Group Number: 3
// Lab TA's Name: Course staff
// Lab Session Date: 04/04/2006
// Lab Session Time: 0800 - 0945
// Title: Lab 4 - Mastermind
// Purpose: A guessing game for one player.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main()
{
    int target[4], player[4];
    int num, i, d;

    srand(time(NULL));
    for(i=0; i<4; i++) target[i] = rand()%8 + 1;

    while(1)
    {
        int black = 0, white = 0;

        printf("Enter guess: ");
        scanf("%d", &num);

        if(num == 0)
        {
            printf("The answer is: ");
            for(i=0; i<4; i++) printf("%d", target[i]);
            printf("\n");
            return 0;
        }

        // take the number apart
        for(i=0; i<4; i++)
        {
            player[i] = num%10;
            num = num/10;
            if(player[i] == target[i]) black++;
        }

        // go through the digits one value at a time
        for(d=1; d<=8; d++)
        {
            int t = 0, p = 0;
            for(i=0; i<4; i++)
            {
                if(player[i] == target[i]) continue;
                if(target[i] == d) t++;
                if(player[i] == d) p++;
            }
            if(t < p) white += t;
            else white += p;
        }

        printf("Blacks: %d, whites: %d\n", black, white);
        if(black == 4)
        {
            printf("Congratulations, you win!\n");
            return 0;
        }
    }
}
