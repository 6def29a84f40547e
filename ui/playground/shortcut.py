"""An HTTP route beside Streamlit's websocket, for the moves of a drag. See `js/shortcut.js`.

A request through Streamlit makes the browser draw the whole page again, and this route does not.
It is only a faster way, so the browser falls back on the websocket whenever it refuses.
"""

import asyncio
import json
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..server import streamlit_private

PATH = "_thetalab/move"
MOST_BYTES = 10_000  # of a request

_endpoints: WeakValueDictionary[str, "MoveEndpoint"] = WeakValueDictionary()


class MoveEndpoint:
    """Leads a request with one visitor's secret key to their session, while that exists."""

    def __init__(self) -> None:
        self._key = secrets.token_urlsafe()
        self.answer: Callable[[dict[str, Any]], bytes | None]

    def open(self, answer: Callable[[dict[str, Any]], bytes | None]) -> dict[str, str]:
        """What the browser needs to reach `answer`, which runs in this session. None refuses."""
        self.answer = streamlit_private.in_this_session(answer)
        _endpoints[self._key] = self
        return {"path": PATH, "key": self._key}


def route(base: str) -> Route:
    return Route(f"{base}/{PATH}", _serve, methods=["POST"])


async def _serve(request: Request) -> Response:
    endpoint = _endpoints.get(request.headers.get("Thetalab-Key", ""))
    if endpoint is None:
        return Response(status_code=HTTPStatus.FORBIDDEN)
    try:
        is_short = int(request.headers["Content-Length"]) <= MOST_BYTES
        asked = json.loads(await request.body()) if is_short else None
    except (KeyError, ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict):
        return Response(status_code=HTTPStatus.BAD_REQUEST)
    # It needs a new thread, because the thread is tied to the visitor's session until it ends.
    thread = ThreadPoolExecutor(1, "move")
    answer = asyncio.wrap_future(thread.submit(endpoint.answer, asked))
    thread.shutdown(wait=False)
    if (content := await answer) is None:
        return Response(status_code=HTTPStatus.CONFLICT)
    headers = {
        "Content-Encoding": "identity",  # weights do not compress, so the server need not try
        "Connection": "close",  # or Nagle's algorithm holds the body back for 40 ms
    }
    return Response(content, headers=headers, media_type="application/octet-stream")
