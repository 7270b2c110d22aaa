# Changes to mastermind.c that still get full marks, and why they deserve them.
format: 1
same:
  - why: The first value of blacks is only compared with 4, and is replaced before it is printed.
    lines:
      - int number, blacks = 1, whites;
      - int number, blacks = -1, whites;
  - why: These change main's exit status alone, which the assignment leaves open.
    lines: [return 1;, return -1;, drop return 0;]
  - why: A line break at the very end of the output is one that a handout cannot show.
    lines: ['drop printf("\n");']
  - why: The secret never holds a 0, so that digit adds nothing.
    lines: ["for (int digit = 0; digit <= HIGHEST_DIGIT; digit++) {"]
  - why: When the two counts are equal, either is the lesser.
    lines: ["shared += in_secret <= in_guess ? in_secret : in_guess;"]
