"""The limit that a build puts on one formula, for benchmarks that check in their own process. Not on Windows."""

import signal
from contextlib import contextmanager

SECONDS = 10


class TooSlow(BaseException):
    pass


def _stop(*_):
    raise TooSlow


@contextmanager
def cpu_limit(seconds=SECONDS):
    signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
