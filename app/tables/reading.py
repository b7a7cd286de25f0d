"""Reads a file, and perhaps a second with test rows, as one table."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from .. import limits
from ..refusal import Refusal
from ..wording import count
from . import numbers
from .builtin import BUILTIN
from .cells import unescaped
from .choices import Choices
from .columns import distinct_names, interpret, sample_of, unread_note
from .formats import delimited
from .layout import OWN_HEADINGS, Sheet, Texts, lay_out
from .table import ROLES, Column, Kind, Table

CLASS_NAME = re.compile(
    r"(^|[\W_])(class(es)?|label|target|species|diagnosis|outcome|category|result|response)([\W_]|$)"
    r"|^(y|yc|quality|survived|variety|type)$",
    re.I,
)
TIME_NAME = re.compile(r"year|month|day|date|week", re.I)
PREVIEW_ROWS = 5


def trimmed(sheet: Sheet) -> Sheet:
    """Without the empty, unnamed columns that a trailing separator or a margin leaves."""
    names = sheet.names or [""] * len(sheet.columns)
    keep = [
        j for j, texts in enumerate(sheet.columns) if names[j] or texts.unique().to_pylist() != [""]
    ]
    headings = sheet.names and [" ".join(unescaped(names[j]).split()) for j in keep]
    return replace(sheet, names=headings, columns=[sheet.columns[j] for j in keep])


def matching(sheet: Sheet, test: Sheet) -> list[Texts]:
    """The test file's columns, in the order of the first file's."""
    if sheet.names and test.names and len(set(sheet.names)) == len(sheet.names):
        places = {name.casefold(): j for j, name in enumerate(test.names)}
        if lacking := [name for name in sheet.names if name.casefold() not in places]:
            raise Refusal(
                f"The test file has no column “{lacking[0][:40]}”. It needs the same columns."
            )
        return [test.columns[places[name.casefold()]] for name in sheet.names]
    if len(test.columns) != len(sheet.columns):
        raise Refusal(
            f"The test file has {len(test.columns)} columns, and the first has {len(sheet.columns)}."
        )
    return test.columns


def decimal_mark(sheet: Sheet, chosen: str | None) -> str:
    if mark := chosen or sheet.source.decimal:
        return mark
    points, commas, doubtful = numbers.evidence(
        c for texts in sheet.columns for c in sample_of(texts)
    )
    if points or commas:
        return "." if points >= commas else ","
    delimiter = sheet.source.delimiter
    if doubtful and delimiter != "," and ("," in doubtful or delimiter == ";"):
        raise Refusal(
            f"In “{doubtful}” the mark could be a decimal one, or could group thousands. Choose the "
            "decimal mark."
        )
    return "."


def class_score(column: Column, place: int, width: int) -> float:
    """How much it looks like the class. A column that cannot be scores nothing."""
    known = column.values[:: 1 + len(column.values) // 5000]
    known = known[~np.isnan(known)]
    named = bool(CLASS_NAME.search(column.name))
    if not column.is_feature:
        return 0
    levels = len(np.unique(known))
    if column.levels is None and (known % 1).any():  # Such as 1.1 and 1.2, if nothing else will do.
        return (1 + place / width) / 10 * (2 <= levels <= min(limits.CLASSES, len(known) / 4))
    if levels > (100 if named or column.levels else limits.CLASSES):
        return 0
    score = (
        10
        + 4 * named
        + 2 * (column.kind == "category")
        + 2.2 * (place == width - 1)
        + 0.7 * (place == 0)
    )
    score -= 3 * bool(TIME_NAME.search(column.name)) + 0.5 * (column.missing > 0) + 6 * (levels < 2)
    return score - 0.02 * levels - 3 * (levels > max(2, len(known) / 2))


def merged(column: Column, merge: dict[str, str]) -> Column:
    names = [merge.get(level, "").strip() or level for level in column.levels or []]
    places = {name: i for i, name in enumerate(dict.fromkeys(names))}
    renumber = np.array([*(places[name] for name in names), np.nan])
    values = renumber[np.nan_to_num(column.values, nan=-1).astype(np.int64)]
    return replace(column, values=values, levels=list(places))


def read_table(data: bytes | None, test_data: bytes | None, choices: Choices) -> Table:
    if data is None and choices.builtin is None:
        raise Refusal("file is missing; send a table as the multipart field “file”.")
    data = BUILTIN[choices.builtin or ""]().encode() if data is None else data
    sheet = trimmed(lay_out(delimited(data, choices.sheet), choices.header))
    texts, notes = sheet.columns, list(sheet.notes)
    headings = sheet.names or [""] * len(texts)
    roles = np.zeros(len(texts[0]), np.int64)
    mark = decimal_mark(sheet, choices.decimal)
    if test_data is not None:
        try:
            test = trimmed(lay_out(delimited(test_data, None), None))
        except Refusal as why:
            raise Refusal(f"In the test file: {why}") from why
        texts = [pa.concat_arrays(pair) for pair in zip(texts, matching(sheet, test), strict=True)]
        roles = np.repeat([0, 2], [len(roles), len(test.columns[0])])
        notes += [f"In the test file: {note}" for note in test.notes]

    # Our own export means every name to the letter.
    own = headings[-2:] == OWN_HEADINGS and set(texts[-1].unique().to_pylist()) <= set(ROLES)
    if own:
        given = np.array([ROLES.index(role) for role in texts[-1].to_pylist()])
        texts, headings, roles = texts[:-1], headings[:-1], np.maximum(roles, given)
    names = distinct_names([name or f"column {j + 1}" for j, name in enumerate(headings)])
    fixed = names[-1] if own else sheet.source.output if sheet.source.output in names else None
    label_name = choices.label or fixed
    if label_name is not None and label_name not in names:
        raise Refusal(f"The table has no column “{label_name}”. Choose another class column.")

    def column_at(j: int, is_class: bool) -> Column:
        declared: Kind | None = "category" if headings[j] in sheet.source.nominal else None
        kind: Kind | None = "category" if is_class else choices.kinds.get(names[j], declared)
        column, unread = interpret(headings[j], texts[j], mark, kind, j == 0, own, choices.gaps)
        column = replace(column, name=names[j])
        unreadable[j] = [unread_note(column, unread)] if unread else []
        return column

    unreadable: dict[int, list[str]] = {}
    columns = [column_at(j, False) for j in range(len(names))]
    scores = [class_score(column, j, len(columns)) for j, column in enumerate(columns)]
    place = names.index(label_name) if label_name else int(np.argmax(scores))
    label = None
    if label_name or scores[place]:
        columns[place] = column_at(place, True)
        label = merged(columns[place], choices.merge)
        if label.missing:
            hint = " If its cells are merged, unmerge them and fill each in." * bool(
                sheet.source.sheets
            )
            notes.append(f"{count(label.missing, 'row')} with no class left out.{hint}")
    notes += [f"“{c.name}” is empty." for c in columns if c.missing == len(roles)][:3]
    notes += [note for each in unreadable.values() for note in each][:5]
    cells = np.transpose(
        [[cell[:40] for cell in each[:PREVIEW_ROWS].to_pylist()] for each in texts]
    )
    return Table(
        columns, label, roles, notes, bool(sheet.names), mark, sheet.source.sheets, cells.tolist()
    )
