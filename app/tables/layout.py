"""From delimited text to columns of text: where the table starts, and which lines are not rows of it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .. import limits
from ..refusal import Refusal
from ..wording import count
from . import numbers
from .formats import FORMATS, Delimited
from .table import ROLES

HEAD = 200
YEAR = re.compile(r"(19|20)\d\d")
REMARK_STARTS = ["--", "==", "__", "**", "~~", "# ", "//", ":-"]
OWN_HEADINGS = ["class", "role"]
"""Our own export ends in these two columns."""
COMMENT_MARK = re.compile(r"^#(?!#* *of )[# ]*", re.I)
SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average)\W*", re.I)
DECORATION = re.compile(r"[-=_*~+|: ]*[-=_*~]{3}[-=_*~+|: ]*")

Texts = Any
"""An Arrow array of strings."""


class Record(NamedTuple):
    line: int
    """Where it ends, counting from 1."""
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


@dataclass
class Sheet:
    source: Delimited
    names: list[str] | None
    columns: list[Texts]
    notes: list[str]


def records(text: str, source: Delimited) -> Iterator[Record]:
    """All but the blank ones."""
    lines: Iterable[str] = (found[0] for found in re.finditer(r".*\n|.+", text))
    if source.delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    reader = csv.reader(
        lines, delimiter=source.delimiter, quotechar=source.quote, skipinitialspace=True
    )
    try:
        for cells in reader:
            cells = list(map(str.strip, cells))
            if any(cells):
                yield Record(reader.line_num, cells)
    except csv.Error as error:
        raise Refusal(
            f"Near line {reader.line_num:,}, a quotation mark is never closed."
        ) from error


def commonest(values: Iterable[int]) -> int:
    return max(Counter(values).items(), key=lambda item: item[::-1])[0]


def is_remark(record: Record, width: int) -> bool:
    cells = [cell for cell in record.cells if cell]
    comment = cells[0].startswith(("# ", "//")) and (
        len(record.cells) != width or len(cells) < width
    )
    return comment or all(DECORATION.fullmatch(cell) for cell in cells)


def find_start(
    head: list[Record], width: int, header: bool | None
) -> tuple[Record | None, Record | None]:
    """The header, and the first row of data."""
    if header is None and head[0].cells[-2:] == OWN_HEADINGS:
        return head[0], next(iter(head[1:]), None)
    rows = [row for row in head if abs(len(row.cells) - width) <= 1 or not any(row.cells[width:])]
    usual = commonest(row.filled for row in rows)
    rows = [
        row for row in rows if 2 * row.filled >= min(usual, width) and row.filled >= min(2, usual)
    ]
    body = [row.cells for row in rows[min(len(rows) // 2, 5) :][:20] if len(row.cells) >= width]

    def balance(cells: Iterable[str]) -> int:
        """Numbers less words."""
        return sum(1 if numbers.marks(c) else -(c.lower() not in numbers.NO_NUMBER) for c in cells)

    numeric = [j for j in range(width) if balance(cells[j] for cells in body) > 0]
    first = 0
    if numeric:
        balances = (
            -1  # Dashes in place of units.
            if set(row.cells) <= {"", "-", "–"}
            else balance(row.cells[j] for j in numeric if j < len(row.cells))
            for row in rows
        )
        # A line of metadata can have a number too, but it is short, and words come after it.
        above = list(islice(balances, 20))
        worded = [
            i
            for i, b in enumerate(above)
            if b < 0 and all(r.filled < rows[i].filled for r in rows[:i])
        ]
        first = next(
            (i for i, b in enumerate(above) if b >= 0 and i > max(worded, default=-1)), len(rows)
        )
    if first == 0:
        first = next((i for i, row in enumerate(rows[:20]) if row.filled >= usual - 1), 0)
        top, rest = rows[first].cells, rows[first + 1 :]
        fresh = [
            j
            for j, cell in enumerate(top[:width])
            if all(row.cells[j : j + 1] != [cell] for row in rest)
        ]
        counted = [cell for cell in top if cell] == [
            str(j) for j in range(max(3, rows[first].filled))
        ]
        # Years can be names too. Then the row's other cells are words that no other row has.
        above_numbers = [top[j] for j in numeric if j < len(top)]
        years = (
            len(numeric) > 1
            and all(YEAR.fullmatch(cell) for cell in above_numbers)
            and set(numeric) <= set(fresh)
        )
        worded_too = any(c.isalpha() and c.lower() not in numbers.NO_NUMBER for c in above_numbers)
        named = (years or worded_too) and set(range(width)) - set(numeric) <= set(fresh)
        guess = counted or named or (not numeric and len(fresh) > 0.7 * width)
        if not (guess if header is None else header):
            return None, rows[first]
        return rows[first], next(iter(rest), None)
    heading = max(rows[:first], key=lambda row: row.filled)
    return (None, heading) if header is False else (heading, next(iter(rows[first:]), None))


def split(text: str, delimiter: str, width: int) -> list[Texts]:
    names, data = [str(j) for j in range(width)], text.encode(errors="replace")
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(use_threads=False, column_names=names, block_size=4 << 20),
        pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values='"' in text),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
    padded = not text.isascii() or any(gap in text for gap in {" ", "\t"} - {delimiter})
    return [
        (pc.utf8_trim_whitespace(each) if padded else each).combine_chunks()
        for each in table.columns
    ]


def lengths(texts: Texts) -> np.ndarray:
    return np.asarray(pc.binary_length(texts).to_numpy())


def tidied(text: str, source: Delimited, width: int, offset: int) -> tuple[str, list[str]]:
    """The rows that have the table's width, as plain CSV, and a note on any others."""
    clean, ragged, kept = io.StringIO(), [], 0
    writer = csv.writer(clean, lineterminator="\n")
    for record in records(text, source):
        cells = record.cells
        if len(cells) > width and source.delimiter == "\t" and record.filled == width:
            cells = [cell for cell in cells if cell]  # Tabs that were doubled to line columns up.
        if source.sheets:
            cells += [""] * (width - len(cells))
        if is_remark(record, width):
            continue
        if len(cells) < width or any(cells[width:]):
            ragged.append((offset + record.line, len(cells)))
        elif (kept := kept + 1) <= limits.TABLE_ROWS + 10:
            writer.writerow(cells[:width])
        else:
            break
    if not ragged:
        return clean.getvalue(), []
    fault = f"Line {ragged[0][0]:,} has {count(ragged[0][1], 'field')}, where the table has {width}"
    if len(ragged) > max(3, kept // 5):
        raise Refusal(
            f"{fault}, and {len(ragged) - 1:,} more lines differ too. Check the separators."
        )
    return clean.getvalue(), [f"{fault}. {count(len(ragged), 'such line')} left out."]


def without_strays(
    columns: list[Texts], heading: list[str] | None
) -> tuple[list[Texts], list[str]]:
    """Leaves out blank rows, rules, repeats of the header, and totals or a remark at the foot."""
    keep, notes = np.zeros(len(columns[0]), np.bool_), []
    for column in columns:
        if not keep.all():
            keep |= lengths(column) > 0

    def cells(i: int) -> list[str]:
        return [column[i].as_py() for column in columns]

    repeats = 0
    starts = (pc.utf8_slice_codeunits(column, 0, 2) for column in columns[:2])
    suspect = pc.or_(*(pc.is_in(each, pa.array(REMARK_STARTS)) for each in starts))
    if heading:
        suspect = pc.or_(suspect, pc.equal(columns[-1], heading[-1] or "\n"))
    for i in np.flatnonzero(suspect.to_numpy(zero_copy_only=False))[:1000].tolist():
        repeats += cells(i) == heading
        keep[i] &= cells(i) != heading and not is_remark(Record(0, cells(i)), len(columns))
    if repeats:
        notes.append(f"{count(repeats, 'repeat')} of the header left out.")
    for i in np.flatnonzero(keep)[:-4:-1].tolist():
        j, first = next((j, cell) for j, cell in enumerate(cells(i)) if cell)
        remark = sum(map(bool, cells(i))) == 1 and len(columns) > 2 and " " in first
        # A word that other rows have too, such as the class "average", is a value.
        if not any(
            (remark or SUMMARY.fullmatch(cell)) and pc.sum(pc.equal(column, cell)).as_py() == 1
            for column, cell in ((columns[j], first), (columns[-1], cells(i)[-1]))
            if cell
        ):
            break
        keep[i] = False
        notes.append(f"The line “{first[:40]}” at the foot is left out.")
    return (columns if keep.all() else [column.filter(keep) for column in columns]), notes


def lay_out(source: Delimited, header: bool | None) -> Sheet:
    head = list(islice(records(source.text, source), HEAD))
    if not head:
        raise Refusal(f"The file has no rows. {FORMATS}")
    sizes = [len(row.cells) for row in head if len(row.cells) > 1] or [1]
    width = len(source.names) if source.names else max(sizes) if source.sheets else commonest(sizes)
    if width < 2:
        raise Refusal(
            f"Only one column was found. A table needs a class and two features. {FORMATS}"
        )
    if max(row.filled for row in head) > limits.TABLE_COLUMNS or width > 2 * limits.TABLE_COLUMNS:
        raise Refusal(f"The table has {width:,} columns, and the limit is {limits.TABLE_COLUMNS}.")
    if source.sheets:
        head = [Record(line, cells + [""] * (width - len(cells))) for line, cells in head]
    head = [row for row in head if not is_remark(row, width)] or head
    top, first = (None, head[0]) if source.names else find_start(head, width, header)
    if first is None:
        raise Refusal("The file has a header, but no rows under it.")
    before = [row for row in head if row.line < first.line]
    skipped = before[-1].line if before else 0
    text = source.text.split("\n", skipped)[-1]
    notes = [
        f"{count(n, 'line')} of title or units above the data left out."
        for n in [len(before) - bool(top)]
        if n
    ]

    plain = source.delimiter != " " and source.quote == '"' and f'{source.delimiter} "' not in text
    try:
        columns = split(text, source.delimiter, width) if plain and text.count('"') % 2 == 0 else []
    except pa.ArrowInvalid:
        columns = []
    if not columns:
        text, ragged = tidied(text, source, width, skipped + source.first_line - 1)
        if not text:
            raise Refusal(f"{' '.join(ragged)} No rows are left.".strip())
        columns, notes = split(text, ",", width), [*notes, *ragged]
    names = source.names or (aligned(top.cells, width) if top else None)
    own = names and names[-2:] == OWN_HEADINGS and set(columns[-1].unique().to_pylist()) <= {*ROLES}
    columns, strays = (columns, []) if own else without_strays(columns, names)
    if not 0 < len(columns[0]) <= limits.TABLE_ROWS:
        too_many = f"The table is over the limit of {limits.TABLE_ROWS:,} rows. Keep fewer."
        raise Refusal(too_many if len(columns[0]) else "The file has no rows of data.")
    source.text = ""
    return Sheet(source, names, columns, [*notes, *strays])


def aligned(headings: list[str], width: int) -> list[str]:
    """R writes no heading over its row names. NumPy writes the header as a comment."""
    if headings[0] in ("#", "%") and any(headings[width:]):
        headings = headings[1:]
    elif headings[-2:] != OWN_HEADINGS:
        headings = [COMMENT_MARK.sub("", headings[0]) or headings[0], *headings[1:]]
    if any(headings[width:]):
        raise Refusal(f"The header has {len(headings)} names, but the rows have {width} fields.")
    return [""] * (width - len(headings)) + headings[:width]
