"""Plays each outcome of a turn's draws that the rules tell apart, such as a first roll of 12.

`aspects` says what tells two outcomes apart.

Once for a class, `plan` lists the outcomes. Its `survey` finds them in games of the model's own,
which `simulation` runs, and `required` decides which of them a right program is sure to show.

For each program, `search` reaches them: by `steering` its generator where that works, and else by
trying seeds. `games` plays for both. With a secret, `routes` fits the moves to each seed's.
"""
