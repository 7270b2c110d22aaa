"""Records a run of a C or C++ program.

`probes.py` makes the program name each variable to runtime/recording.c, which logs the bytes that
change. `declared.py` reads the types from the source, and `shapes.py` has the compiler measure them.
`events.py` replays the log into `memory.py`, and `values.py` reads values from that.
"""
