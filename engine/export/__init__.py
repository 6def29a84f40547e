"""The released address of `open_saved`. The code is in `engine/files/export/`."""
