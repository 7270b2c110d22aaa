"""Private. A folder or a file for each kind of check; `table` lists them."""
