/* Two-player tic-tac-toe. */
#include <stdio.h>

#define SIZE 3

char board[SIZE][SIZE];

/* Every way to win, as spot numbers. */
const int LINES[8][3] = {
    {1, 2, 3}, {4, 5, 6}, {7, 8, 9},
    {1, 4, 7}, {2, 5, 8}, {3, 6, 9},
    {1, 5, 9}, {3, 5, 7}
};

char *cell(int spot)
{
    return &board[(spot - 1) / SIZE][(spot - 1) % SIZE];
}

void initBoard(void)
{
    for (int spot = 1; spot <= 9; spot++)
        *cell(spot) = (char)spot;
}

void printBoard(void)
{
    for (int spot = 1; spot <= 9; spot++) {
        char value = *cell(spot);

        if (value == 'X' || value == 'O')
            printf(" %c", value);
        else
            printf(" %d", (int)value);

        if (spot % SIZE != 0)
            printf(" |");
        else if (spot < 9)
            printf("\n---+---+---\n");
    }
    printf("\n");
}

void markBoard(int playerNum)
{
    int spot;

    printf("it's player #%d's turn. please enter spot: ", playerNum);
    scanf("%d", &spot);
    *cell(spot) = playerNum == 1 ? 'X' : 'O';
}

int winnerFound(void)
{
    for (int i = 0; i < 8; i++) {
        char first = *cell(LINES[i][0]);

        if (first == *cell(LINES[i][1]) && first == *cell(LINES[i][2]))
            return first == 'X' ? 1 : 2;
    }
    return 0;
}

int main(void)
{
    initBoard();
    printBoard();
    for (int turn = 0; turn < 9; turn++) {
        markBoard(turn % 2 + 1);
        printBoard();

        int result = winnerFound();
        if (result != 0) {
            printf("player %d wins!!!\n", result);
            break;
        }
    }
    return 0;
}
