"""The link between a notebook in the browser and its kernel, with what GoNB lacks added on the way.

Every message between the two passes through the server, so these can be mended here without forking GoNB:

- GoNB runs every cell that it was sent, even after an error or an interrupt. Cells therefore wait here, and go
  to the kernel one at a time.
- GoNB says nothing while it compiles, which on a first start takes half a minute.
- GoNB ignores an interrupt that comes while a cell compiles.
- GoNB misreads some cells, and dies of others.
- A failed cell reports its exit status twice, and gives no advice.
- A request for help (Shift+Tab) can answer with an internal error, or never answer.
- A panel waits for a page that will never show it, if its cell has been run again.

The messages are those of https://jupyter-client.readthedocs.io/en/stable/messaging.html.
"""

import asyncio
import json
import os
import re
from collections import defaultdict, deque
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any, ClassVar

import psutil
import zmq
from advice import Ran, explain
from cells import refusal
from jupyter_client.jsonutil import json_default
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tooltips import name_at, question_about

Message = dict[str, Any]

EXIT_STATUS = re.compile(r"(\^C\n)?(exit status \d+|signal: \w+)\n")
SHELL_COMMAND = re.compile(r"^(!|%%\w)", re.MULTILINE)
NO_HELP = "No help was found. If the kernel has just started, or sumlab is still building code completion, try later."

# This file exists for as long as sumlab is compiling the library.
COMPILING = Path(os.environ["SUMLAB_COMPILING"])
PLEASE_WAIT = "sumlab is still compiling its library, which is slow on a first start. This cell will run after that."

# Run All sends its cells one by one, so the first can fail before the last has arrived.
STRAGGLER_SECONDS = 0.25
# Advice needs only the end of what a cell wrote to its standard error.
KEPT_CHARACTERS = 100_000


@dataclass
class Cell:
    """A request to execute code, and what has become of it."""

    request: Message
    said: str = ""
    interrupted: bool = False
    panel: str = ""  # the ID of the panel that it is showing

    @property
    def identity(self) -> str | None:
        """Tells the cells of a notebook apart, however often each is edited and run."""
        return self.request.get("metadata", {}).get("cellId") or None


class Connection(ZMQChannelsWebsocketConnection):
    """One browser's connection to one kernel. Cells that are still waiting when it closes are never run."""

    live: ClassVar[set["Connection"]] = set()
    # What each kernel has run. It outlasts a connection, as the kernel outlasts a reload of the page.
    histories: ClassVar[dict[str, dict[int, Ran]]] = defaultdict(dict)

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        self.tasks: set[asyncio.Task[None]] = set()
        self.forget()

    def forget(self) -> None:
        """Drops what was asked of the kernel, which has been restarted or left."""
        self.waiting: deque[Cell] = deque()
        self.running: Cell | None = None
        self.speaking: dict[str, Cell] = {}  # the cells whose output has not ended, by message ID
        self.second_questions: dict[str, Message] = {}  # what to ask if a request for help fails

    def connect(self) -> object:
        self.live.add(self)
        return super().connect()

    def disconnect(self) -> None:
        self.live.discard(self)
        self.forget()
        # A panel says goodbye as its page closes. Jupyter would drop that message, with any other not yet sent.
        if (shell := self.channels.get("shell")) and not shell.closed():
            shell.flush(zmq.POLLOUT)
        super().disconnect()

    def on_kernel_restarted(self) -> None:
        self.forget()
        super().on_kernel_restarted()

    def handle_incoming_message(self, incoming_msg: str) -> None:
        """Receives a message from the browser."""
        message = json.loads(incoming_msg) if isinstance(incoming_msg, str) else {"header": {}}
        match message["header"].get("msg_type"):
            case "execute_request":
                self.waiting.append(Cell(message))
                self.run_next()
            case "inspect_request":
                self.ask_for_help(message)
            case _:
                super().handle_incoming_message(incoming_msg)

    def write_message(self, text: str | bytes, binary: bool = False) -> None:
        """Receives a message from the kernel."""
        if binary:
            self.websocket_handler.write_message(text, binary=True)
            return
        message = json.loads(text)
        parent = message["parent_header"].get("msg_id")
        match message["header"]["msg_type"]:
            case "execute_reply" if self.running and parent == self.running.request["header"]["msg_id"]:
                self.finish(self.running, message)
            case "inspect_reply":
                self.give_help(message)
            case _:
                if self.follow_output(message):
                    self.to_browser(message)

    def to_kernel(self, message: Message) -> None:
        super().handle_incoming_message(json.dumps(message, default=json_default))

    def to_browser(self, message: Message) -> None:
        self.websocket_handler.write_message(json.dumps(message, default=json_default))

    def speak(self, request: Message, channel: str, kind: str, content: Message) -> None:
        """Sends the browser a message in the kernel's place."""
        self.to_browser({**self.session.msg(kind, content, parent=request["header"]), "channel": channel})

    def answer(self, request: Message, content: Message) -> None:
        self.speak(request, "shell", request["header"]["msg_type"].replace("_request", "_reply"), content)
        self.speak(request, "iopub", "status", {"execution_state": "idle"})

    def meanwhile(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self.tasks.add(task)  # The event loop holds only a weak reference.
        task.add_done_callback(self.tasks.discard)

    def run_next(self) -> None:
        if self.running or not self.waiting:
            return
        self.running = cell = self.waiting.popleft()
        if reason := refusal(cell.request["content"]["code"]):
            self.refuse(cell, reason)
        elif COMPILING.exists():
            self.meanwhile(self.hold_back(cell))
        else:
            self.hand_over(cell)

    def hand_over(self, cell: Cell) -> None:
        self.speaking[cell.request["header"]["msg_id"]] = cell
        self.to_kernel(cell.request)

    async def hold_back(self, cell: Cell) -> None:
        """Keeps a cell from the kernel until sumlab has compiled the library, and says so under the cell meanwhile."""
        self.speak(cell.request, "iopub", "stream", {"name": "stdout", "text": PLEASE_WAIT})
        while COMPILING.exists() and self.running is cell and not cell.interrupted:
            await asyncio.sleep(0.1)
        if self.running is not cell:
            return
        self.speak(cell.request, "iopub", "clear_output", {"wait": False})
        if cell.interrupted:
            self.refuse(cell, "Interrupted.")
        else:
            self.hand_over(cell)

    def refuse(self, cell: Cell, reason: str) -> None:
        """Fails a cell that the kernel has not seen."""
        error = {"ename": "ERROR", "evalue": reason, "traceback": [reason]}
        self.speak(cell.request, "iopub", "error", error)
        self.speak(cell.request, "iopub", "status", {"execution_state": "idle"})
        content = {**error, "status": "error", "execution_count": None}
        self.finish(cell, {**self.session.msg("execute_reply", content, cell.request["header"]), "channel": "shell"})

    def finish(self, cell: Cell, reply: Message) -> None:
        """Passes on a cell's reply, and then either runs the waiting cells or tells the browser that they will not."""

        def give_up() -> None:
            if self.running is cell:
                self.running = None
                self.to_browser(reply)
                while self.waiting:
                    self.answer(self.waiting.popleft().request, {"status": "aborted"})

        failed = reply["content"]["status"] != "ok" and cell.request["content"].get("stop_on_error", True)
        if failed or cell.interrupted:
            asyncio.get_running_loop().call_later(STRAGGLER_SECONDS, give_up)
            return
        self.running = None
        self.to_browser(reply)
        self.run_next()

    def interrupt(self) -> None:
        """Stops the running cell, whether it is compiling or has begun."""

        async def insist(cell: Cell) -> None:
            # GoNB passes at most one interrupt to a program, so asking again does no harm.
            while self.running is cell:
                stop_compiler(self.kernel_manager.provisioner.pid)
                await self.kernel_manager.interrupt_kernel()
                await asyncio.sleep(0.1)

        if self.running and not self.running.interrupted:
            self.running.interrupted = True
            self.meanwhile(insist(self.running))

    async def watch_panel(self, cell: Cell, panel: str) -> None:
        """Ends a panel once its cell waits to run again, which may have cleared it before the page could answer.

        The messages are those of notebooks/nb/panel.js. GoNB may drop or reorder them, so they are repeated.
        """
        opening = {"comm_id": panel, "target_name": "gonb_comm", "kernel_id": self.kernel_id, "data": {}}
        goodbye = {"comm_id": panel, "data": {"address": f"/sumlab/{panel}", "value": '{"gone": true}'}}
        for kind, content in cycle([("comm_open", opening), ("comm_msg", goodbye)]):
            await asyncio.sleep(0.1)
            if self.running is not cell or cell.panel != panel:
                return
            if cell.identity and any(again.identity == cell.identity for again in self.waiting):
                self.to_kernel({**self.session.msg(kind, content), "channel": "shell"})

    def follow_output(self, message: Message) -> bool:
        """Notes what a cell says, rewrites its error, and returns whether the browser should see the message."""
        kind, content = message["header"]["msg_type"], message["content"]
        parent = message["parent_header"].get("msg_id")
        if not (cell := self.speaking.get(parent)):
            return True
        history = self.histories[self.kernel_id]
        match kind:
            case "execute_input":
                if content["execution_count"] <= 1:
                    history.clear()  # The kernel is a new one.
                history[content["execution_count"]] = Ran(content["code"], cell.identity)
            case "stream" if content["name"] == "stderr":
                if EXIT_STATUS.fullmatch(content["text"]) and not SHELL_COMMAND.search(cell.request["content"]["code"]):
                    return False  # The error that follows says the same.
                cell.said = (cell.said + content["text"])[-KEPT_CHARACTERS:]
            case "display_data" | "update_display_data":
                display = (content.get("transient") or {}).get("display_id", "")
                if "sumlab-panel" in (content.get("metadata") or {}):
                    cell.panel = display
                    self.meanwhile(self.watch_panel(cell, display))
                elif display == cell.panel:
                    cell.panel = ""  # The panel has ended, and this takes its place.
            case "error" if cell.interrupted and "Interrupted" not in cell.said:
                content["traceback"] = ["Interrupted."]
            case "error":
                content["traceback"] = explain(content["traceback"], cell.said, history)
            case "status" if content["execution_state"] == "idle":
                del self.speaking[parent]
        return True

    def ask_for_help(self, request: Message) -> None:
        content = request["content"]
        if not (found := name_at(content["code"], content["cursor_pos"])):
            self.answer(request, {"status": "ok", "found": False, "data": {}, "metadata": {}})
            return
        name, content["cursor_pos"] = found
        self.second_questions[request["header"]["msg_id"]] = {**request, "content": content | question_about(name)}
        self.to_kernel(request)

    def give_help(self, reply: Message) -> None:
        # Documentation comes as Markdown. Plain text is GoNB's internal error, or else its own manual.
        data = reply["content"].get("data")
        second = self.second_questions.pop(reply["parent_header"]["msg_id"], None)
        if not data or "%help" not in data.get("text/plain", "%help"):
            if second:
                self.to_kernel(second)
                return
            reply["content"] |= {"found": True, "data": {"text/plain": NO_HELP}}
        self.to_browser(reply)


def stop_compiler(kernel_pid: int) -> None:
    """Kills the go command with which a kernel is building a cell, if there is one."""
    with suppress(psutil.Error):
        for child in psutil.Process(kernel_pid).children():
            if child.name() == "go" and "build" in child.cmdline():
                for process in child, *child.children(recursive=True):
                    process.kill()


class Kernels(AsyncMappingKernelManager):
    """Tells a kernel's connections about interrupts and restarts, which do not pass through them."""

    def connections_to(self, kernel_id: str) -> list[Connection]:
        return [connection for connection in Connection.live if connection.kernel_id == kernel_id]

    async def interrupt_kernel(self, kernel_id: str) -> None:
        for connection in self.connections_to(kernel_id):
            connection.interrupt()
        await super().interrupt_kernel(kernel_id)

    async def restart_kernel(self, kernel_id: str, now: bool = False) -> None:
        for connection in self.connections_to(kernel_id):
            connection.forget()
        await super().restart_kernel(kernel_id, now=now)
