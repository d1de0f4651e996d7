"""Stopping every process that a script has started.

Kernels, their cells and gopls sit in process groups of their own, out of reach of Ctrl-C.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import psutil


def stop_with_sumlab(gently: Callable[[], None] = lambda: None) -> None:
    """Arranges that, when sumlab says so or dies, gently() runs and then all our descendants are killed."""

    def stop(number: int, _: FrameType | None) -> None:
        signal.signal(number, signal.SIG_IGN)
        # List them first: an orphan is no longer a descendant.
        descendants = psutil.Process().children(recursive=True)
        gently()
        for process in descendants + psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        os._exit(128 + number)

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)  # sumlab holds this pipe open, and writes nothing
        signal.pthread_kill(main_thread, signal.SIGTERM)

    main_thread = threading.get_ident()
    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=watch, daemon=True).start()
