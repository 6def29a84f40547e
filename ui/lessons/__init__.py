"""Guided lessons: data files, played beside the ordinary pages."""
