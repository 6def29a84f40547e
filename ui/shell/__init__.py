"""What surrounds every page. Start at `layout.py`."""
