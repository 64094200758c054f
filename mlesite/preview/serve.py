"""The preview: watches the project, rebuilds it in memory, and serves it to this computer alone."""

import gc
import socket
import sys
import threading
from pathlib import Path

import uvicorn

from mlesite import report
from mlesite.jobs import tasks
from mlesite.jobs.pool import Pool
from mlesite.pipeline import make_site
from mlesite.preview.app import Preview
from mlesite.preview.changes import lesson_stamps, saves
from mlesite.project.files import open_project
from mlesite.values.problems import UsageError

HOST = "127.0.0.1"
_KEPT_WARM = (tasks.MATPLOTLIB, tasks.SYMPY, tasks.FONT_TOOLS)  # of two workers, one has SymPy to itself


def serve(folder: Path, port: int) -> None:
    """Runs until interrupted."""
    root, preview = open_project(folder).root, Preview()
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError):
        raise UsageError(f"port {port} is in use or not allowed; choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each small file of a reload waits 40 ms
    server = uvicorn.Server(uvicorn.Config(preview.app, log_level="warning", lifespan="off", ws="none"))
    changes = saves(root)
    next(changes)
    with Pool() as pool:
        pool.warm_up(_KEPT_WARM)
        _rebuild(root, preview, pool, is_first=True)
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        print(f"Serving at http://{HOST}:{listener.getsockname()[1]}/ until you press Ctrl+C", flush=True)
        gc.freeze()  # else searching the modules for garbage would now and then delay a rebuild
        for _ in changes:
            _rebuild(root, preview, pool)


def _rebuild(root: Path, preview: Preview, pool: Pool, is_first: bool = False) -> None:
    stamps = lesson_stamps(root)
    try:
        with report.progress_line() as progress:
            outcome = make_site(root, progress=progress, workers=pool.run)
    except (UsageError, OSError) as error:  # such as content/ being away while git changes branch
        preview.show_problems(str(error))
        print(f"mlesite: error: {error}", file=sys.stderr)
        return
    if not is_first and lesson_stamps(root) != stamps:
        return  # it may have read half of a save, and another rebuild follows
    if outcome.problems:
        preview.show_problems(text := report.problems_text(outcome))
        sys.stderr.write(text)
    else:
        preview.show_site(outcome.files)
    print(f"Checked {report.summary(outcome)}", flush=True)
    pool.warm_up(_KEPT_WARM)  # in case a worker was stopped at a limit
