// Source.c : tic tac toe for the console

#include <stdio.h>
#include <stdlib.h>
#include <conio.h>
#include <windows.h>

char board[3][3];

void initBoard()
{
    for (int i = 0; i < 3; ++i)
        for (int j = 0; j < 3; ++j)
            board[i][j] = i * 3 + j + 1;
}

char Show(int i, int j)
{
    return board[i][j] <= 9 ? (char)(board[i][j] + 48) : board[i][j];
}

void printBoard()
{
    system("cls");
    for (int i = 0; i < 3; ++i)
    {
        printf_s("     |     |     \n");
        printf_s("  %c  |  %c  |  %c  \n", Show(i, 0), Show(i, 1), Show(i, 2));
        printf_s(i < 2 ? "_____|_____|_____\n" : "     |     |     \n\n");
    }
}

void markBoard(int playerNum)
{
    int nSpot = 0;
    printf_s("it's player #%d's turn. please enter spot: ", playerNum);
    scanf_s("%d", &nSpot);
    --nSpot;
    board[nSpot / 3][nSpot % 3] = (playerNum == 2) ? 'O' : 'X';
    Sleep(20);
}

int winnerFound()
{
    for (int nPlayer = 1; nPlayer <= 2; ++nPlayer)
    {
        char ch = (nPlayer == 2) ? 'O' : 'X';
        int nDown = 0, nUp = 0;
        for (int i = 0; i < 3; ++i)
        {
            int nRow = 0, nCol = 0;
            for (int j = 0; j < 3; ++j)
            {
                nRow += board[i][j] == ch;
                nCol += board[j][i] == ch;
            }
            nDown += board[i][i] == ch;
            nUp += board[2 - i][i] == ch;
            if (nRow == 3 || nCol == 3 || nDown == 3 || nUp == 3)
                return nPlayer;
        }
    }
    return 0;
}

void main()
{
    int nWinner = 0;
    initBoard();
    printBoard();
    for (int nMove = 1; nMove <= 9 && nWinner == 0; ++nMove)
    {
        markBoard(nMove % 2 ? 1 : 2);
        printBoard();
        nWinner = winnerFound();
    }
    if (nWinner)
        printf_s("player %d wins!!!\n", nWinner);
    _getch();
}
