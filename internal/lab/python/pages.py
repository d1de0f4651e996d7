"""One page of the HTML book, and the changes that let it stand alone."""

import base64
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup


def slug(heading: str) -> str:
    """Returns the anchor that GitHub gives a heading. Jupyter's anchor for the same heading leads to it too."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


@dataclass
class Page:
    source: str  # where its Markdown or notebook is in a clone, from which its links start
    name: str  # where it is in the book
    body: BeautifulSoup
    part: str = ""  # the heading under which the index lists it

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
        """Whether a cell is tagged as one that playground.js brings to life."""
        return self.body.select_one('[class*="celltag_playground-"]') is not None

    def link_to(self, name: str) -> str:
        """Returns the address, from this page, of a file in the book."""
        return quote(posixpath.relpath(name, posixpath.dirname(self.name) or "."))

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
        prefix = "data:image/png;base64,"
        for number, image in enumerate(self.body.select(f'img[src^="{prefix}"]'), 1):
            name = f"figures/{Path(self.name).stem}-{number}.png"
            (folder / "figures").mkdir(exist_ok=True)
            (folder / name).write_bytes(base64.b64decode(str(image["src"]).removeprefix(prefix)))
            image["src"] = self.link_to(name)
            link = {"href": self.link_to(name), "class": "figure", "title": "Enlarge"}
            image.wrap(self.body.new_tag("a", attrs=link))

    def box_wide_things(self) -> None:
        """Puts each table and inline formula in a box that scrolls, so that the page itself never has to."""
        for table in self.body.select("table"):
            table.wrap(self.body.new_tag("div", attrs={"class": "wide"}))
        for formula in self.body.select('math[display="inline"]'):
            if len(formula.get_text()) > 15:
                formula.wrap(self.body.new_tag("span", attrs={"class": "wide"}))
