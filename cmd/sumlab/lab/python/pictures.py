"""Gives each picture of a page a file in the book, whether it is an output, pasted into a cell, or a file itself."""

import hashlib
import mimetypes
import struct
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import urlopen

from bs4 import BeautifulSoup, Tag


def with_attachments(html: str, attachments: dict[str, dict[str, str]]) -> str:
    """Puts the pictures that were pasted into a cell, which Jupyter calls its attachments, into the cell's HTML."""
    if not attachments:
        return html
    cell = BeautifulSoup(html, "html.parser")
    for image in cell.select('img[src^="attachment:"]'):
        name = str(image["src"]).removeprefix("attachment:")
        for kind, data in (attachments.get(name) or attachments.get(unquote(name), {})).items():
            image["src"] = f"data:{kind};base64,{data}"
    return str(cell)


@dataclass
class Picture:
    name: str  # where it belongs in the book
    data: bytes

    def reserve_room(self, image: Tag) -> None:
        """Gives an image with a width its height too, so that the text does not jump while it loads."""
        if self.data[12:16] == b"IHDR" and str(image.get("width")).isdigit():  # This is the header of a PNG file.
            width, height = struct.unpack(">II", self.data[16:24])
            image["height"] = str(round(int(str(image["width"])) * height / width))


def read_picture(source: str, stem: str, number: int, origin: Path | None, book: Path) -> Picture | None:
    """Returns the picture that an image's `src` names, or None if there is no such picture.

    A path starts from `origin`, the folder of the notebook. That is unknown for a chapter from an earlier run, which
    finds the copy that the earlier run left in `book`. So the name of a copy depends only on the page and the path.
    """
    address = urlsplit(source)
    try:
        if address.scheme == "data":
            with urlopen(source) as content:
                suffix = mimetypes.guess_extension(content.headers.get_content_type()) or ""
                return Picture(f"figures/{stem}-{number}{suffix}", content.read())
        path = unquote(address.path)
        if address.scheme or not (mimetypes.guess_type(path)[0] or "").startswith("image/"):
            return None
        name = f"figures/{stem}-{hashlib.sha256(path.encode()).hexdigest()[:8]}{Path(path).suffix}"
        return Picture(name, (origin / path if origin else book / name).read_bytes())
    except (OSError, ValueError):
        return None
