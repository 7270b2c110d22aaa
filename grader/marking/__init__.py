"""Private. Marking by hand: the page, each marker's file, and sharing a class among markers."""
