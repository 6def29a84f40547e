"""The sections of the three diagnostic pages."""
