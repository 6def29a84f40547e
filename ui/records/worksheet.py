"""The store in the browser for all that a student answers. The lessons' frame mounts it."""

from ..session.browser_store import BrowserStore

ANSWERS = BrowserStore("answers", most=1_000, waits=True)
