"""The shelf in the browser for all that a student answers. The lessons' frame mounts it."""

from ..session.browser_store import Shelf

ANSWERS = Shelf("answers", most=1_000, waits=True)
