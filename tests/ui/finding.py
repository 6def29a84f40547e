def control(app, key):
    """The widget that `widgets.bound` drew for a key, or None."""
    drawn = {getattr(element, "key", None) or "": element for element in app}
    return next((drawn[name] for name in drawn if name.rsplit("-", 2)[0] == key), None)
