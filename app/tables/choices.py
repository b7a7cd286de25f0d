"""What the user can say about a table. Whatever is left out is worked out from the file."""

from typing import Annotated, Literal

from pydantic import Field

from .. import limits
from ..scene import Document
from .table import Kind

Heading = Annotated[str, Field(max_length=limits.NAME_LENGTH)]


class Choices(Document):
    builtin: Literal["iris", "wine", "cancer", "together"] | None = None
    """A table to use when no file is sent."""
    sheet: Heading | None = None
    header: bool | None = None
    decimal: Literal[".", ","] | None = None
    gaps: Annotated[list[Heading], Field(max_length=20)] | None = None
    """The cells that mean "no value", besides empty ones, in place of the usual."""
    kinds: Annotated[dict[Heading, Kind], Field(max_length=limits.TABLE_COLUMNS)] = {}
    label: Heading | None = None
    merge: Annotated[dict[Heading, Heading], Field(max_length=1000)] = {}
    """A new name for a class. Classes with the same name are one."""
    x: Heading | None = None
    y: Heading | None = None
