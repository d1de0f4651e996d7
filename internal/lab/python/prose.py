"""Markdown as HTML that needs no script: formulas become MathML, which browsers draw by themselves."""

import html
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath


def mathml(tex: str, display: str) -> str:
    """Turns TeX into MathML. What cannot be read stays as TeX."""
    try:
        # The converter aligns only this environment's columns.
        element = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # noqa: BLE001 - its errors share no base class
        return f'<code class="tex">{html.escape(tex)}</code>'
    # Its symbols are character references already; everything else must stay escaped.
    return tostring(element, encoding="unicode").replace("&amp;#x", "&#x")


class Renderer(IPythonRenderer):
    """Jupyter's Markdown, with formulas as MathML."""

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def markdown(source: str) -> str:
    return str(MarkdownWithMath(renderer=Renderer(escape=False, exclude_anchor_links=True)).render(source))
