"""Everything on screen: the shell, controls, charts and words."""
