"""Usage: book.py FOLDER NOTEBOOK...

Writes the HTML book in the folder: a chapter for each executed notebook, the manual, and an index. The pages load
nothing from elsewhere. Links are checked against what is written here and what lies beside the notebooks.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from nbconvert import HTMLExporter
from nbconvert.filters.highlight import Highlight2HTML
from nbformat import NotebookNode
from pages import Page
from prose import markdown
from pygments.formatters import HtmlFormatter

LIBRARY = Path(os.environ["SUMLAB_LIBRARY"])
WEB = Path(__file__).with_name("web")


def reading_order() -> dict[str, str]:
    """Returns the book's notebooks in order, each with the heading of its part.

    File names cannot change, so they do not give the order. The map in the first notebook does: it is the table
    that links the most notebooks, and a row of it that is only a bold phrase starts a part.
    """
    first = LIBRARY / "notebooks" / "00_start_here.ipynb"
    text = "\n\n".join(cell.source for cell in nbformat.read(first, as_version=4).cells if cell.cell_type == "markdown")
    tables = re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE)
    order, part = {first.name: ""}, ""
    for row in max(tables, key=lambda table: table.count(".ipynb"), default="").splitlines():
        if link := re.search(r"\((\w+\.ipynb)", row):
            order.setdefault(link[1], part)
        elif heading := re.match(r"\|\s*\*\*(.*?)\*\*", row):
            part = heading[1]
    return order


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


def read_chapters(paths: list[Path]) -> list[Page]:
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        # GoNB names no lexer, which nbconvert takes to mean Python.
        filters={"markdown2html": markdown, "highlight_code": Highlight2HTML(pygments_lexer="go")},
    )
    order = reading_order()
    for path in sorted(paths):
        order.setdefault(path.name, "More notebooks")
    chapters = []
    for path in sorted(paths, key=lambda path: list(order).index(path.name)):
        body, _ = exporter.from_notebook_node(with_imports_apart(nbformat.read(path, as_version=4)))
        page = BeautifulSoup(body, "html.parser")
        chapters.append(Page(f"notebooks/{path.name}", f"{path.stem}.html", page, order[path.name]))
    return chapters


def read_manual() -> list[Page]:
    """Returns the manual's pages, in the order of the README's table of them."""
    listed = re.findall(r"^\|.*?\(docs/([\w-]+\.md)", (LIBRARY / "README.md").read_text("utf-8"), re.MULTILINE)
    paths = sorted((LIBRARY / "docs").glob("*.md"))
    paths.sort(key=lambda path: [*listed, path.name].index(path.name))
    bodies = (BeautifulSoup(markdown(path.read_text("utf-8")), "html.parser") for path in paths)
    return [Page(f"docs/{p.name}", f"manual/{p.stem}.html", body) for p, body in zip(paths, bodies, strict=True)]


def read_findings() -> Page:
    """Returns what the book found, for the index. The README says it in its first list."""
    readme = BeautifulSoup(markdown((LIBRARY / "README.md").read_text("utf-8")), "html.parser")
    return Page("README.md", "index.html", BeautifulSoup(str(readme.select_one("ul, ol") or ""), "html.parser"))


def code_colours() -> str:
    """Returns the CSS that colours code, on a light page and on a dark one."""
    css = ""
    for scheme, style in ("light", "friendly"), ("dark", "github-dark"):
        rules = "\n".join(HtmlFormatter(style=style).get_token_style_defs(".highlight"))
        css += f"@media (prefers-color-scheme: {scheme}) {{\n{rules}\n}}\n"
    return css


def main(folder: Path, notebooks: list[Path]) -> None:
    chapters, manual = read_chapters(notebooks), read_manual()
    names = {page.source: page.name for page in chapters + manual} | {"README.md": "index.html"}

    def find(path: str) -> str | None:
        beside = path.removeprefix("notebooks/")
        is_beside = beside != path and (notebooks[0].parent / beside).is_file()
        return names.get(path, beside if is_beside else None)

    templates = Environment(loader=FileSystemLoader(WEB), autoescape=True)
    templates.globals["colours"] = code_colours()
    (folder / "manual").mkdir()
    shutil.copyfile(WEB / "reading.js", folder / "reading.js")
    for sequence in chapters, manual:
        for previous, page, following in zip([None, *sequence], sequence, [*sequence[1:], None], strict=False):
            page.finish(folder, find)
            text = templates.get_template("page.html").render(page=page, previous=previous, following=following)
            (folder / page.name).write_text(text, encoding="utf-8")
    playground = next((page for page in chapters if page.has_toys), None)
    if playground:
        (folder / "playground").mkdir()
        shutil.copyfile(WEB / "playground.js", folder / "playground" / "page.js")
    findings = read_findings()
    findings.finish(folder, find)
    index = templates.get_template("index.html").render(
        chapters=chapters, manual=manual, playground=playground, findings=findings
    )
    (folder / "index.html").write_text(index, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(path) for path in sys.argv[2:]])
