"""What the server answers besides Streamlit. Each route is under any prefix, since a proxy may add one."""

import gzip
import secrets
from collections.abc import Callable
from functools import cache
from mimetypes import guess_type
from threading import Lock

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from evaluator.board.assets import plotly_js
from evaluator.ui.session import startup

COOKIE = "threshold-lab-browser"
_PRIVATE = {"Cache-Control": "no-store"}
#: Files that were asked for, until the browser fetches them: each one's name, and how to make it.
_downloads: TTLCache[str, tuple[str, Callable[[], bytes]]] = TTLCache(256, 60)
_downloads_lock = Lock()


@cache
def _gzipped_plotly() -> bytes:
    """Made once: Streamlit would compress all 5 MB again for each visitor, while the others wait."""
    return gzip.compress(plotly_js().read_bytes(), compresslevel=1)


def _send_plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(plotly_js(), headers=headers)
    return Response(_gzipped_plotly(), 200, {**headers, "Content-Encoding": "gzip"}, "text/javascript")


def offer(file_name: str, make: Callable[[], bytes]) -> str:
    """An address that cannot be guessed, and gives the file once."""
    with _downloads_lock:
        _downloads[token := secrets.token_urlsafe()] = file_name, make
    return f"threshold-lab-file/{token}"


def _send_file(request: Request) -> Response:
    with _downloads_lock:
        found = _downloads.pop(request.path_params["token"], None)
    if found is None:
        return Response(status_code=404)
    name, make = found
    headers = {**_PRIVATE, "Content-Disposition": f'attachment; filename="{name}"'}
    return Response(make(), 200, headers, guess_type(name)[0])


def _is_kept(request: Request) -> Response:
    startup.warm_up().result()
    from evaluator.ui.session.store import VISITS

    with VISITS.lock:
        is_kept = (request.cookies.get(COOKIE, ""), request.path_params["name"]) in VISITS
    return Response("kept" if is_kept else "gone", headers=_PRIVATE)


class _BrowserCookie:
    """Tells browsers apart, so that a copied address gives nobody else the data."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("Content-Type", "").startswith("text/html"):  # which no proxy keeps
                    cookie = f"{COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        is_new = scope["type"] == "http" and COOKIE not in HTTPConnection(scope).cookies
        await self.app(scope, receive, with_cookie if is_new else send)


ROUTES = [
    Route(f"/{{prefix:path}}{startup.PLOTLY_FILE}", _send_plotly),
    Route("/{prefix:path}threshold-lab-file/{token}", _send_file),
    Route("/{prefix:path}threshold-lab-visit/{name}", _is_kept),
]
MIDDLEWARE = [Middleware(_BrowserCookie)]
