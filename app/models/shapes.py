"""What a model can ask to have drawn. Every position is in the user's own units."""

from dataclasses import dataclass
from typing import NamedTuple

from ..arrays import Floats, Ints


class Window(NamedTuple):
    """The part of the plane that is in view."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.bottom + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


@dataclass(frozen=True)
class Sites:
    """Each place belongs to the nearest of these distinct points, once the axes are stretched."""

    x: Floats
    y: Floats
    labels: Ints
    stretch: tuple[float, float]


@dataclass(frozen=True)
class Planes:
    """Each place belongs to the row with the highest `slopes . (place - origin) + heights`."""

    origin: tuple[float, float]
    slopes: Floats
    heights: Floats


@dataclass(frozen=True)
class Arrow:
    """A direction from a place. The page gives it a length that reads well on the screen."""

    at: tuple[float, float]
    direction: tuple[float, float]
    length: float
    """From 0 to 1, of the longest arrow that the page draws."""
    text: str
    label: str
    """The class whose colour it takes."""
    kind: str = "arrow"


@dataclass(frozen=True)
class Spotlight:
    """Marks one of the scene's points."""

    row: int
    kind: str = "spotlight"


Mark = Arrow | Spotlight
