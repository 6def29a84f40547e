"""Warnings that stand beside a score on any page: about the data, the split or the run."""
