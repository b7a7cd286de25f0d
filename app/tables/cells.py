"""Text that stays text in a spreadsheet, and comes back the same."""

from . import numbers


def escaped(text: str) -> str:
    """A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first."""
    risky = text.lstrip()[:1] in ("'", "=", "+", "-", "@") or text.lower() in numbers.MISSING
    return f"'{text}" if risky else text


def unescaped(text: str) -> str:
    return text[1:] if text[:1] == "'" and escaped(text[1:]) == text else text
