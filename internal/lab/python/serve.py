"""Usage: serve.py OPTION...

Runs JupyterLab with those options, and leaves no kernel or cell behind when it is stopped.
"""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from processes import stop_with_sumlab

# Started in this folder, so that a reader's json.py is never taken for Python's own.
server = psutil.Popen(
    [sys.executable, "-m", "jupyterlab", *sys.argv[1:]],
    cwd=Path(__file__).parent,
    stdin=subprocess.DEVNULL,
    start_new_session=True,
)


def shut_down() -> None:
    with suppress(psutil.Error):
        server.terminate()
        server.wait(timeout=8)


stop_with_sumlab(shut_down)
sys.exit(server.wait())
