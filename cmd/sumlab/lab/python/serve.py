"""Usage: serve.py FOLDER OPTION...

Runs server.py with those arguments, and leaves no kernel or cell behind when it is stopped.
"""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from processes import stop_with_sumlab

server = psutil.Popen(
    [sys.executable, Path(__file__).with_name("server.py"), *sys.argv[1:]],
    stdin=subprocess.DEVNULL,
    start_new_session=True,
)


def shut_down() -> None:
    with suppress(psutil.Error):
        server.terminate()
        server.wait(timeout=8)


stop_with_sumlab(shut_down)
sys.exit(server.wait())
