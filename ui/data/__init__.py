"""The sections of the page for own data."""
