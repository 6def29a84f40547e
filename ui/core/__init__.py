"""What every feature builds on: the visitor's state, words, widgets, charts and long work."""

from thetalab.figures import names as names
from thetalab.figures import palette as palette
