# Changes to tictactoe.c that still get full marks, and why they deserve them.
format: 1
same:
  - why: It asks for a tenth move after a draw, as the handout's main does. That earns a note.
    lines: ["for (int turn = 0; turn <= SIZE * SIZE && winner == 0; turn++) {"]
  - why: >-
      In main these change the exit status alone. At the end of winnerFound, gcc then passes on the 0
      that hasLine has just returned, so all 5,478 boards get the same answer; the compiler warns.
    lines: [return 1;, return -1;, drop return 0;]
  - why: They add a line above the board or at its left. Any layout passes.
    lines:
      - if (row >= 0) {
      - if (row > -1) {
      - 'printf(column == -1 ? " " : " | ");'
  - why: They differ only on a spot that is taken or is no spot, for which the handout has no rule.
    lines:
      - drop exit(EXIT_FAILURE);
      - "} while (spot < -1 || spot >= SIZE * SIZE || isMark(board[spot / SIZE][spot % SIZE]));"
      - "} while (spot < 0 && spot >= SIZE * SIZE || isMark(board[spot / SIZE][spot % SIZE]));"
      - "} while (spot < 0 || spot > SIZE * SIZE || isMark(board[spot / SIZE][spot % SIZE]));"
      - "} while (spot < 0 || spot >= SIZE * SIZE && isMark(board[spot / SIZE][spot % SIZE]));"
  - why: hasLine's result is only ever used as true or false.
    lines: [return 2;]
