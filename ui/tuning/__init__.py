"""“Solve it” on own data: the search, and the account of it."""
