// Tic-Tac-Toe
// Two people share the keyboard.

#include <stdio.h>

#define ROWS 3
#define COLS 3
#define MARK_ONE 'X'
#define MARK_TWO 'O'

char board[ROWS][COLS];

void initBoard(void)
{
    for (int index = 0; index < ROWS * COLS; index++)
    {
        board[index / COLS][index % COLS] = (char) (index + 1);
    }
}

char as_text(char stored)
{
    if (stored == MARK_ONE || stored == MARK_TWO)
    {
        return stored;
    }
    return (char) ('0' + stored);
}

void printBoard(void)
{
    for (int row = 0; row < ROWS; row++)
    {
        printf(" %c | %c | %c\n", as_text(board[row][0]), as_text(board[row][1]), as_text(board[row][2]));
        if (row + 1 < ROWS)
        {
            printf("---+---+---\n");
        }
    }
}

void markBoard(int playerNum)
{
    int chosen_spot;
    printf("It's Player #%d's turn. Please enter a spot (1-9): ", playerNum);
    scanf("%d", &chosen_spot);
    board[(chosen_spot - 1) / COLS][(chosen_spot - 1) % COLS] = playerNum == 1 ? MARK_ONE : MARK_TWO;
}

int has_line(char mark)
{
    int found = 0;
    for (int k = 0; k < 3; k++)
    {
        found = found || (board[k][0] == mark && board[k][1] == mark && board[k][2] == mark);
        found = found || (board[0][k] == mark && board[1][k] == mark && board[2][k] == mark);
    }
    found = found || (board[0][0] == mark && board[1][1] == mark && board[2][2] == mark);
    found = found || (board[0][2] == mark && board[1][1] == mark && board[2][0] == mark);
    return found;
}

int winnerFound(void)
{
    return has_line(MARK_ONE) + 2 * has_line(MARK_TWO);
}

int main(void)
{
    int moves_made = 0;

    initBoard();
    printBoard();
    while (moves_made < ROWS * COLS && winnerFound() == 0)
    {
        markBoard(moves_made % 2 + 1);
        moves_made++;
        printBoard();
    }
    if (winnerFound() != 0)
    {
        printf("Player %d wins!\n", winnerFound());
    }
    return 0;
}
