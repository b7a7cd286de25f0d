"""Every model, in process, over HTTP and over the socket: `python -m benchmarks.sweep`."""

import json
import warnings
from functools import partial

from threadpoolctl import threadpool_limits

from app.scene import Scene
from tests.scenes import arrays, scene_of
from tests.server import Server

from . import cases
from .cases import CLASSES, HEADER, KINDS, OWN, SIZES, WRAPPED, cells_of, fit_and_grid, peer_of
from .interfaces import over_http, over_the_socket
from .timing import best_time, milliseconds, print_table, times


def speeds(kind, parameters, n, side):
    """The peer's time over ours, for each kind of data."""
    for classes, data in KINDS:
        scene = scene_of(cases.rows_of(n, classes, data), kind, **parameters)
        grid = scene.window.cells(side, side)
        theirs = partial(fit_and_grid, peer_of(scene), arrays(scene), cells_of(*grid))
        ours = best_time(lambda scene=scene, grid=grid: scene.fit().paint(*grid), 3, 0.03)
        yield best_time(theirs, 3, 0.03) / ours


def own_rows():
    for title, model in OWN.items():
        spans = (sorted(speeds(*model, n, 256)) for n in SIZES)
        yield title, *(f"{times(span[0])} to {times(span[-1])}" for span in spans)


def wrapped_rows():
    for title, model in WRAPPED.items():
        spans = (sorted(speeds(*model, n, 256 if n < 2000 else 96)) for n in SIZES)
        yield title, *(f"{1 / span[-1]:.2f} to {1 / span[0]:.2f}" for span in spans)


def baseline(peer, text, cells):
    """The same outputs from scikit-learn and JSON, with no network in between."""
    data = cases.data_of(json.loads(text)["points"])
    fitted, *grids = fit_and_grid(peer, data, cells)
    wrong = cases.mistakes(peer, fitted, data)
    return json.dumps([[grid.round(3).tolist() for grid in grids], wrong.tolist()])


def request(server, given):
    scene = Scene.model_validate(given)
    cells = cells_of(*scene.window.cells(scene.view.width, scene.view.height))
    theirs = best_time(partial(baseline, peer_of(scene), json.dumps(given), cells), 2)
    http, socket = over_http(server, given), over_the_socket(server, given)
    return f"{milliseconds(http)} ms: {times(theirs / http)}, {times(theirs / socket)}"


def request_rows(server):
    for title, model in (OWN | WRAPPED).items():
        for classes in CLASSES:
            scenes = (cases.within_budget(cases.in_turn(n, classes), *model) for n in SIZES)
            yield title, classes, *(request(server, scene) for scene in scenes)


def main():
    warnings.simplefilter("ignore")
    header = ["Model", *HEADER]
    with threadpool_limits(1):
        print_table("Our models in process: times as fast as scikit-learn", header, own_rows())
        print_table(
            "Wrapped models in process: share of scikit-learn's time", header, wrapped_rows()
        )
        with Server() as server:
            title = "Whole requests: HTTP's time, then its ratio and the socket's"
            print_table(title, ["Model", "Classes", *HEADER], request_rows(server))


if __name__ == "__main__":
    main()
