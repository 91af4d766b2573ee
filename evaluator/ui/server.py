"""Starts the server, and serves plotly.js from the installed package."""

from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from evaluator.board.assets import plotly_js
from evaluator.inputs.samples import APP_FOLDER

PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"


def _send_plotly(_: Request) -> FileResponse:
    return FileResponse(plotly_js(), headers={"Cache-Control": "public, max-age=31536000, immutable"})


# Under any prefix, since a reverse proxy may add one.
ROUTES = [Route(f"/{{prefix:path}}{PLOTLY_FILE}", _send_plotly)]


def serve(host: str, port: int | None, open_browser: bool) -> None:
    """`streamlit run` in this process, which reads the configuration beside app.py from any folder."""
    from streamlit.web.cli import main

    options = [f"--server.address={host}", f"--server.headless={not open_browser}"]
    if port is not None:
        options.append(f"--server.port={port}")
    main(["run", str(APP_FOLDER / "app.py"), *options], prog_name="streamlit")
