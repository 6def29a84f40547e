"""The one exception that bad input raises."""

from typing import Any


class InputError(ValueError):
    """The message is for notebooks. The app words `code` and `details` in the user's language."""

    def __init__(self, code: str, message: str, /, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.details = details

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickling and copying would otherwise call `__init__` with the message alone."""
        return type(self), (self.code, *self.args), vars(self)


def invalid_setting(setting: str, value: object, wanted: str) -> InputError:
    shown = repr(value)[:60]
    return InputError(
        "invalid_setting", f"{setting} must be {wanted}, not {shown}", setting=setting, value=shown
    )
