#include <stdio.h>
#define N 3

char board[N][N];
char symbols[] = {'?', 'X', 'O'};

void initBoard(void) {
    for (int n = 0; n < N * N; n++) {
        board[n / N][n % N] = '1' + n;
    }
}

void printBoard(void) {
    for (int n = 0; n < N; n++) {
        printf("%c | %c | %c\n", board[n][0], board[n][1], board[n][2]);
        if (n != N - 1) {
            printf("---------\n");
        }
    }
}

void markBoard(int playerNum) {
    int pos;
    printf("it's player #%d's turn. please enter spot: ", playerNum);
    scanf("%d", &pos);
    board[(pos - 1) / N][(pos - 1) % N] = symbols[playerNum];
}

int winnerFound(void) {
    for (int p = 1; p <= 2; p++) {
        // across and down
        for (int a = 0; a < N; a++) {
            int across = 0, down = 0;
            for (int b = 0; b < N; b++) {
                if (board[a][b] == symbols[p]) across++;
                if (board[b][a] == symbols[p]) down++;
            }
            if (across == N || down == N) return p;
        }
        // diagonals
        int forward = 0, backward = 0;
        for (int a = 0; a < N; a++) {
            if (board[a][a] == symbols[p]) forward++;
            if (board[N - 1 - a][N - 1 - a] == symbols[p]) backward++;
        }
        if (forward == N || backward == N) return p;
    }
    return 0;
}

int main(void) {
    int used = 0, won = 0;
    initBoard();
    printBoard();
    while (!won && used < N * N) {
        markBoard(1 + used++ % 2);
        printBoard();
        won = winnerFound();
    }
    if (won) {
        printf("player %d wins!!!\n", won);
    } else {
        printf("tie game\n");
    }
    return 0;
}
