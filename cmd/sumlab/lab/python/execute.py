"""Usage: execute.py SCRATCH JOBS NOTEBOOK...

Executes notebooks with nbclient, JOBS at a time, and prints a line of JSON for each.
"""

import json
import os
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import nbformat
from advice import COLOUR, Ran, explain
from cells import refusal
from nbclient import NotebookClient
from nbformat import NotebookNode
from processes import stop_with_sumlab
from traitlets.config import Config


def describe(cells: list[NotebookNode], error: Exception) -> str:
    """Names the last of the cells that ran, which failed, and quotes its source and what it said."""
    cell = cells[-1]
    stderr = "".join(output.text for output in cell.outputs if output.get("name") == "stderr")
    traceback = [line for output in cell.outputs for line in output.get("traceback", [])] or [str(error)]
    said = "\n".join(explain(traceback, stderr, {number: Ran(ran.source) for number, ran in enumerate(cells, 1)}))
    stderr = stderr.removesuffix(traceback[0] + "\n")  # GoNB gives an exit status both ways.
    details = f"{cell.source}\n{'-' * 40}\n{stderr}{said}"
    return f"code cell {len(cells)} failed\n" + textwrap.indent(COLOUR.sub("", details).rstrip(), "      ")


def refuted(notebook: NotebookNode) -> list[str]:
    """Lists the claims that nb.Claim found false. They do not fail their cells, so they could go unseen."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    texts = (output.get("data", {}).get("text/plain", "") for output in outputs)
    return [text for text in texts if text.startswith("✗ ")]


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
        if reason := refusal(cell.source):
            cell.outputs = []
            raise ValueError(reason)

    def after(**_: object) -> None:
        seconds.append(time.monotonic() - running[-1][1])

    result: dict[str, object] = {"notebook": path, "cells": seconds}
    folder = tempfile.mkdtemp(dir=scratch)
    try:
        result["source"] = source = Path(path).read_bytes().decode()
        notebook = nbformat.reads(source, as_version=4)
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
        result["refuted"] = refuted(notebook)
        result["executed"] = nbformat.writes(notebook) + "\n"
    except Exception as error:  # noqa: BLE001 - whatever stops one notebook, the others go on
        result["failure"] = describe([cell for cell, _ in running], error) if running else f"did not start: {error}"
    return {**result, "seconds": time.monotonic() - started}


def main(scratch: str, jobs: str, *paths: str) -> None:
    stop_with_sumlab()
    tempfile.tempdir = scratch
    with ThreadPoolExecutor(int(jobs)) as pool:
        for future in as_completed([pool.submit(execute, path, scratch) for path in paths]):
            print(json.dumps(future.result()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
