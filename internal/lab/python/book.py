"""Usage: book.py FOLDER NOTEBOOK...

Writes a page for each executed notebook, and an index, in the folder. The pages load nothing from elsewhere.
"""

import html
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import tostring

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from latex2mathml.converter import convert_to_element
from nbconvert import HTMLExporter
from nbconvert.filters.highlight import Highlight2HTML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter

LINK_TO_NOTEBOOK = re.compile(r"^([^:?#]*)\.ipynb(?=#|$)")


def mathml(tex: str, display: str) -> str:
    """Turns TeX into MathML, which browsers draw with no script. What cannot be read stays as TeX."""
    try:
        # The converter aligns only this environment's columns.
        element = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # noqa: BLE001 - its errors share no base class
        return f'<code class="tex">{html.escape(tex)}</code>'
    # Its symbols are character references already; everything else must stay escaped.
    return tostring(element, encoding="unicode").replace("&amp;#x", "&#x")


class Renderer(IPythonRenderer):
    """Markdown, with formulas as MathML."""

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def markdown(source: str) -> str:
    return str(MarkdownWithMath(renderer=Renderer(escape=False, exclude_anchor_links=True)).render(source))


@dataclass
class Chapter:
    path: Path
    title: str
    opening: str
    body: str

    @property
    def url(self) -> str:
        return quote(self.path.with_suffix(".html").name)


def read_chapter(path: Path, exporter: HTMLExporter) -> Chapter:
    body, _ = exporter.from_notebook_node(nbformat.read(path, as_version=4))
    page = BeautifulSoup(body, "html.parser")
    for link in page.select("a[href]"):
        link["href"] = LINK_TO_NOTEBOOK.sub(r"\1.html", str(link["href"]))
    title, opening = page.select_one("h1"), page.select_one(".text_cell p")
    return Chapter(path, title.get_text() if title else path.stem, str(opening or ""), str(page))


def main(folder: str, *paths: str) -> None:
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        # GoNB names no lexer, which nbconvert takes to mean Python.
        filters={"markdown2html": markdown, "highlight_code": Highlight2HTML(pygments_lexer="go")},
    )
    chapters = [read_chapter(Path(path), exporter) for path in paths]
    template = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True).get_template("page.html")
    colours = HtmlFormatter(style="friendly").get_style_defs(".highlight")
    for previous, chapter, following in zip([None, *chapters], chapters, [*chapters[1:], None], strict=False):
        page = template.render(colours=colours, chapter=chapter, previous=previous, following=following)
        Path(folder, chapter.path.with_suffix(".html").name).write_text(page, encoding="utf-8")
    index = template.render(colours="", chapters=chapters)
    Path(folder, "index.html").write_text(index, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
