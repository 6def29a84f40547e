"""Error against the size of the training set: will more data help?"""

from ui import shell
from ui.diagnostics import header, learning

shell.guard()
header.render(header.title("learning_curves"))
learning.render()
