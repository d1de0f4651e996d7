"""Usage: gopls.py READY GOPLS -listen "unix;SOCKET"

Stands in for gopls in a kernel that starts while that is being built, since GoNB looks for it only once.

Until the file READY exists, every question gets an empty answer. At the first message after that, GOPLS is started
and told what GoNB has said so far. The messages are those of https://microsoft.github.io/language-server-protocol.
"""

import http.client
import json
import socket
import subprocess
import sys
from pathlib import Path


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def main(ready: str, gopls: str, _: str, address: str) -> None:
    with socket.create_server(address.removeprefix("unix;"), family=socket.AF_UNIX) as listener:
        kernel = listener.accept()[0]
    stream, untold = kernel.makefile("rb"), b""
    while stream.peek() and not Path(ready).exists():
        body = stream.read(int(http.client.parse_headers(stream)["Content-Length"]))
        message = json.loads(body)
        if "id" in message:
            kernel.sendall(framed(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": None}).encode()))
        if "id" not in message or message["method"] == "initialize":  # GoNB ignores a second answer to this.
            untold += framed(body)
    if not stream.peek():
        return  # The kernel has ended.
    with subprocess.Popen([gopls], stdin=subprocess.PIPE, stdout=kernel.fileno()) as server:
        assert server.stdin
        while untold:
            server.stdin.write(untold)
            server.stdin.flush()
            untold = stream.read1()


if __name__ == "__main__":
    main(*sys.argv[1:])
