/*
  Matric Number: Sample 05
  Userid: sample05
  Lab: 4
  Lab Group Number: 6
  Lab TA's Name: Course staff
  Lab Session Date: 04/04/2006
  Lab Session Time: 1400 - 1545
  Title: Lab 4 - Mastermind
  Purpose: Lets the user try to crack a hidden code.
*/

#include <stdio.h>

int code[4], try[4];

occurs(d, v)
int d, v[];
{
        register i, n;

        for (i = n = 0; i < 4; i++)
                if (v[i] == d)
                        n++;
        return (n);
}

main()
{
        int i, n, b, w, x, y;

        srand(time((long *) 0));
        for (i = 4; i--; )
                code[i] = (rand() >> 4 & 7) + 1;
again:
        printf("Enter guess: ");
        scanf("%d", &n);
        if (!n) {
                printf("The answer is: ");
                for (i = 0; i < 4; i++)
                        printf("%d", code[i]);
                printf("\n");
                exit(0);
        }
        b = w = 0;
        for (i = 4; i--; n /= 10)
                if ((try[i] = n % 10) == code[i])
                        b++;
        for (i = 1; i <= 8; i++) {
                x = occurs(i, code);
                y = occurs(i, try);
                w += x < y ? x : y;
        }
        printf("Blacks: %d, whites: %d\n", b, w - b);
        if (b != 4)
                goto again;
        printf("Congratulations, you win!\n");
}
