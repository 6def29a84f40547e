import weakref
from unittest.mock import MagicMock

from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.session_manager import SessionInfo
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager

from ui.core import streamlit_private


class Session:
    id = "a student who left"


def test_a_session_past_its_time_is_let_go_without_anyone_else_leaving():
    storage = MemorySessionStorage(ttl_seconds=0)
    sessions = WebsocketSessionManager(storage, MagicMock(), MagicMock(), None)
    session = Session()
    kept = weakref.ref(session)
    storage.save(SessionInfo(client=None, session=session))
    del session
    assert kept() is not None
    assert streamlit_private.drop_expired(sessions) == 0
    assert kept() is None
