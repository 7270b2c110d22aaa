"""Private. Takes a submission through its checks, and turns the faults found into findings."""
