"""Text that stays text in a spreadsheet, and comes back the same."""

from . import numbers


class Level(str):
    """A category on an axis. If it looks like a number, it must not be read back as one."""


def escaped(text: str) -> str:
    """A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first."""
    risky = text.lstrip()[:1] in ("'", "=", "+", "-", "@") or text.lower() in numbers.MISSING
    return f"'{text}" if risky or (isinstance(text, Level) and numbers.marks(text)) else text


def unescaped(text: str) -> str:
    return (
        text[1:]
        if text[:1] == "'" and (escaped(text[1:]) == text or numbers.marks(text[1:]))
        else text
    )
