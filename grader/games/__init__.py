"""Private. Which games are played: planned, generated, steered to a secret, or a referee's."""
