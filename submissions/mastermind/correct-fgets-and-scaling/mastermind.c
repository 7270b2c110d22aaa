// Matric Number: Sample 03
// Userid: sample03
// Lab: 4
// Lab Group Number: 4
// Lab TA's Name: Course staff
// Lab Session Date: 05 April 2006
// Lab Session Time: 12pm
// Title: Mastermind
// Purpose: Gives black and white hints for each try.

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  int blacks;
  int whites;
} Score;

static int random_between(int low, int high) {
  return low + (int)((high - low + 1) * (rand() / (RAND_MAX + 1.0)));
}

static int ask(void) {
  char line[64];
  fprintf(stdout, "Enter guess: ");
  fflush(stdout);
  if (fgets(line, sizeof line, stdin) == NULL) return 0;
  return atoi(line);
}

static Score compare(const int *code, int number) {
  int guess[4] = {number / 1000, number / 100 % 10, number / 10 % 10, number % 10};
  bool taken[4] = {false};
  Score score = {0, 0};

  for (int i = 0; i < 4; i++) {
    taken[i] = guess[i] == code[i];
    if (taken[i]) score.blacks++;
  }
  for (int i = 0; i < 4; i++) {
    if (guess[i] == code[i]) continue;
    for (int j = 0; j < 4; j++) {
      if (!taken[j] && guess[i] == code[j]) {
        taken[j] = true;
        score.whites++;
        break;
      }
    }
  }
  return score;
}

int main(void) {
  int code[4];
  srand(time(NULL));
  for (int i = 0; i < 4; i++) code[i] = random_between(1, 8);

  for (int number = ask(); number != 0; number = ask()) {
    Score score = compare(code, number);
    printf("Blacks: %d, whites: %d\n", score.blacks, score.whites);
    if (score.blacks == 4) {
      puts("Congratulations, you win!");
      return EXIT_SUCCESS;
    }
  }
  printf("The answer is: ");
  for (int i = 0; i < 4; i++) putchar('0' + code[i]);
  putchar('\n');
  return EXIT_SUCCESS;
}
