"""Rows as CSV that is inert in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from ..scene import Scene
from ..tables.cells import Level, escaped


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Text is quoted, so that no other separator splits it. Excel needs the mark to read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(
        [escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def points_csv(scene: Scene) -> bytes:
    axes = scene.axes
    rows = (
        (
            Level(axes.x_levels[int(point["x"])]) if axes.x_levels else point["x"],
            Level(axes.y_levels[int(point["y"])]) if axes.y_levels else point["y"],
            point["label"],
            point.get("role", "train"),
        )
        for point in scene.points
    )
    return as_csv([(axes.x, axes.y, "class", "role"), *rows])
