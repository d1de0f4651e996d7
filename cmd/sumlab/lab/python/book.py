"""Usage: book.py FOLDER BOOK ORIGINS

Writes the HTML book's pages in FOLDER: a chapter for each executed notebook, the manual, and an index. The pages load
nothing from elsewhere. The notebooks are in BOOK, where the pages will go, and links are checked against what lies
there. ORIGINS is a JSON object that gives each notebook's name the folder in which it has just run, or "" if it is
from an earlier run. What a reader should be told is printed.

No notebook is named here. Each gives its own part, in its metadata, and tags the cells to which the index leads.
"""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, pass_context
from jinja2.runtime import Context
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pages import Landmark, Page
from pictures import with_attachments
from prose import markdown
from pygments import format as format_tokens
from pygments.formatters import HtmlFormatter
from pygments.lexers import GoLexer
from pygments.token import Name, Punctuation, Text, Whitespace

LIBRARY = Path(os.environ["SUMLAB_LIBRARY"])
WEB = Path(__file__).with_name("web")
# This is the part of the notebooks that name none, such as a reader's own.
LAST_PART = "More notebooks"


def with_imports_apart(notebook: NotebookNode) -> NotebookNode:
    """Moves each list of imports to a cell of its own, tagged so that the page can fold it away."""
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if cell.cell_type == "code" and (imports := re.match(r"import \([^)]*\)\s*", cell.source)):
            cell.source = cell.source[imports.end() :]
            source, name = imports[0].rstrip(), f"imports-{len(cells)}"
            cells.append(nbformat.v4.new_code_cell(source, id=name, metadata={"tags": ["imports"]}))
        if cell.source or cell.get("outputs"):
            cells.append(cell)
    notebook.cells = cells
    return notebook


@pass_context
def markdown_cell(context: Context, source: str) -> str:
    return with_attachments(markdown(source), context.get("cell", {}).get("attachments", {}))


def highlight_go(source: str, **_: object) -> str:
    """Colours a cell. Most tokens keep the page's own colour, and a tag for each would make the page slow to build."""
    plain = (Name.Other, Punctuation, Whitespace)
    tokens = ((Text if kind in plain else kind, text) for kind, text in GoLexer().get_tokens(source))
    return str(format_tokens(tokens, HtmlFormatter()))


def read_chapters(book: Path, origins: dict[str, str]) -> list[Page]:
    """Returns the chapters in the order of their names, gathered into parts."""
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        filters={
            "markdown2html": markdown_cell,
            "highlight_code": highlight_go,
            "strip_files_prefix": lambda html: html,  # A folder called "files" is a folder like any other.
        },
    )
    parts: dict[str, list[Page]] = {}
    for name, origin in sorted(origins.items()):
        notebook = nbformat.read(book / name, as_version=4)
        part = str(notebook.metadata.get("sumlab", {}).get("part", LAST_PART))
        body = BeautifulSoup(exporter.from_notebook_node(with_imports_apart(notebook))[0], "html.parser")
        page = Page(f"notebooks/{name}", f"{Path(name).stem}.html", body, Path(origin) if origin else None, part)
        parts.setdefault(part, []).append(page)
    return [page for part in sorted(parts, key=lambda part: part == LAST_PART) for page in parts[part]]


def read_manual() -> list[Page]:
    """Returns the manual's pages, in the order of its contents page."""
    contents = (LIBRARY / "docs" / "README.md").read_text("utf-8")
    listed = ["README.md", *re.findall(r"^\|.*?\]\(([\w-]+\.md)", contents, re.MULTILINE)]
    paths = sorted((LIBRARY / "docs").glob("*.md"))
    paths.sort(key=lambda path: [*listed, path.name].index(path.name))
    bodies = (BeautifulSoup(markdown(path.read_text("utf-8")), "html.parser") for path in paths)
    return [
        Page(f"docs/{path.name}", f"manual/{path.stem}.html", body, path.parent)
        for path, body in zip(paths, bodies, strict=True)
    ]


def read_findings() -> Page:
    """Returns what the book found, for the index. The README says it in its first list."""
    readme = BeautifulSoup(markdown((LIBRARY / "README.md").read_text("utf-8")), "html.parser")
    return Page(
        "README.md", "index.html", BeautifulSoup(str(readme.select_one("ul, ol") or ""), "html.parser"), LIBRARY
    )


def highlights(chapters: list[Page]) -> dict[str, object]:
    """Returns the paper's figures, the verdicts and the toys, for the index. The earliest cell with a tag counts."""
    found: dict[str, Landmark] = {}
    for chapter in chapters:
        for tag, landmark in chapter.landmarks().items():
            found.setdefault(tag, landmark)
    figures = {int(tag.removeprefix("figure-")): mark for tag, mark in found.items() if tag.startswith("figure-")}
    return {
        # The index numbers the figures itself, so a heading such as "Figure 1: the network" loses its number.
        "figures": [(n, re.sub(rf"^Figure {n}\b\W*", "", mark.heading), mark) for n, mark in sorted(figures.items())],
        "verdicts": found.get("verdicts"),
        "toys": [mark for tag, mark in found.items() if tag.startswith("playground-")],
    }


def code_colours() -> str:
    """Returns the CSS that colours code, on a light page and on a dark one."""
    css = ""
    for scheme, style in ("light", "friendly"), ("dark", "github-dark"):
        rules = "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))
        css += f"@media (prefers-color-scheme: {scheme}) {{\n{rules}\n}}\n"
    return css


def main(folder: Path, book: Path, origins: dict[str, str]) -> None:
    chapters, manual, findings = read_chapters(book, origins), read_manual(), read_findings()
    names = {page.source: page.name for page in chapters + manual} | {"README.md": "index.html"}

    for page in *chapters, *manual, findings:
        page.finish(folder, book, names)
    leads = highlights(chapters)
    if leads["toys"]:
        shutil.copytree(WEB / "playground", folder / "playground", copy_function=shutil.copyfile)

    templates = Environment(loader=FileSystemLoader(WEB), autoescape=True)
    templates.globals["colours"] = code_colours()
    (folder / "manual").mkdir()
    shutil.copyfile(WEB / "reading.js", folder / "reading.js")
    for sequence in chapters, manual:
        for previous, page, following in zip([None, *sequence], sequence, [*sequence[1:], None], strict=False):
            text = templates.get_template("page.html").render(page=page, previous=previous, following=following)
            (folder / page.name).write_text(text, encoding="utf-8")
    index = templates.get_template("index.html").render(chapters=chapters, manual=manual, findings=findings, **leads)
    (folder / "index.html").write_text(index, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), json.loads(sys.argv[3]))
