"""Error against the size of the training set: will more data help?"""

from ui.diagnostics import header, learning

header.render(header.title("learning_curves"))
learning.render()
