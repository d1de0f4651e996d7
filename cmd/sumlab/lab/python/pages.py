"""One page of the HTML book, and the changes that let it stand alone."""

import base64
import posixpath
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

# A cell of a table with more characters than this is a sentence, and needs a wide column.
LONGEST_LABEL = 30
# This selects the cells that playground.js brings to life.
TOYS = '[class*="celltag_playground-"]'


def slug(heading: str) -> str:
    """Returns the anchor that GitHub gives a heading. Jupyter's anchor for the same heading leads to it too."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


@dataclass
class Page:
    source: str  # where its Markdown or notebook is in a clone, from which its links start
    name: str  # where it is in the book
    body: BeautifulSoup
    part: str = ""  # the heading under which the index lists it
    cover: Tag | None = None  # the picture beside it in the index, which move_figures chooses

    @property
    def title(self) -> str:
        heading = self.body.select_one("h1")
        return heading.get_text() if heading else posixpath.splitext(posixpath.basename(self.source))[0]

    @property
    def opening(self) -> str:
        """The first paragraph, which in a chapter is its question."""
        paragraph = self.body.select_one(".text_cell p")
        return paragraph.get_text() if paragraph else ""

    @property
    def sections(self) -> list[tuple[str, str]]:
        """The anchor and the text of each section."""
        return [(str(heading["id"]), heading.get_text()) for heading in self.body.select("h2[id]")]

    @property
    def has_toys(self) -> bool:
        return self.body.select_one(TOYS) is not None

    def link_to(self, name: str) -> str:
        """Returns the address, from this page, of a file in the book."""
        return quote(posixpath.relpath(name, posixpath.dirname(self.name) or "."))

    def finish(self, folder: Path, find: Callable[[str], str | None]) -> None:
        """Makes all the changes below, and writes the page's pictures in the book's folder."""
        self.name_headings()
        self.mend_links(find)
        self.move_figures(folder)
        self.box_wide_things()
        self.unescape_bars()
        self.fold_code()

    def name_headings(self) -> None:
        seen: list[str] = []
        for heading in self.body.select("h1, h2, h3, h4"):
            anchor = slug(heading.get_text())
            heading["id"] = f"{anchor}-{seen.count(anchor)}" if anchor in seen else anchor
            seen.append(anchor)

    def mend_links(self, find: Callable[[str], str | None]) -> None:
        """Points each link at the file of the book that `find` gives for its path in a clone.

        A link to something that the book does not hold becomes plain text.
        """
        for link in self.body.select("a[href]"):
            address = urlsplit(str(link["href"]))
            if address.scheme or address.netloc:
                continue
            fragment = "#" + slug(unquote(address.fragment)) if address.fragment else ""
            path = posixpath.normpath(posixpath.join(posixpath.dirname(self.source), unquote(address.path)))
            if not address.path:
                link["href"] = fragment
            elif name := find(path):
                link["href"] = self.link_to(name) + fragment
            else:
                link.unwrap()

    def move_figures(self, folder: Path) -> None:
        """Moves each picture to a file, and links to it, so that a reader on a phone can open and enlarge it."""
        prefix, largest = "data:image/png;base64,", 0
        for number, image in enumerate(self.body.select(f'img[src^="{prefix}"]'), 1):
            name = f"figures/{Path(self.name).stem}-{number}.png"
            (folder / "figures").mkdir(exist_ok=True)
            png = base64.b64decode(str(image["src"]).removeprefix(prefix))
            (folder / name).write_bytes(png)
            if len(png) > largest:  # The largest file tends to be the picture with most to see.
                self.cover, largest = image, len(png)
            # With its shape known in advance, the text does not jump while a picture loads.
            if png[12:16] == b"IHDR" and str(image.get("width")).isdigit():
                width, height = struct.unpack(">II", png[16:24])
                image["height"] = str(round(int(str(image["width"])) * height / width))
            image["src"] = self.link_to(name)
            link = {"href": self.link_to(name), "class": "figure", "title": "Enlarge"}
            image.wrap(self.body.new_tag("a", attrs=link))

    def box_wide_things(self) -> None:
        """Puts each table and long formula in a box that scrolls, so that the page itself never has to."""
        for table in self.body.select("table"):
            table.wrap(self.body.new_tag("div", attrs={"class": "wide"}))
        for cell in self.body.select("td"):
            if len(cell.get_text()) > LONGEST_LABEL:
                cell["class"] = "sentence"
        for formula in self.body.select("math"):
            if len(formula.get_text()) > 20:
                formula.wrap(self.body.new_tag("span", attrs={"class": "wide"}))

    def unescape_bars(self) -> None:
        """Markdown needs a backslash before a bar in a table. GitHub then drops it even in code; Jupyter does not."""
        for code in self.body.select("td code"):
            code.string = code.get_text().replace("\\|", "|")

    def fold_code(self) -> None:
        """Folds away the code that a reader of the page can do without."""
        for selector, label in (".celltag_imports", "Imports"), (TOYS, "The code of this toy in JupyterLab"):
            for code in self.body.select(f"{selector} .input_area"):
                summary = self.body.new_tag("summary")
                summary.string = label
                code.wrap(self.body.new_tag("details")).insert(0, summary)
