"""One page of the HTML book, and the changes that let it stand alone."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from pictures import read_picture

# A cell of a table with more characters than this is a sentence, and needs a wide column.
LONGEST_LABEL = 30
# This selects the cells that the scripts in web/playground bring to life.
TOYS = '[class*="celltag_playground-"]'


def slug(heading: str) -> str:
    """Returns the anchor that GitHub gives a heading. Jupyter's anchor for the same heading leads to it too."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


@dataclass
class Landmark:
    """A tagged cell, to which the index leads."""

    address: str
    heading: str  # that of the section which it is in
    output: Tag


@dataclass
class Page:
    source: str  # where its Markdown or notebook is in a clone, from which its links start
    name: str  # where it is in the book
    body: BeautifulSoup
    origin: Path | None = None  # the folder from which the paths of its pictures start, if that is known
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
        return self.body.select_one(f"{TOYS} > .output_wrapper") is not None

    def link_to(self, name: str) -> str:
        """Returns the address, from this page, of a file in the book."""
        return quote(posixpath.relpath(name, posixpath.dirname(self.name) or "."))

    def finish(self, folder: Path, book: Path, pages: dict[str, str]) -> None:
        """Makes all the changes below, and writes the page's pictures in the folder.

        `pages` gives the name in the book of each page's source.
        """

        def find(path: str) -> str | None:
            beside = path.removeprefix("notebooks/")
            return pages.get(path, beside if beside != path and (book / beside).is_file() else None)

        self.drop_lab_text()
        self.name_headings()
        self.mend_links(find)
        self.link_chapter_names(pages)
        self.move_figures(folder, book)
        self.box_wide_things()
        self.unescape_bars()
        self.fold_code()

    def landmarks(self) -> dict[str, Landmark]:
        """Gives an anchor to each cell that has a tag for the index, and returns them by their tags."""
        found: dict[str, Landmark] = {}
        for output in self.body.select(".code_cell > .output_wrapper"):
            cell = output.parent or output
            for tag in re.findall(r"celltag_(figure-\d+|verdicts|playground-\w+)(?!\S)", " ".join(cell["class"])):
                if tag in found:
                    continue
                # A reader has come for the result, so the anchor is below the code. A toy's code is folded away.
                toy = tag.removeprefix("playground-")
                target, anchor = (cell, f"play-{toy}") if toy != tag else (output, f"see-{tag}")
                target["id"] = anchor if toy != tag else target.get("id", anchor)
                heading = cell.find_previous(["h1", "h2", "h3"])
                address = f"{quote(self.name)}#{target['id']}"
                found[tag] = Landmark(address, heading.get_text() if heading else self.title, output)
        return found

    def drop_lab_text(self) -> None:
        """Removes the cells with the tag `lab-only` and the text with that class, which speak of keys and menus."""
        for marked in self.body.select(".celltag_lab-only, .lab-only"):
            holder = marked.parent
            marked.extract()
            if holder and holder.name in ("p", "li") and not holder.get_text(strip=True) and not holder.find():
                holder.extract()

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

    def link_chapter_names(self, pages: dict[str, str]) -> None:
        """Links each cell of a computed table that holds only a chapter's name, as in the scoreboard."""
        for cell in self.body.select(".output_area td:not(:has(*))"):
            if (text := cell.string) and not text.isdigit() and (name := pages.get(f"notebooks/{text}.ipynb")):
                text.wrap(self.body.new_tag("a", href=self.link_to(name)))

    def move_figures(self, folder: Path, book: Path) -> None:
        """Moves each picture to a file, and links to it, so that a reader on a phone can open and enlarge it."""
        largest = 0
        for number, image in enumerate(self.body.select("img[src]"), 1):
            source = str(image["src"])
            if urlsplit(source).netloc:
                continue
            picture = read_picture(source, Path(self.name).stem, number, self.origin, book)
            if not picture:
                absence = f"The picture {unquote(source):.80} is missing."
                print(f"{posixpath.basename(self.source)}: {absence}")
                image.replace_with(self.body.new_tag("em", string=absence))
                continue
            (folder / "figures").mkdir(exist_ok=True)
            (folder / picture.name).write_bytes(picture.data)
            if len(picture.data) > largest:  # The largest file tends to be the picture with most to see.
                self.cover, largest = image, len(picture.data)
            picture.reserve_room(image)
            image["src"] = self.link_to(picture.name)
            if not image.find_parent("a"):
                link = {"href": self.link_to(picture.name), "class": "figure", "title": "Enlarge"}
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
