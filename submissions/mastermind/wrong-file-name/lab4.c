/*
  Matric Number: Sample 20
  Userid: sample20
  Lab: 4
  Lab Group Number: 3
  Lab TA's Name: Course staff
  Lab Session Date: 04/04/2006
  Lab Session Time: 1000 - 1145
  Title: Lab 4 - Mastermind
  Purpose: Lets the user try to crack a hidden code.
*/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void toArray(int n, int out[]) {
	int i;
	for (i = 3; i >= 0; i--) {
		out[i] = n % 10;
		n /= 10;
	}
}

int main() {
	int secretNum = 0, guessNum, s[4], g[4], i, j;

	srand(time(NULL));
	for (i = 0; i < 4; i++)
		secretNum = secretNum * 10 + rand() % 8 + 1;

	while (1) {
		int numBlack = 0, numSame = 0;

		printf("Enter guess: ");
		scanf("%d", &guessNum);
		if (guessNum == 0) {
			printf("The answer is: %d\n", secretNum);
			break;
		}
		toArray(secretNum, s);
		toArray(guessNum, g);
		for (i = 0; i < 4; i++)
			if (s[i] == g[i]) numBlack++;
		for (i = 0; i < 4; i++) {
			for (j = 0; j < 4 && s[j] != g[i]; j++)
				;
			if (j < 4) {
				s[j] = 0;
				numSame++;
			}
		}
		printf("Blacks: %d, whites: %d\n", numBlack, numSame - numBlack);
		if (numBlack == 4) {
			printf("Congratulations, you win!\n");
			break;
		}
	}
	return 0;
}
