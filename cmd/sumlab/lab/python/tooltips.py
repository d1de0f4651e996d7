"""What to ask GoNB when a reader presses Shift+Tab.

GoNB looks backwards from the cursor for a name, and never returns if there is none. It also finds nothing in a
cell that does not parse, as is usual while a call is being typed.
"""

import re

NAME = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")


def name_at(code: str, cursor: int) -> tuple[str, int] | None:
    """Returns the name under the cursor, or else that of the call around it, with a position inside that name."""
    names = list(NAME.finditer(code))
    for name in names:
        if name.start() <= cursor <= name.end():
            position = min(cursor, name.end() - 1)
            word_end = code.find(".", position + 1, name.end())
            return code[name.start() : name.end() if word_end < 0 else word_end], position
    ending_at = {name.end(): name[0] for name in names}
    depth = 0
    for i in reversed(range(min(cursor, len(code)))):
        depth += {")": 1, "(": -1}.get(code[i], 0)
        just_closed = depth == 0 and code[cursor - 1] == ")"
        if code[i] == "(" and (depth < 0 or just_closed) and i in ending_at:
            return ending_at[i], i - 1
    return None


def question_about(name: str) -> dict[str, object]:
    """Returns the code and cursor of a cell that mentions the name and is sure to parse."""
    code = f"%%\n_ = {name}"
    return {"code": code, "cursor_pos": len(code) - 1}
