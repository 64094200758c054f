"""The web application behind `mlesite serve`: the last good site, and a script that keeps the browser up with it."""

import asyncio
import json
import mimetypes
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from mlesite.output.archive import with_archive
from mlesite.values.site import ARCHIVE

POLL_SECONDS = 0.01

_SCRIPT = Path(__file__).with_name("preview.js")
_NO_PAGE_YET = b'<!doctype html><html lang="en"><meta charset="utf-8"><title>Not built yet</title><body></body>'
_TYPES = mimetypes.MimeTypes()  # Python's own table: the one in the Windows registry is often wrong
_FRESH = {"Cache-Control": "no-store"}


@dataclass(frozen=True)
class _State:
    files: Mapping[str, bytes] = field(default_factory=dict)
    version: str = ""
    problems: str = ""


class Preview:
    """The building thread replaces the state whole, and the server's thread only reads it."""

    def __init__(self) -> None:
        self._state = _State()
        self.app = Starlette(
            routes=[
                Route("/.mlesite/preview.js", lambda _: FileResponse(_SCRIPT, media_type="text/javascript")),
                Route("/.mlesite/events", self._events),
                Route("/{path:path}", self._file),
            ],
            # Else a web page could read the drafts through a name of its own that resolves to this computer.
            middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
        )

    def show_site(self, files: Mapping[str, bytes]) -> None:
        self._state = _State(files, str(hash(tuple(files.items()))))

    def show_problems(self, text: str) -> None:
        self._state = replace(self._state, problems=text)

    async def _file(self, request: Request) -> Response:
        state, name = self._state, request.path_params["path"]
        if not name or name.endswith("/"):
            name += "index.html"
        if f"{name}/index.html" in state.files:
            return RedirectResponse(f"/{quote(name)}/")
        files = with_archive(state.files) if name == ARCHIVE else state.files
        status = 200 if name in files else 404 if files else 503
        name = name if name in files else "404.html"
        body = files.get(name, _NO_PAGE_YET)
        if name.endswith(".html"):
            body += f'<script src="/.mlesite/preview.js" data-version="{state.version}"></script>\n'.encode()
        return Response(body, status, _FRESH, _TYPES.guess_type("/" + name)[0] or "application/octet-stream")

    async def _events(self, _request: Request) -> Response:
        async def changes() -> AsyncIterator[str]:
            told = None
            while True:
                if told is not self._state:
                    told = self._state
                    yield f"retry: 500\ndata: {json.dumps({'version': told.version, 'problems': told.problems})}\n\n"
                await asyncio.sleep(POLL_SECONDS)

        return StreamingResponse(changes(), headers=_FRESH, media_type="text/event-stream")
