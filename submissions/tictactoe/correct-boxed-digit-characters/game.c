/*********************************
 *  TIC TAC TOE  -  Assignment 6 *
 *********************************/
#include <stdio.h>

char board[3][3] = { {'1', '2', '3'}, {'4', '5', '6'}, {'7', '8', '9'} };

void initBoard(void);
void printBoard(void);
void markBoard(int playerNum);
int winnerFound(void);

int main(void)
{
	int current = 1, moves = 0, champion;

	puts("Welcome to Tic Tac Toe! Get 3 in a row.");
	puts("Player 1 is X and player 2 is O.\n");
	initBoard();
	printBoard();

	do
	{
		markBoard(current);
		printBoard();
		champion = winnerFound();
		current = (current == 1) ? 2 : 1;
	} while (champion == 0 && ++moves < 9);

	if (champion == 0)
		puts("It's a tie.");
	else
		printf("player %d wins!!!\n", champion);
	puts("Thanks for playing!");
	return 0;
}

void initBoard(void)
{
	int k;
	for (k = 0; k < 9; k++)
		board[k / 3][k % 3] = (char)('1' + k);
}

void printBoard(void)
{
	int r;
	puts("+---+---+---+");
	for (r = 0; r < 3; r++)
	{
		printf("| %c | %c | %c |\n", board[r][0], board[r][1], board[r][2]);
		puts("+---+---+---+");
	}
}

void markBoard(int playerNum)
{
	char key;
	printf("it's player #%d's turn. please enter spot: ", playerNum);
	scanf(" %c", &key);
	board[(key - '1') / 3][(key - '1') % 3] = " XO"[playerNum];
}

/* gives the player who owns all three squares, or 0 */
int owner(char a, char b, char c)
{
	if (a != b || b != c)
		return 0;
	return a == 'X' ? 1 : 2;
}

int winnerFound(void)
{
	int k, who = 0;
	for (k = 0; k < 3; k++)
	{
		who |= owner(board[k][0], board[k][1], board[k][2]);
		who |= owner(board[0][k], board[1][k], board[2][k]);
	}
	who |= owner(board[0][0], board[1][1], board[2][2]);
	who |= owner(board[2][0], board[1][1], board[0][2]);
	return who;
}
