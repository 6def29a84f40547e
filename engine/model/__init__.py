"""The network, its cost and its gradient."""
