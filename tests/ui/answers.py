"""The browser's side of a student's answers, which AppTest does not run."""

import json

from tests.ui.finding import slot
from ui.session.browser_store import COPIES, _Copy


def holding(entries):
    """For `stored`: a session to which the browser has reported these."""
    return {"answers": _Copy(stored=json.loads(json.dumps(entries)))}


def stored_answers(app):
    copy = slot(app, COPIES)["answers"]
    entries = (copy.stored or {}) | {key: change["value"] for key, change in copy.changes.items()}
    return {key: value for key, value in entries.items() if value is not None}


def downloaded(app):
    """What "Download my answers" builds its file from."""
    protos = [component.proto for component in app.get("bidi_component")]
    return next(json.loads(p.json) for p in protos if p.component_name == "thetalab_answers")
