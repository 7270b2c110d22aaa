/* Tic-tac-toe for two players: a model answer, with the extra-credit grid. */

#include <stdio.h>
#include <stdlib.h>

#define SIZE 3

/* A free spot holds its number, 1 to 9; a taken one holds 'X' or 'O'. */
char board[SIZE][SIZE];

void initBoard(void);
void printBoard(void);
void markBoard(int playerNum);
int winnerFound(void);
int isMark(char spot);
int hasLine(char mark);

int main(void)
{
    int winner = 0;

    initBoard();
    printBoard();
    for (int turn = 0; turn < SIZE * SIZE && winner == 0; turn++) {
        markBoard(turn % 2 + 1);
        printBoard();
        winner = winnerFound();
    }
    if (winner != 0) {
        printf("player %d wins!!!\n", winner);
    }
    return 0;
}

void initBoard(void)
{
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            board[row][column] = (char)(row * SIZE + column + 1);
        }
    }
}

void printBoard(void)
{
    for (int row = 0; row < SIZE; row++) {
        if (row > 0) {
            printf("---+---+---\n");
        }
        for (int column = 0; column < SIZE; column++) {
            char spot = board[row][column];

            printf(column == 0 ? " " : " | ");
            if (isMark(spot)) {
                printf("%c", spot);
            } else {
                printf("%d", (int)spot);
            }
        }
        printf("\n");
    }
}

/* Asks until the player names a free spot. */
void markBoard(int playerNum)
{
    int spot;

    do {
        printf("it's player #%d's turn. please enter spot: ", playerNum);
        if (scanf("%d", &spot) != 1) {
            exit(EXIT_FAILURE);
        }
        spot--; /* Players count from 1, and arrays from 0. */
    } while (spot < 0 || spot >= SIZE * SIZE || isMark(board[spot / SIZE][spot % SIZE]));
    board[spot / SIZE][spot % SIZE] = playerNum == 1 ? 'X' : 'O';
}

/* Returns the number of the player who has won, or 0. */
int winnerFound(void)
{
    if (hasLine('X')) {
        return 1;
    }
    if (hasLine('O')) {
        return 2;
    }
    return 0;
}

int isMark(char spot)
{
    return spot == 'X' || spot == 'O';
}

int hasLine(char mark)
{
    for (int i = 0; i < SIZE; i++) {
        if (board[i][0] == mark && board[i][1] == mark && board[i][2] == mark) {
            return 1;
        }
        if (board[0][i] == mark && board[1][i] == mark && board[2][i] == mark) {
            return 1;
        }
    }
    return (board[0][0] == mark && board[1][1] == mark && board[2][2] == mark)
        || (board[0][2] == mark && board[1][1] == mark && board[2][0] == mark);
}
