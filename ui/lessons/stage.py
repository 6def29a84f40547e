"""Which step the student is on, and setting the experiment and the pages' controls up for it."""

from urllib.parse import urlencode

import streamlit as st

from engine.errors import InputError

from .. import routes, state, text
from ..player import session
from . import notebook, shelf
from .controls import LEFTOVERS
from .findings import Findings
from .lesson import Setup
from .shelf import Fault, Place


def find(name: str, number: int) -> Place | None:
    places = shelf.lessons().get(name, [])
    return (
        None if isinstance(places, Fault) or not 0 < number <= len(places) else places[number - 1]
    )


def current() -> Place | None:
    at = st.session_state.get("lesson_at")
    return at and find(*at)


def findings(place: Place) -> Findings:
    kept = st.session_state.get("lesson_findings")
    if kept is None or kept.place is not place:
        kept = st.session_state["lesson_findings"] = Findings(place)
    return kept


def is_revealed(place: Place) -> bool:
    return not place.step.question or notebook.entry(place.key).done


def setup(place: Place) -> Setup:
    """The one that belongs on screen now."""
    own = place.setups[""]
    return own if is_revealed(place) else place.setups.get("before", own)


def holds_back(place: Place) -> bool:
    """With nothing else to show before the prediction, the page must wait for it."""
    return not is_revealed(place) and "before" not in place.setups


def go_to(place: Place) -> None:
    """For callbacks.

    A click in the same instant as a request from the live view would rerun only that fragment.
    """
    _set_up(place)
    st.rerun()


def _set_up(place: Place) -> None:
    page, experiment, controls = setup(place)
    state.use(experiment)
    session.pin(False)
    for key, value in [*controls, *dict.fromkeys(LEFTOVERS).items()]:
        st.session_state[key] = value
        if value is None:
            del st.session_state[key]
    st.session_state.update(lesson_at=(place.name, place.number), lesson_page=page)
    st.session_state["player_cue"] = page == "playground" and not holds_back(place)
    if not place.step.question:
        notebook.write(place.key, done=True)


def reveal(place: Place, answer: float | None) -> None:
    """The first answer stands."""
    if not is_revealed(place):
        notebook.write(place.key, done=True, answer=answer)
    go_to(place)


def leave(page: str) -> None:
    st.session_state.update(lesson_at=None, lesson_findings=None, lesson_page=page)
    st.rerun()


def address(place: Place) -> str:
    root = (st.context.url or "").rstrip("/")
    for name in routes.NAMES:
        root = root.removesuffix("/" + name.replace("_", "-"))
    return f"{root}/lessons?{urlencode(_query(place) | {'lang': text.language()})}"


def is_opening() -> bool:
    """A link names a step, and the browser has yet to say whether it was answered."""
    return bool(st.session_state.get("lesson_link"))


def sync(page: str) -> None:
    """Follow a step's link on a visit's first run, open the step's page, and keep the link."""
    if "lesson_link" not in st.session_state:
        st.session_state["lesson_link"] = "lesson" in st.query_params and st.query_params.to_dict()
    if is_opening():
        if not notebook.is_loaded():
            return
        _follow(st.session_state["lesson_link"])
        st.session_state["lesson_link"] = None
    # Kept until we arrive, because a request from the live view can cancel a switch.
    if (wanted := st.session_state.get("lesson_page", page)) != page:
        st.switch_page(routes.file(wanted))
    st.session_state.pop("lesson_page", None)
    query = _query(place) if (place := current()) else {}
    for key in ("lesson", "step"):
        if key not in query:
            st.query_params.pop(key, None)
        elif st.query_params.get(key) != query[key]:
            st.query_params[key] = query[key]


def _query(place: Place) -> dict[str, str]:
    return {"lesson": place.name, "step": str(place.number)}


def _follow(query: dict[str, str]) -> None:
    step = query.get("step", "1")[:9]
    place = find(query["lesson"], int(step)) if step.isdecimal() else None
    if place is None:
        name = query["lesson"][:60]
        state.report(InputError("no_such_step", "no such step", lesson=name, step=step))
        st.session_state["lesson_page"] = "lessons"
        return
    in_link = state.experiment()
    _set_up(place)
    if "s" in query and is_revealed(place):  # a reload, which keeps the student's own changes
        state.use(in_link)
