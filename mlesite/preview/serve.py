"""The preview: watches the project, rebuilds it in memory, and serves it to this computer alone."""

import socket
import sys
import threading
from pathlib import Path

import uvicorn
from watchfiles import Change, DefaultFilter, watch

from mlesite import report
from mlesite.pipeline import make_site
from mlesite.preview.app import Preview
from mlesite.project.files import CONTENT, open_project
from mlesite.values.problems import UsageError

HOST = "127.0.0.1"
SETTLE_MS = 15  # an editor's save is several events


def serve(folder: Path, port: int) -> None:
    """Runs until interrupted."""
    project, preview = open_project(folder), Preview()
    root, linked = project.root, {path.resolve() for path in project.files.values()}  # these may lie outside content/
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError):
        raise UsageError(f"port {port} is in use or not allowed; choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each small file of a reload waits 40 ms
    server = uvicorn.Server(uvicorn.Config(preview.app, log_level="warning", lifespan="off", ws="none"))
    is_not_litter = DefaultFilter(ignore_dirs=["__pycache__"])

    def is_source(change: Change, path: str) -> bool:
        parts = Path(path).parts[len(root.parts) :]
        is_visible = not any(part.startswith(".") for part in parts)
        is_used = parts[:1] in ((CONTENT,), ("templates",)) or Path(path) in linked
        return is_used and is_visible and is_not_litter(change, path)

    # The first batch, empty as a rule, shows that the watcher is running. No save after it can be missed.
    batches = watch(
        root,
        watch_filter=is_source,
        step=SETTLE_MS,
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(batches)
    _rebuild(root, preview)
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    print(f"Serving at http://{HOST}:{listener.getsockname()[1]}/ until you press Ctrl+C", flush=True)
    for changes in batches:
        if changes:
            _rebuild(root, preview)


def _rebuild(root: Path, preview: Preview) -> None:
    try:
        with report.progress_line() as progress:
            outcome = make_site(root, progress=progress)
    except (UsageError, OSError) as error:  # such as content/ being away while git changes branch
        preview.show_problems(str(error))
        print(f"mlesite: error: {error}", file=sys.stderr)
        return
    if outcome.problems:
        preview.show_problems(text := report.problems_text(outcome))
        sys.stderr.write(text)
    else:
        preview.show_site(outcome.files)
    print(f"Checked {report.summary(outcome)}", flush=True)
