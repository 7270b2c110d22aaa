"""Plays each outcome of a turn's draws that the rules tell apart, such as a first roll of 12.

`aspects` says what tells two outcomes apart. `simulation` has the model play alone, and `plan`
lists the outcomes that it met, once for a class. `search` reaches them in one program: by
`steering` its generator where that works, and else by trying seeds. With a secret, `routes` fits
the moves to each seed's.
"""
