"""Guided lessons: predict, then see what the engine gives."""

from ui.lessons import contents
from ui.shell import layout

layout.guard()
contents.render()
