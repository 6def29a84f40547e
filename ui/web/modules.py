"""The app's JavaScript files, which the browser loads unchanged as ES modules."""

import hashlib
import json
import posixpath
import re
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

# A file opens with comments and imports. This matches one of either, and is never tried on the
# code below them.
_OPENING = re.compile(r'\s*(?://.*|import\s(?:[\w\s{},*$]+\sfrom\s+)?"([^"]+)";)')


class Modules:
    """The scripts under a folder, each named by its path from there, such as "web/plot.js"."""

    def __init__(self, root: Path) -> None:
        self.sources = {
            file.relative_to(root).as_posix(): file.read_text("utf-8")
            for file in sorted(root.rglob("*.js"))
        }
        # Any change to a script changes every address, so browsers may keep the files for ever.
        version = hashlib.sha256(json.dumps(self.sources).encode()).hexdigest()[:12]
        self.address = f"_thetalab/scripts/{version}/"

    def route(self, base: str) -> Route:
        return Route(f"{base}/{self.address}{{name:path}}", self._serve)

    async def _serve(self, request: Request) -> Response:
        if (source := self.sources.get(request.path_params["name"])) is None:
            return Response(status_code=404)
        headers = {"Cache-Control": "private, max-age=31536000, immutable"}
        return Response(source, headers=headers, media_type="text/javascript")

    def import_expression(self, name: str) -> str:
        """JavaScript for a promise of the module.

        It asks for all the files at once. Left to itself, the browser would have to wait for each
        one to learn which it needs next.
        """
        load = f'(name) => import(new URL("{self.address}" + name, document.baseURI))'
        return f"Promise.all({json.dumps([*self.gather(name)])}.map({load})).then((all) => all[0])"

    def gather(self, *names: str) -> dict[str, list[str]]:
        """These modules and all that they import, each as `split` gives it."""
        found: dict[str, list[str]] = {}
        waiting = [*names]
        while waiting:
            if (name := waiting.pop(0)) not in found:
                found[name] = self.split(name)
                waiting += found[name][1::2]
        return found

    def split(self, name: str) -> list[str]:
        """The source, cut at each imported path: code, a module's name, code, and so on."""
        source, pieces = self.sources[name], []
        read = cut = 0
        while match := _OPENING.match(source, read):
            read = match.end()
            if match[1]:
                imported = posixpath.normpath(posixpath.join(name, "..", match[1]))
                pieces += [source[cut : match.start(1)], imported]
                cut = match.end(1)
        return [*pieces, source[cut:]]


UI = Path(__file__).resolve().parents[1]
MODULES = Modules(UI)
