"""A user's own pronunciations: reading them from a file, and writing sounds so that anyone can mend them."""
