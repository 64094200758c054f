"""The web application behind `mlesite serve`: the last good site, and a script that keeps the browser up with it."""

import asyncio
import html
import json
import mimetypes
import zlib
from collections.abc import AsyncIterator, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from mlesite.output.archive import with_archive
from mlesite.values.site import ARCHIVE, SEARCH_INDEX

_SCRIPTS = Path(__file__).with_name("scripts")
_NO_PAGE_YET = b'<!doctype html><html lang="en"><meta charset="utf-8"><title>Not built yet</title><body></body>'
_TYPES = mimetypes.MimeTypes()  # Python's own table: the one in the Windows registry is often wrong
_FRESH = {"Cache-Control": "no-store"}


class _State(NamedTuple):
    files: Mapping[str, bytes] = {}
    styles: str = ""  # a checksum of the style sheets
    others: str = ""  # and one of the other files that a page may load
    has_drafts: bool = False
    problems: str = ""

    def page(self, name: str) -> bytes:
        return self.files.get(name, self.files.get("404.html", _NO_PAGE_YET))

    def stamps(self, name: str) -> dict[str, str]:
        """A page that comes or goes is loaded afresh."""
        others = f"{self.others} {name in self.files}"
        return {"page": str(zlib.crc32(self.page(name))), "styles": self.styles, "others": others}


class Preview:
    """The building thread replaces the state whole, and the server's thread only reads it."""

    def __init__(self) -> None:
        self._state = _State()
        self._listeners: set[Callable[[], object]] = set()
        self.app = Starlette(
            routes=[
                Route("/.mlesite/preview.js", _script),
                Route("/.mlesite/events/{path:path}", self._events),
                Route("/{path:path}", self._file),
            ],
            # Else a web page could read the drafts through a name of its own that resolves to this computer.
            middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        )

    def show_site(self, files: Mapping[str, bytes], has_drafts: bool) -> None:
        styles = {name for name in files if name.endswith(".css")}
        others = {name for name in files if not name.endswith((".css", ".html"))} - {SEARCH_INDEX}
        self._announce(_State(files, _checksum(files, styles), _checksum(files, others), has_drafts))

    def show_problems(self, text: str) -> None:
        self._announce(self._state._replace(problems=text))

    def _announce(self, state: _State) -> None:
        self._state = state
        for wake in self._listeners.copy():
            wake()

    async def _file(self, request: Request) -> Response:
        state, name = self._state, _name_in(request)
        if f"{name}/index.html" in state.files:
            return RedirectResponse(f"/{quote(name)}/")
        if name == ARCHIVE and state.has_drafts:
            return Response(
                "This preview holds drafts. For the offline copy, run mlesite build.", 409, _FRESH, "text/plain"
            )
        files = with_archive(state.files) if name == ARCHIVE else state.files
        if name in files and not name.endswith(".html"):
            return Response(files[name], 200, _FRESH, _TYPES.guess_type("/" + name)[0] or "application/octet-stream")
        status = 200 if name in files else 404 if files else 503
        stamps, missing = html.escape(json.dumps(state.stamps(name))), "" if name in files else " data-missing"
        script = f'<script src="/.mlesite/preview.js" data-preview="{stamps}"{missing}></script>'
        return Response(state.page(name) + script.encode(), status, _FRESH, "text/html")

    async def _events(self, request: Request) -> Response:
        return StreamingResponse(self._news(_name_in(request)), headers=_FRESH, media_type="text/event-stream")

    async def _news(self, name: str) -> AsyncIterator[str]:
        changed = asyncio.Event()
        self._listeners.add(wake := partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set))
        try:
            while True:
                changed.clear()
                state = self._state
                page = state.page(name).decode("utf-8-sig", "replace") if state.files else None
                news = {"html": page, "stamps": state.stamps(name), "problems": state.problems}
                yield f"retry: 500\ndata: {json.dumps(news)}\n\n"
                await changed.wait()
        finally:
            self._listeners.discard(wake)


def _name_in(request: Request) -> str:
    name: str = request.path_params["path"]
    return name + "index.html" if not name or name.endswith("/") else name


def _checksum(files: Mapping[str, bytes], names: set[str]) -> str:
    """The same in every process, so that a restart of the server changes no page."""
    return str(zlib.crc32(repr([(name, zlib.crc32(files[name])) for name in sorted(names)]).encode()))


def _script(_request: Request) -> Response:
    sources = "\n".join(path.read_text("utf-8") for path in sorted(_SCRIPTS.glob("*.js")))
    return Response(f"(() => {{\n{sources}}})();\n", 200, _FRESH, "text/javascript")
