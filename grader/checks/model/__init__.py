"""Grades a program against a model: the rules of its game, written in Python.

A model says what a right program does on one turn. The engine runs it in two ways. With no reply
at hand, it *writes* the right output, and so learns where each move leads and plans games. With a
program's reply at hand, it *reads* that reply, and notes where the two differ.

The terms, from small to large:

- A *message* is one of the spec's texts, with *blanks* for values. A *match* is where one was found
  in a *reply*, which is all that a program printed after one move.
- A *position* is the model's state and the game's secret. A *step* is one turn from a position.
- A *mismatch* is one difference between a reply and the rules. Its *suspects* are the rubric items
  that may be to blame. It becomes a `Fault` once it is charged to one of them.
- A *review* is a whole game, read turn by turn.
- A *deal* is a place in the rules where a secret is drawn. A *probe* is a fixed game that is played
  to learn which secret a program drew.
- A *case* is a class of turns that the model holds to be alike, so that one of them is enough.

Start at `playing.py`. `ModelRun` does all the playing, and `give_verdict` all the judging.
"""
