"""A spec whose one long test prints a table, and programs that word that table in three ways."""

import json
from pathlib import Path

RIGHT = "Number: %d Square: %d"
REWORDED = {"labels": "Value: %d Power: %d", "words": "%d times itself makes %d exactly"}
ROWS_BY_SIZE = {"2 kB": 90, "20 kB": 780}

_PROGRAM = """#include <stdio.h>
int main(void) {
    int rows;
    printf("Rows: ");
    scanf("%d", &rows);
    for (int n = 1; n <= rows; n++)
        printf("LINE\\n", n, n * n);
}
"""


def write_spec(path: Path, rows: int) -> Path:
    games = [{"name": f"{n} rows", "item": "table", "transcript": _table(n)} for n in (3, rows)]
    rubric = [{"id": "table", "points": 1}, {"id": "wording", "check": "wording", "points": 1}]
    path.write_text(json.dumps({"format": 1, "name": "table", "rubric": rubric, "games": games}))
    return path


def write_program(path: Path, line: str) -> Path:
    path.write_text(_PROGRAM.replace("LINE", line))
    return path


def _table(rows: int) -> str:
    return f"Rows: <<{rows}>>\n" + "".join(RIGHT % (n, n * n) + "\n" for n in range(1, rows + 1))
