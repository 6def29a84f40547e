"""Guided lessons: predict, then see what the engine gives."""

from ui import shell
from ui.lessons import contents

shell.guard()
contents.render()
