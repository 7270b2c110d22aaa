"""Private. The engine for models: it plans games from the rules, reads replies and reviews them."""
