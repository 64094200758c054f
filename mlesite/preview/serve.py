"""The preview: watches the project, rebuilds it in memory, and serves it to this computer alone."""

import contextlib
import gc
import socket
import sys
import threading
from pathlib import Path

import uvicorn

from mlesite import report
from mlesite.cache.store import CacheFolder
from mlesite.jobs import tasks
from mlesite.jobs.pool import ObsoleteError, Pool
from mlesite.pipeline import Build, make_site_with
from mlesite.preview.app import Preview
from mlesite.preview.changes import Changes
from mlesite.project.files import open_project
from mlesite.values.problems import UsageError

HOST = "127.0.0.1"
SAVE_AFTER_SECONDS = 0.1  # so that the caches are saved once the browser has its page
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
    with Changes(root) as changes, Pool(is_obsolete=changes.pending.is_set) as pool:
        pool.warm_up(_KEPT_WARM)
        with CacheFolder(root) as caches:
            notes = _rebuild(root, preview, pool, changes, caches, "")
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        print(f"Serving at http://{HOST}:{listener.getsockname()[1]}/ until you press Ctrl+C", flush=True)
        gc.freeze()  # garbage is sought between rebuilds, and not among the modules
        while True:
            if changes.pending.wait(1):  # on Windows, Ctrl+C does not end a wait
                with caches:
                    notes = _rebuild(root, preview, pool, changes, caches, notes)
                    changes.pending.wait(SAVE_AFTER_SECONDS)
                gc.collect()


def _rebuild(root: Path, preview: Preview, pool: Pool, changes: Changes, caches: CacheFolder, last_notes: str) -> str:
    """Returns its notes, which are printed only if they differ from the last."""
    try:
        outcome = _newest(root, pool, changes, caches)
    except (UsageError, OSError) as error:  # such as content/ being away while git changes branch
        preview.show_problems(str(error))
        print(f"mlesite: error: {error}", file=sys.stderr)
        return last_notes
    if (notes := report.notes_text(outcome, with_lines=False)) != last_notes:
        sys.stderr.write(notes)
    if outcome.problems:
        preview.show_problems(text := report.problems_text(outcome))
        sys.stderr.write(text)
    else:
        preview.show_site(outcome.files, outcome.has_drafts)
    print(f"Checked {report.summary(outcome)}", flush=True)
    pool.warm_up(_KEPT_WARM)  # in case a worker was stopped
    return notes


def _newest(root: Path, pool: Pool, changes: Changes, caches: CacheFolder) -> Build:
    """A build that a save overtakes starts again."""
    while True:
        changes.pending.clear()
        with contextlib.suppress(ObsoleteError), report.progress_line() as progress:
            outcome = make_site_with(caches, root, progress, "", pool.run, with_drafts=True)
            if not changes.look():  # else it may have read half of a save
                return outcome
