"""What every feature builds on: the visitor's state, words, widgets, charts and long work."""
