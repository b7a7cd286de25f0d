"""Time and memory at ten times the points: `python -m benchmarks.growth`."""

import tracemalloc
import warnings
from functools import partial

from app.export.link import pack
from app.export.script import script
from app.export.spreadsheet import points_csv
from app.studies.work import complete
from app.web.answers import evaluation
from app.web.api import STUDIES
from tests.scenes import scene_of

from .cases import OWN, WRAPPED, rows_of
from .timing import best_time, milliseconds, print_table, times

SIZES = (1000, 10_000)


def cost(work):
    """Seconds, and the most bytes held at once by Python, NumPy and Numba."""
    taken = best_time(work, 2)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken, peak


def row(title, work, kind="knn", **parameters):
    scenes = (scene_of(rows_of(n, 10, "clustered"), kind, **parameters) for n in SIZES)
    (quick, small), (slow, large) = (cost(partial(work, scene)) for scene in scenes)
    return (
        title,
        milliseconds(slow),
        times(slow / quick),
        f"{large / 1e6:.0f}",
        times(large / small),
    )


def rows():
    for title, (kind, parameters) in (OWN | WRAPPED).items():
        yield row(title, evaluation, kind, **parameters)
    for name, study in STUDIES.items():
        if name != "truth":  # It needs a generated set.
            yield row(f"Study: {name}", lambda scene, study=study: complete(study(scene)), k=5)
    for name, export in (("link", pack), ("CSV", points_csv), ("script", script)):
        yield row(f"Export: {name}", export)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    header = ["Work", "At 10,000 (ms)", "Growth", "At 10,000 (MB)", "Growth"]
    print_table("From 1,000 to 10,000 points, in 10 classes", header, rows())
