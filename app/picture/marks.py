"""Marks as the page draws them."""

from ..arrays import Floats
from ..models.shapes import Borders, Mark, Segments, Window
from .cells import plane_borders


def drawable(marks: list[Mark], window: Window) -> list[Mark]:
    """Borders between planes become segments, clipped to the view."""
    return [
        Segments(_in_units(plane_borders(mark.planes, window).vertices, window), mark.style)
        if isinstance(mark, Borders)
        else mark
        for mark in marks
    ]


def _in_units(vertices: Floats, window: Window) -> Floats:
    return ((window.left, window.bottom) + vertices * (window.width, window.height)).reshape(-1, 4)
