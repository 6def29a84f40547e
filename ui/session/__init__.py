"""What the server remembers for one visitor. Start at `state.py`."""
