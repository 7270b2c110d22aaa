/*
 * Matric Number: Sample 04
 * Userid: sample04
 * Lab: 4
 * Lab Group Number: 5
 * Lab TA's Name: Course staff
 * Lab Session Date: 6 Apr 2006
 * Lab Session Time: 1000 - 1145
 * Title: Mastermind game
 * Purpose: A guessing game for one player.
 */

#include <stdio.h>
#include <stdlib.h>
#include <conio.h>
#include <windows.h>
#include <time.h>

void main()
{
	int Secret[4], Guess[4], Left[10];
	int Input, Black, White, k;

	system("cls");
	srand((unsigned)time(NULL));
	for (k = 0; k < 4; k++)
	{
		Secret[k] = 1 + rand() % 8;
	}

	while (1)
	{
		printf("Enter guess: ");
		scanf_s("%d", &Input);
		if (Input == 0)
		{
			printf("The answer is: %d\n", Secret[0] * 1000 + Secret[1] * 100 + Secret[2] * 10 + Secret[3]);
			break;
		}

		Black = White = 0;
		for (k = 0; k < 10; k++)
		{
			Left[k] = 0;
		}
		for (k = 3; k >= 0; k--)
		{
			Guess[k] = Input % 10;
			Input = Input / 10;
			if (Guess[k] == Secret[k])
				Black++;
			else
				Left[Secret[k]]++;
		}
		for (k = 0; k < 4; k++)
		{
			if (Guess[k] != Secret[k] && Left[Guess[k]] > 0)
			{
				White++;
				Left[Guess[k]]--;
			}
		}

		Sleep(200); // looks like the computer is thinking
		printf("Blacks: %d, whites: %d\n", Black, White);
		if (Black == 4)
		{
			printf("Congratulations, you win!\n");
			break;
		}
	}
	getch();
}
