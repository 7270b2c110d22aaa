/* ASS6.C -- NOUGHTS AND CROSSES */

#include <stdio.h>

char board[3][3];

main()
{
        register t, new;

        initBoard();
        printBoard();
        t = 0;
again:
        markBoard((t & 1) + 1);
        printBoard();
        if (new = winnerFound()) {
                printf("player %d wins!!!\n", new);
                exit(0);
        }
        if (++t < 9)
                goto again;
        exit(0);
}

initBoard()
{
        int i;

        for (i = 0; i < 9; i++)
                board[i/3][i%3] = i + 1;
}

putspot(c, after)
int c;
char *after;
{
        printf(c > 9 ? "%c%s" : "%d%s", c, after);
}

printBoard()
{
        int i;

        for (i = 0; i < 3; i++) {
                if (i)
                        printf("-----\n");
                putspot(board[i][0], "|");
                putspot(board[i][1], "|");
                putspot(board[i][2], "\n");
        }
}

markBoard(playerNum)
int playerNum;
{
        int n;

        printf("it's player #%d's turn. please enter spot: ", playerNum);
        scanf("%d", &n);
        n--;
        board[n/3][n%3] = playerNum == 1 ? 'X' : 'O';
}

same(at, step)
{
        int c = board[at/3][at%3], k;

        for (k = 0; k < 2; k++) {
                at += step;
                if (board[at/3][at%3] != c)
                        return 0;
        }
        return c == 'X' ? 1 : 2;
}

winnerFound()
{
        int i, w;

        for (i = 0; i < 3; i++)
                if ((w = same(3*i, 1)) || (w = same(i, 3)))
                        return w;
        return (w = same(0, 4)) ? w : same(2, 2);
}
