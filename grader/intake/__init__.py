"""Private. Folders, archives and rosters become submissions."""
