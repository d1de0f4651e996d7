"""The outline of a cell, and the cells that must not reach GoNB because it would misread them or die."""

import re
from dataclasses import dataclass

# These make the whole cell a script or a file.
NOT_GO = re.compile(r"(?://gonb:)?%%(?:writefile|script|bash|sh|gx)\b")
MAIN_MARK = re.compile(r"^(?://gonb:)?(?:%%|%main|%exec)(.*)", re.MULTILINE)
# A comment, a string, a rune, or a line that is a command to GoNB or to the shell.
NOT_CODE = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\\n])*'|(?m:^[%!](?:.*\\\n)*.*)"""
)
GROUP = re.compile(r"\s*(var|const|type)\s*\(")
HEAD = re.compile(r"\s*(func|var|const|type)\s+(?:\((?:\w+\s+)?\*?(\w+)[^)]*\)\s*)?(\w+(?:\s*,\s*\w+)*)")

NO_COMMA = "A number holds no comma: write 20_000 or 0.5."


@dataclass
class Declaration:
    """A function, type, variable or constant, which the kernel remembers after its cell."""

    keyword: str
    names: list[str]  # as %rm wants them, with a method as Type~name
    line: int
    code: str = ""
    outline: str = ""  # the code without what is inside brackets


def bare(source: str) -> str:
    """Returns the code alone, with every line in its place. A string leaves a mark, since it is a value."""
    return NOT_CODE.sub(lambda found: "\n" * found[0].count("\n") + ("$" if found[0][0] in "\"'`" else ""), source)


def statements(source: str) -> str:
    """Returns the code that becomes the body of func main."""
    mark = MAIN_MARK.search(source)
    return bare(source[mark.end() :]) if mark else ""


def declarations(source: str) -> list[Declaration]:
    """Lists what a cell declares above its %% line."""
    found: list[Declaration] = []
    depth, group, last = 0, "", None
    for number, line in enumerate([] if NOT_GO.match(source) else bare(MAIN_MARK.split(source)[0]).split("\n"), 1):
        if depth == 0 and not (last and last.outline.rstrip().endswith(tuple(",=+-*/&|."))):
            last = None
            if opening := GROUP.match(line):
                group, line = opening[1], line[opening.end() :]
            if head := HEAD.match(f"{group} {line}"):
                names = [f"{head[2]}~{head[3]}"] if head[2] else re.findall(r"\w+", head[3])
                found.append(last := Declaration(head[1], names, number))
        outline = ""
        for character in line:
            outline += character if depth == 0 else ""
            depth += (character in "([{") - (character in ")]}")
            if depth < 0:
                depth, group = 0, ""
        if last:
            last.code += line + "\n"
            last.outline += outline + "\n"
    return found


def refusal(source: str) -> str:
    """Says why a cell cannot be run, or returns "" if it can."""
    if NOT_GO.match(source):
        return ""
    declared, marks = declarations(source), list(MAIN_MARK.finditer(source))
    if len(marks) + any(d.names == ["main"] for d in declared) > 1:
        return "A cell has one %% line, or else a func main. Delete the second, or split the cell there."
    # GoNB gives the rest of the line to the program as its arguments, which only flags can be meant as.
    if marks and "%exec" not in marks[0][0] and not re.match(r"\s*$|\s+(-|//)", marks[0][1]):
        return f"%% stands on a line of its own. Move this to the line below: {marks[0][1].strip()}"
    if re.search(r"^[%!][ \t]+$", source, re.MULTILINE):
        return "A line holds only % or !, with no command. Statements go below a line that holds %%."
    for d in declared:
        # Go refuses more values than names, but GoNB drops the rest, and so reads "const n = 20,000" as 20.
        values = d.outline.partition(";")[0].partition("=")[2]
        if d.keyword in ("var", "const") and values.count(",") >= len(d.names):
            comma = f" {NO_COMMA}" if re.search(r"\d, *\d", values) else ""
            return f"Line {d.line} has more values than names.{comma}"
    return ""
