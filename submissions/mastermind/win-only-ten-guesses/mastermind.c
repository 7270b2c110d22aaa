/*
 * Matric Number: Sample 13
 * Userid: sample13
 * Lab: 4
 * Lab Group Number: 2
 * Lab TA's Name: Course staff
 * Lab Session Date: 6 Apr 2006
 * Lab Session Time: 1400 - 1545
 * Title: Mastermind game
 * Purpose: Gives black and white hints for each try.
 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROWS 10
#define PEGS 4

int main(void)
{
	int hidden[PEGS], copy[PEGS], row[PEGS];
	int turn, typed, black, white, m, n;

	srand(time(NULL));
	for (m = 0; m < PEGS; m++)
		hidden[m] = rand() % 8 + 1;

	for (turn = 1; turn <= ROWS; turn++) {
		printf("Enter guess: ");
		scanf("%d", &typed);
		if (typed == 0) {
			printf("The answer is: %d%d%d%d\n", hidden[0], hidden[1], hidden[2], hidden[3]);
			break;
		}

		black = white = 0;
		for (m = PEGS - 1; m >= 0; m--) {
			row[m] = typed % 10;
			typed /= 10;
			copy[m] = hidden[m];
			if (row[m] == copy[m]) {
				black++;
				copy[m] = 0;
				row[m] = 9;
			}
		}
		for (m = 0; m < PEGS; m++)
			for (n = 0; n < PEGS; n++)
				if (row[m] == copy[n]) {
					white++;
					copy[n] = 0;
					break;
				}

		printf("Blacks: %d, whites: %d\n", black, white);
		if (black == PEGS) {
			printf("Congratulations, you win!\n");
			break;
		}
	}
	return 0;
}
