//lab 6
#include <stdio.h>
#include <stdlib.h>

char board[3][3];

void initBoard() {
    int n;
    for (n = 1; n < 10; n++) {
        board[(n-1)/3][(n-1)%3] = n;
    }
}

void printBoard() {
    int n;
    for (n = 0; n < 3; n++) {
        //cast each spot before printing
        printf(" %d | %d | %d\n", (int)board[n][0], (int)board[n][1], (int)board[n][2]);
        if (n < 2) printf("---+---+---\n");
    }
}

void markBoard(int playerNum) {
    int input;
    printf("it's player #%d's turn. please enter spot: ", playerNum);
    scanf("%i", &input);
    input -= 1;
    switch (playerNum) {
        case 1: board[input/3][input%3] = 'X'; break;
        case 2: board[input/3][input%3] = 'O'; break;
    }
}

int winnerFound() {
    int totals[8] = {0};
    int n;
    //add up every line
    for (n = 0; n < 3; n++) {
        totals[n] = board[n][0] + board[n][1] + board[n][2];
        totals[n+3] = board[0][n] + board[1][n] + board[2][n];
        totals[6] += board[n][n];
        totals[7] += board[n][2-n];
    }
    for (n = 0; n < 8; n++) {
        if (totals[n] == 3*'X') return 1;
        if (totals[n] == 3*'O') return 2;
    }
    return 0;
}

int main(int argc, char *argv[]) {
    int step = 0;
    initBoard();
    printBoard();
    while (1) {
        markBoard(step%2 + 1);
        printBoard();
        int who = winnerFound();
        if (who) {
            printf("player %d wins!!!\n", who);
            exit(0);
        }
        if (++step == 9) exit(0);
    }
}
