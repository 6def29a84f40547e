from ui.shell.layout import CONTROLS


def control(app, key):
    """The widget that `widgets.bound` drew for a key, or None."""
    drawn = {getattr(element, "key", None) or "": element for element in app}
    return next((drawn[name] for name in drawn if name.rsplit("-", 2)[0] == key), None)


def controls(app):
    """The value of every page's every control."""
    kept = app.session_state.get("controls", {})
    return {name: value for kind in CONTROLS for name, value in kept.get(kind.__name__, kind())}


def put(app, **values):
    """Set controls, and anything else in the session, by name."""
    now = controls(app)
    app.session_state["controls"] = {
        kind.__name__: kind(**{name: values.pop(name, now[name]) for name in kind.model_fields})
        for kind in CONTROLS
    }
    for key, value in values.items():
        app.session_state[key] = value
    return app
