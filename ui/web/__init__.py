"""The browser code that features share, and the Python that delivers it to the browser."""
