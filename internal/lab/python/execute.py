"""Usage: execute.py SCRATCH JOBS NOTEBOOK...

Executes notebooks with nbclient, JOBS at a time, and prints a line of JSON for each.
"""

import json
import os
import re
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from processes import stop_with_sumlab
from traitlets.config import Config

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def describe(cell: NotebookNode, number: int, error: Exception) -> str:
    """Names a failed cell, and quotes its source and what it said."""
    said = "".join(o.text for o in cell.outputs if o.get("name") == "stderr")
    reason = error.evalue if isinstance(error, CellExecutionError) else str(error)
    details = f"{cell.source}\n{'-' * 40}\n{said}{reason}"
    return f"code cell {number} failed\n" + textwrap.indent(COLOUR.sub("", details).rstrip(), "      ")


def sockets(folder: str) -> Config:
    """Prefers sockets in a folder to ports, which two kernels that start together can both choose."""
    path = f"{folder}/s"
    fits = len(os.fsencode(path)) < 100  # the system's limit is 104 bytes or more
    return Config(KernelManager={"transport": "ipc", "ip": path} if fits else {})


def execute(path: str, scratch: str) -> dict[str, object]:
    """Runs one notebook in a kernel of its own, with an empty cache of results."""
    started = time.monotonic()
    running: list[tuple[NotebookNode, float]] = []
    seconds: list[float] = []

    def before(cell: NotebookNode, **_: object) -> None:
        running.append((cell, time.monotonic()))

    def after(**_: object) -> None:
        seconds.append(time.monotonic() - running[-1][1])

    result: dict[str, object] = {"notebook": path, "cells": seconds}
    folder = tempfile.mkdtemp(dir=scratch)
    try:
        notebook = nbformat.read(path, as_version=4)
        NotebookClient(
            notebook,
            kernel_name="sumlab",
            config=sockets(folder),
            timeout=None,
            iopub_timeout=60,  # a busy machine must not lose output in silence
            raise_on_iopub_timeout=True,
            record_timing=False,
            coalesce_streams=True,
            on_cell_execute=before,
            on_cell_executed=after,
        ).execute(
            cwd=str(Path(path).parent),
            env={**os.environ, "SUMLAB_HEADLESS": "1", "SUMLAB_RESULTS": f"{folder}/results", "TMPDIR": folder},
            stdout=sys.stderr,
        )
        result["executed"] = nbformat.writes(notebook) + "\n"
    except Exception as error:  # noqa: BLE001 - whatever stops one notebook, the others go on
        result["failure"] = describe(running[-1][0], len(running), error) if running else f"did not start: {error}"
    return {**result, "seconds": time.monotonic() - started}


def main(scratch: str, jobs: str, *paths: str) -> None:
    stop_with_sumlab()
    tempfile.tempdir = scratch
    with ThreadPoolExecutor(int(jobs)) as pool:
        for future in as_completed([pool.submit(execute, path, scratch) for path in paths]):
            print(json.dumps(future.result()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
