"""From a user's file to a Dataset.

`reader.py` picks a reader. Text and workbooks become a grid of cells, `layout.py` finds the table
in the grid, `columns.py` works out what each column holds, and `encoding.py` makes X and y.
"""

from .reader import read_table
from .table import Table

__all__ = ["Table", "read_table"]
