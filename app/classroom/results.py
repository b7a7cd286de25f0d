"""Everything that a room's students gave, as CSV for the lecturer."""

from typing import Any

import orjson
import sqlalchemy as sa

from ..export.spreadsheet import as_csv
from ..scene import Axes
from .documents import State
from .rooms import as_lecturer
from .schema import answers, members, points, rooms

COLUMNS = (
    "activity",
    "round",
    "nickname",
    "class",
    "x",
    "y",
    "right",
    "model",
    "training error",
    "test error",
)


def results(connection: sa.Connection, code: str, key: str) -> bytes:
    as_lecturer(connection, code, key)
    placed, given = (
        connection.execute(
            sa.select(table, members.c.nickname).join(members).where(members.c.room == code)
        )
        for table in (points, answers)
    )
    stored = connection.execute(sa.select(rooms.c.state).where(rooms.c.code == code)).scalar_one()
    categories, numeric = State.model_validate_json(stored).categories, Axes()
    lines: list[dict[str, Any]] = [
        {**row._mapping, "activity": "data", "class": row.label}
        | categories.get(str(row.round), numeric).named(row.x, row.y)
        for row in placed
    ]
    for row in given:
        value, line = orjson.loads(row.value), dict(row._mapping)
        if "label" in value:
            line |= {"activity": "predict", "class": value["label"], "right": int(value["right"])}
            line |= {"model": value["caption"], "x": value["x"], "y": value["y"]}
        else:
            errors = {"training error": value["training"], "test error": value["test"]}
            line |= {"activity": "contest", "model": value["caption"], **errors}
        lines.append(line)
    lines.sort(key=lambda line: (line["round"], line["nickname"].casefold()))
    numbers = {each: i for i, each in enumerate(dict.fromkeys(line["round"] for line in lines), 1)}
    lines = [line | {"round": numbers[line["round"]]} for line in lines]
    return as_csv([COLUMNS, *([line.get(name) for name in COLUMNS] for line in lines)])
