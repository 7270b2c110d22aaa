#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { NOBODY, CROSSES, NOUGHTS };

// Row 0 and column 0 are unused so that I can count from 1.
static char board[4][4];

static void initBoard(void) {
  char next = 1;
  for (int y = 1; y <= 3; y++)
    for (int x = 1; x <= 3; x++) board[y][x] = next++;
}

static void printBoard(void) {
  putchar('\n');
  for (int y = 1; y <= 3; y++) {
    for (int x = 1; x <= 3; x++) {
      const int v = board[y][x];
      printf(" %c %s", v <= 9 ? '0' + v : v, x < 3 ? "│" : "\n");
    }
    if (y < 3) puts("───┼───┼───");
  }
  putchar('\n');
}

static void markBoard(int playerNum) {
  char line[64];
  while (true) {
    printf("it's player #%d's turn. please enter spot: ", playerNum);
    fflush(stdout);
    if (!fgets(line, sizeof line, stdin)) exit(EXIT_FAILURE);

    const long spot = strtol(line, NULL, 10);
    if (spot < 1 || spot > 9) {
      puts("Pick a number from 1 to 9.");
      continue;
    }
    char *square = &board[(spot + 2) / 3][(spot - 1) % 3 + 1];
    if (*square == 'X' || *square == 'O') {
      puts("That one is taken.");
      continue;
    }
    *square = playerNum == CROSSES ? 'X' : 'O';
    return;
  }
}

// Is there a line with its middle at (y, x), running along (dy, dx)?
static bool through(int y, int x, int dy, int dx, char mark) {
  return board[y - dy][x - dx] == mark && board[y][x] == mark &&
         board[y + dy][x + dx] == mark;
}

static bool hasWon(char mark) {
  for (int k = 1; k <= 3; k++)
    if (through(k, 2, 0, 1, mark) || through(2, k, 1, 0, mark)) return true;
  return through(2, 2, 1, 1, mark) || through(2, 2, 1, -1, mark);
}

static int winnerFound(void) {
  return hasWon('X') ? CROSSES : hasWon('O') ? NOUGHTS : NOBODY;
}

int main(void) {
  int player = CROSSES;
  initBoard();
  printBoard();
  for (int empty = 9; empty > 0; empty--) {
    markBoard(player);
    printBoard();
    const int victor = winnerFound();
    if (victor != NOBODY) {
      printf("player %d wins!!!\n", victor);
      return EXIT_SUCCESS;
    }
    player = player == CROSSES ? NOUGHTS : CROSSES;
  }
  puts("Draw: nobody wins.");
  return EXIT_SUCCESS;
}
