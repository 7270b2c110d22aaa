/*
 * Tic-tac-toe.
 * The players take turns typing the number of a square.
 */
#include <stdio.h>

char board[3][3];

void initBoard(void)
{
    int row, col, label = 1;

    for (row = 0; row < 3; row++)
        for (col = 0; col < 3; col++)
            board[row][col] = label++;
}

void printBoard(void)
{
    int row, col;

    for (row = 0; row < 3; row++)
    {
        if (row > 0)
            printf("---+---+---\n");
        for (col = 0; col < 3; col++)
        {
            int value = (int) board[row][col];

            if (col > 0)
                printf(" |");
            if (value >= 1 && value <= 9)
                printf(" %d", value);
            else
                printf(" %c", (char) value);
        }
        printf("\n");
    }
}

void markBoard(int playerNum)
{
    int square, row, col;

    printf("it's player #%d's turn. please enter spot: ", playerNum);
    scanf("%d", &square);
    row = (square - 1) / 3;
    col = (square - 1) % 3;
    if (playerNum == 1)
        board[row][col] = 'X';
    else if (playerNum == 2)
        board[row][col] = '0';
}

int matches(char one, char two, char three)
{
    return one == two && two == three;
}

int winnerFound(void)
{
    int line;

    for (line = 0; line < 3; line++)
    {
        if (matches(board[line][0], board[line][1], board[line][2]) ||
            matches(board[0][line], board[1][line], board[2][line]))
            return board[line][line] == 'X' ? 1 : 2;
    }
    if (matches(board[0][0], board[1][1], board[2][2]) ||
        matches(board[0][2], board[1][1], board[2][0]))
        return board[1][1] == 'X' ? 1 : 2;
    return 0;
}

int main(void)
{
    int filled, outcome = 0;

    initBoard();
    printBoard();
    for (filled = 0; outcome == 0 && filled < 9; filled++)
    {
        markBoard(filled % 2 == 0 ? 1 : 2);
        printBoard();
        outcome = winnerFound();
    }
    if (outcome > 0)
        printf("player %d wins!!!\n", outcome);
    return 0;
}
