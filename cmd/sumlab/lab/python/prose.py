"""Markdown as HTML that needs no script: formulas become MathML, which browsers draw by themselves."""

import html
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

# A line may break before one of these signs, but not until a piece of the formula has this many characters.
BREAKS = set("=≈≤≥<>+−")
SHORTEST_PIECE = 8


def characters(element: Element) -> str:
    return html.unescape("".join(element.itertext()))


def pieces(formula: Element) -> list[Element]:
    """Cuts a formula into shorter ones. Browsers never break a formula, and a long one does not fit a phone."""
    style = {"displaystyle": "true"} if formula.get("display") == "block" else {}
    cut = [Element("math", style)]
    depth = 0  # of ordinary brackets, inside which a formula stays whole
    for part in formula[0]:
        if part.get("stretchy") == "false":
            depth += {"(": 1, ")": -1}.get(characters(part), 0)
        is_sign = part.tag == "mo" and characters(part) in BREAKS and depth <= 0
        follows_sign = len(cut[-1]) > 0 and characters(cut[-1][-1]) in BREAKS
        if is_sign and not follows_sign and len(characters(cut[-1])) >= SHORTEST_PIECE:
            part.set("form", "infix")  # At the start of a piece it would be spaced like the sign of a number.
            cut.append(Element("math", style))
        cut[-1].append(part)
    return cut


def mathml(tex: str, display: str) -> str:
    """Turns TeX into MathML. What cannot be read stays as TeX."""
    try:
        # The converter aligns only this environment's columns.
        formula = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # noqa: BLE001 - its errors share no base class
        return f'<code class="tex">{html.escape(tex)}</code>'
    # Its symbols are character references already; everything else must stay escaped.
    markup = "<wbr>".join(tostring(piece, encoding="unicode") for piece in pieces(formula)).replace("&amp;#x", "&#x")
    return f'<span class="formula">{markup}</span>' if display == "block" else markup


class Renderer(IPythonRenderer):
    """Jupyter's Markdown, with formulas as MathML."""

    # nbconvert's own stops at a missing attachment, and overlooks one in an HTML tag. pictures.py finds them all.
    image = HTMLRenderer.image

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")


def markdown(source: str) -> str:
    return str(MarkdownWithMath(renderer=Renderer(escape=False, exclude_anchor_links=True)).render(source))
