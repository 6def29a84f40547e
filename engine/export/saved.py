"""`open_saved(content).run` is the run in a file saved from the app."""

from ..files.export.saved import open_saved

__all__ = ["open_saved"]
