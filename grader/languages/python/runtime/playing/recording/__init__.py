"""Records a game step by step, with its variables. It is loaded only when a recording is asked for."""
