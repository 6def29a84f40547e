"""Guided lessons: predict, then see what the engine gives."""

from ui.lessons import contents

contents.render()
