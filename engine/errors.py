"""The one exception that bad input raises."""

from typing import Any


class InputError(ValueError):
    """The message is for notebooks. The app words `code` and `details` in the user's language."""

    def __init__(self, code: str, message: str, /, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details
