"""Keeping track of what was tried, and the report that is handed in."""
