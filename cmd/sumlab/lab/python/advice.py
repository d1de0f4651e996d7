"""One line of advice for each of the mistakes that newcomers to GoNB make most often.

GoNB compiles every cell as a new Go program, together with the declarations of the cells before it. The
compiler knows nothing of cells, so its messages do not say what a reader of a notebook should do.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path

MODULE = "github.com/sumlab-go/sumlab"

# Go computes variables in main.init and in parts of it such as main.init.func1. A reader's initWeights is neither.
INITIALISER = re.compile(r"^main\.init(?:\.\S+)?\(", re.MULTILINE)

# GoNB marks the place of a compiler's error in the first way, and a frame of a panic in the second.
COMPILER_PLACE = re.compile(r"Cell\[(\d+)\]: Line (\d+)")
INITIALISER_PLACE = re.compile(INITIALISER.pattern + r".*\n.*Cell \[(\d+)\] Line (\d+)", re.MULTILINE)

MAIN_MARK = re.compile(r"^(?:%%|%main)(?:\s|$)", re.MULTILINE)
DECLARATION = re.compile(r"(?:func|var|const|type)\s+(?:\((?:\w+\s+)?\*?(?P<receiver>\w+)[^)]*\)\s*)?(?P<name>\w+)")
GROUP = re.compile(r"(?:var|const|type)\s*\(")

# A declaration at the top level of a cell, whether alone or a group; and in it, one name with two or more numbers.
VALUES = re.compile(r"^(?:const|var)(?: *\((?s:.*?)^\)| .*)", re.MULTILINE)
COMMA_IN_NUMBER = re.compile(r"^((?:const|var)?[ \t]+\w+(?: +\w+)? *= *)(-?[\d._]+(?:, *\d[\w.]*)+)", re.MULTILINE)


def expose(source: str) -> str:
    """Returns a cell in which "const n = 20,000" does not parse. Go refuses that line, but GoNB reads it as 20."""
    if re.match(r"%%\w", source):
        return source  # It is a script or a file, and not Go.
    return VALUES.sub(lambda found: COMMA_IN_NUMBER.sub(r"\1(\2)", found[0]), source)


def advise(said: str, cells: Mapping[int, str]) -> str:
    """Says how to mend the newest of the cells, which failed saying `said`, or returns "" if it cannot tell.

    The cells are the sources of those that the kernel has run, by their execution numbers.
    """
    if not cells:
        return ""
    newest = max(cells)
    if "expected ')', found ','" in said and re.search(r"\d, *\d", cells[newest]):
        return "A number holds no comma: write 20_000 or 0.5."
    if re.search(r"expected declaration, found (?!'[})]'|'package')", said):
        return "Statements go below a line that holds only %%. Above it, write only import, func, type, const and var."
    if re.search(r"expected '\(', found \w", said) and re.search(r"^func \w", statements(cells[newest]), re.MULTILINE):
        return "A function with a name is declared above the %% line, not below it."
    if "expected statement, found 'import'" in said:
        return "An import goes above the %% line, not below it."
    if (place := INITIALISER_PLACE.search(said)) and (name := declared_at(cells, *place.groups())):
        return f"Every cell computes {name} again, so every cell will fail. Mend cell [{place[1]}], or run: %rm {name}"
    if INITIALISER.search(said):
        # GoNB cannot place a frame that reaches it in two pieces, and then the variable's name is not known.
        return "A var above %% failed, so every cell will fail. %ls lists the variables, and %rm NAME forgets one."
    if "goroutine " in said:
        return ""  # The program compiled, and its panic speaks for itself.
    for number, line in COMPILER_PLACE.findall(said):
        if int(number) != newest and (name := declared_at(cells, number, line)):
            return (
                f"The kernel still remembers {name} from cell [{number}]. Mend it here, or forget it with: %rm {name}"
            )
    if undefined := re.search(r"undefined: (\w+)(?![\w.])", said):
        return advise_on_name(undefined[1], [source for number, source in cells.items() if number != newest])
    return ""


def advise_on_name(name: str, earlier: list[str]) -> str:
    """Says why the compiler does not know a name."""
    assignment = re.compile(rf"\b{name}\b[\w, ]*:=|\bvar {name}\b")
    if any(assignment.search(statements(source)) for source in earlier):
        return (
            f"{name} was set below %% in an earlier cell, and such values end with their cell. "
            f"Declare it above %% to keep it: var {name} = …"
        )
    if path := import_path(name):
        return f'Add this line at the top of the cell: import "{path}"'
    return f"No cell that has run declares or imports {name}. Check its spelling, or run the cells above this one."


def statements(source: str) -> str:
    """Returns the part of a cell that becomes the body of func main."""
    return "".join(MAIN_MARK.split(source, maxsplit=1)[1:])


def import_path(name: str) -> str:
    """Returns the path of the library's package of that name, or "" if it has none."""
    library = Path(os.environ["SUMLAB_LIBRARY"])
    for door in ("sumnet", "analysis", "notebooks/nb"):
        for file in sorted((library / door).glob("**/*.go")):
            package = file.parent.relative_to(library)
            if package.name == name and "internal" not in package.parts:
                return f"{MODULE}/{package.as_posix()}"
    return ""


def declared_at(cells: Mapping[int, str], number: str, line: str) -> str:
    """Names the declaration that holds a line of a cell, as %rm wants it named, or returns ""."""
    member = ""  # the nearest name above the line that could belong to a group, as in "var ( … )"
    for text in reversed(cells.get(int(number), "").split("\n")[: int(line)]):
        if GROUP.match(text):
            return member
        if found := DECLARATION.match(text):
            return f"{found['receiver']}~{found['name']}" if found["receiver"] else found["name"]
        if not member and (found := re.match(r"(?:\t| {2}| {4})(\w+)", text)):
            member = found[1]
    return ""
