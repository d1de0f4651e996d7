"""What a failed cell ends with: the compiler's messages, and a cure for each mistake that newcomers often make.

GoNB compiles every cell as a new Go program, together with the declarations of the cells before it. The
compiler knows nothing of cells, so its messages do not say what a reader of a notebook should do.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cells import NO_COMMA, Declaration, bare, declarations, statements

MODULE = "github.com/sumlab-go/sumlab"
COLOUR = re.compile(r"\x1b\[[0-9;]*m")

# Go computes variables in main.init and in parts of it such as main.init.func1. A reader's initWeights is neither.
INITIALISER = re.compile(r"^main\.init(?:\.\S+)?\(", re.MULTILINE)
INITIALISER_PLACE = re.compile(INITIALISER.pattern + r".*\n.*Cell \[(\d+)\] Line (\d+)", re.MULTILINE)

# Each rule is a pattern for the start of the compiler's message, one for the line of the cell, and the cure.
# \1 in a cure is the first group of the message.
CURES = [
    (r"expected declaration, found (?!'[})]'|'package')", "",
     "Statements go below a line that holds only %%. Above it, write only import, func, type, const and var."),
    (r"expected '\(', found \w", r"^\s*func \w", "A function with a name is declared above the %% line, not below it."),
    (r"expected statement, found 'import'", "", "An import goes above the %% line, not below it."),
    (r"assignment mismatch: \d+ variables? but \d+ values|mixture of field:value and value", r"\d,\d", NO_COMMA),
    (r"declared and not used: (\w+)", "", r"Go refuses a variable that nothing uses. Use \1, or write _ in its place."),
    (r"no new variables on left side of :=", "", ":= declares a new name. To change a value, write = alone."),
    (r"([\w.]+) \((?:variable|value) of .*\) is not used", "", r"A cell shows only what it prints: fmt.Println(\1)"),
    (r"cannot use (.+) \((?:variable|value|constant \S+) of type int\) as float64 value", "",
     r"Go converts no number by itself. Write float64(\1)."),
    (r"cannot use (.+) \((?:variable|value) of type float64\) as int value", "",
     r"Go converts no number by itself. Write int(\1), which drops the fraction."),
    (r"invalid operation: .*\(mismatched types (?:int and float64|float64 and int)\)", "",
     "Go converts no number by itself. Put float64(…) around the int."),
    (r"(\S+) \(untyped float constant.*\) truncated to int$", "",
     r"\1 meets an int here. Put float64(…) around the int."),
    (r"cannot use (\S+) \(untyped float constant.*\) as int value in assignment", "",
     r"An int cannot hold \1. A variable is a float64 if it starts as one, such as 1.0."),
    (r"assignment mismatch: 1 variable but (\S+) returns 2 values", "",
     r"If the second is an error, nb.Must(\1(…)) checks it and gives the first."),
    (r"multiple-value (.+) \(value of type \([^,]+, (?:\w+ )?error\)\) in single-value context", "",
     r"That call also returns an error. Write nb.Must(\1)."),
]  # fmt: skip


@dataclass
class Ran:
    """A cell that the kernel has been sent."""

    source: str
    identity: str | None = None  # the same each time that a reader edits and runs one cell of the notebook
    compiled: bool = True


History = Mapping[int, Ran]  # by execution number; the cell that failed is the last


@dataclass
class Complaint:
    """A message of the compiler. Cell 0 means that it is about no line of any cell."""

    message: str
    cell: int = 0
    line: int = 0
    code: str = ""  # that line, as the compiler saw it


def complaints(traceback: list[str]) -> list[Complaint]:
    """Reads GoNB's entries, each of which is a place and some code if it has them, and then a line of the compiler."""
    found = []
    for entry in traceback:
        message = COLOUR.sub("", entry).rpartition("\n")[2]
        if place := re.match(r"Cell\[(\d+)\]: Line (\d+)\n", entry):
            marked = re.search(r"^(.*)\n *\^$", entry, re.MULTILINE)
            found.append(Complaint(message, int(place[1]), int(place[2]), marked[1].strip() if marked else ""))
        elif message and not message.startswith("# "):  # That names the package, which is GoNB's.
            found.append(Complaint(message))
    return found


def explain(traceback: list[str], stderr: str, cells: History) -> list[str]:
    """Returns the lines with which a failed cell ends, and notes in the history whether it compiled."""
    if not cells:
        return traceback
    newest, found = max(cells), complaints(traceback)
    lines, cures = [], []
    for c in found:
        if c.cell not in cells:
            lines.append(c.message)
            continue
        cells[newest].compiled = False
        place = f"Line {c.line}" if c.cell == newest else f"Cell [{c.cell}], line {c.line}"
        lines += [f"{place}: {c.message}", f"    {c.code}"]
        cures.append(cure_of_clash(c, cells) or (cure(c.message, bare(c.code), cells) if c.cell == newest else ""))
    return lines + [text for text in dict.fromkeys(cures or [cure_of_panic(stderr, cells)]) if text]


def cure(message: str, code: str, cells: History) -> str:
    """Says how to mend a line of the newest cell, or returns "" if it cannot tell."""
    for pattern, line_pattern, text in CURES:
        if (match := re.match(pattern, message)) and re.search(line_pattern, code):
            return match.expand(text)
    if not (undefined := re.fullmatch(r"undefined: (\w+)", message)):
        return ""
    name = undefined[1]
    assignment = re.compile(rf"^\s*(?:(?:\w+, *)*{name}(?:, *\w+)* *:=|(?:var|const) {name}\b)", re.MULTILINE)
    *earlier, here = (assignment.search(statements(cells[number].source)) for number in sorted(cells))
    if here:
        return f"{name} is set below %%, and is known only from there to the end of its block."
    if any(earlier):
        return (
            f"{name} was set below %% in an earlier cell, and such values end with their cell. "
            f"Declare it above %% to keep it: var {name} = …"
        )
    if f"{name}." in code and (path := import_path(name)):
        return f'Add this line at the top of the cell: import "{path}"'
    return f"Nothing here is called {name}. Check its spelling, or run the cell that declares it."


def cure_of_clash(c: Complaint, cells: History) -> str:
    """Says what to do if the newest cell is at odds with what the kernel remembers, or returns ""."""
    newest = max(cells)
    twice = re.match(r"(\w+) (?:redeclared in this block|already declared through import)", c.message)
    broken = declared_at(cells, c.cell, c.line) if c.cell != newest else None
    used = [twice[1]] if twice else re.findall(r"\w+", broken.code) if broken else []
    # A remembered declaration compiled before, so the cause is a name that now means something else.
    owners = {name: owner(name, cells) for d in declarations(cells[newest].source) for name in d.names}
    clashes = [name for name, number in owners.items() if number]
    for name in [name for name in clashes if name in used] or (clashes if broken else []):
        edited = cells[newest].identity and cells[newest].identity == cells[owners[name]].identity
        if not edited:
            return f"The name {name} is taken: the notebook uses the one from cell [{owners[name]}]. Choose another."
        if twice:
            return f"The kernel still remembers the earlier {name}. Forget it with: %rm {name}"
    if broken:
        name = broken.names[0]
        return f"The kernel still remembers {name} from cell [{c.cell}]. Mend it here, or forget it with: %rm {name}"
    return ""


def owner(name: str, cells: History) -> int:
    """Returns the number of the last cell before the newest that declared or imported a name, or 0."""
    imported = re.compile(rf'^(?:import)?\s*(?:{name} "[^"]*"|"(?:[^"]*/)?{name}")\s*$', re.MULTILINE)
    for number in sorted(cells, reverse=True)[1:]:
        ran = cells[number]
        if ran.compiled and (imported.search(ran.source) or any(name in d.names for d in declarations(ran.source))):
            return number
    return 0


def cure_of_panic(stderr: str, cells: History) -> str:
    """Says what to do if a variable above %% panicked. Any other panic speaks for itself."""
    if (place := INITIALISER_PLACE.search(stderr)) and (failed := declared_at(cells, int(place[1]), int(place[2]))):
        name = failed.names[0]
        return f"Every cell computes {name} again, so every cell will fail. Mend cell [{place[1]}], or run: %rm {name}"
    if INITIALISER.search(stderr):
        # GoNB cannot place a frame that reaches it in two pieces, and then the variable's name is not known.
        return "A var above %% failed, so every cell will fail. %ls lists the variables, and %rm NAME forgets one."
    return ""


def declared_at(cells: History, number: int, line: int) -> Declaration | None:
    """Returns the declaration that holds a line of a cell, if GoNB's count of lines can be trusted."""
    # It loses count after a "var a, b = …" that takes several lines.
    remembered = (d for ran in cells.values() for d in declarations(ran.source))
    if any(d.keyword == "var" and len(d.names) > 1 and "\n" in d.code.strip() for d in remembered):
        return None
    above = [d for d in declarations(cells[number].source) if d.line <= line] if number in cells else []
    return above[-1] if above else None


def import_path(name: str) -> str:
    """Returns the path of the library's package of that name, or "" if it has none."""
    library = Path(os.environ["SUMLAB_LIBRARY"])
    for door in ("sumnet", "analysis", "notebooks/nb"):
        for file in sorted((library / door).glob("**/*.go")):
            package = file.parent.relative_to(library)
            if package.name == name and "internal" not in package.parts:
                return f"{MODULE}/{package.as_posix()}"
    return ""
