"""From a column of text to its kind and its values."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..arrays import Floats
from ..wording import count
from . import numbers
from .cells import unescaped
from .layout import Texts, lengths
from .table import Column, Kind

SAMPLE = 80
MOSTLY = 0.8
ID_NAME = re.compile(
    r"(^|[\W_])(id|idx|index|uuid|rownames?)$|^(id[\W_]|unnamed|(row|no\.?|nr|#|)$)", re.I
)


def distinct_names(names: list[str]) -> list[str]:
    """Each within the limit, and no two the same."""
    taken: dict[str, None] = {}
    for name in names:
        unique, copy = name[: limits.NAME_LENGTH], 1
        while unique in taken:
            copy += 1
            unique = f"{name[: limits.NAME_LENGTH - 10]} ({copy})"
        taken[unique] = None
    return list(taken)


def sample_of(texts: Texts) -> list[str]:
    """Spread over the column's cells that are not blank."""
    filled = np.flatnonzero(lengths(texts))
    rows = filled[np.linspace(0, len(filled) - 1, min(SAMPLE, len(filled))).astype(np.int64)]
    return [cell for cell in texts.take(rows).to_pylist() if cell.lower() not in numbers.NO_NUMBER]


def encoded(texts: Texts) -> tuple[list[str], np.ndarray]:
    coded = texts.dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy()


def usual_unit(sample: list[str], mark: str) -> tuple[str, float]:
    """The commonest unit, and the share of the cells that are numbers in it or in none."""
    units = [found[1] for cell in sample if (found := numbers.read(cell, mark))]
    counts = Counter(units)
    unit = next((unit for unit, _ in counts.most_common() if unit), "")
    fitting = sum(counts[each] for each in {unit, ""})
    # In a small table, one slip must not turn a column of numbers into text.
    slip = fitting >= 3 and fitting == len(sample) - 1
    return unit, 1.0 if slip or not sample else fitting / len(sample)


def as_numbers(texts: Texts, mark: str, unit: str) -> tuple[Floats, list[str]]:
    """The values, and the cells that could not be read."""
    plain = texts
    if mark == ",":  # A point is then a grouping, which the library must not take.
        plain = pc.replace_substring(pc.replace_substring(texts, ".", "_"), ",", ".")
    try:
        if not (filled := lengths(plain) > 0).all():
            plain = pc.if_else(filled, plain, None)
        plain[:SAMPLE].cast(pa.float64())  # Failing on all of a column takes as long as reading it.
        values = plain.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
        odd = np.empty(0, np.int64)
    except pa.ArrowInvalid:
        simple = pc.match_substring_regex(plain, r"^-?\d+(\.\d+)?$")
        values = pc.if_else(simple, plain, None).cast(pa.float64()).to_numpy(False, True)
        odd = np.flatnonzero(np.isnan(values))
    cells, codes = encoded(texts.take(odd))
    found = [numbers.read(cell, mark) for cell in cells]
    read = np.array([each[0] if each and each[1] in ("", unit) else np.nan for each in found])
    values[odd] = read[codes]
    values[np.abs(values) > limits.COORDINATE] = np.nan
    bad = np.isnan(read) & np.array([cell.lower() not in numbers.NO_NUMBER for cell in cells], bool)
    return values, [cells[code] for code in codes[bad[codes]].tolist()]


def as_levels(
    texts: Texts, literal: bool, gaps: set[str] = numbers.MISSING
) -> tuple[Floats, list[str]]:
    """Spellings that differ only in spaces, case or a full stop are one level, unless `literal`."""
    cells, codes = encoded(texts)
    places: dict[str, int] = {}
    spellings: list[Counter[str]] = []
    renumber = np.full(len(cells), np.nan)
    for i, (cell, times) in enumerate(zip(cells, np.bincount(codes).tolist(), strict=True)):
        if cell.strip().lower() in gaps:
            continue
        name = unescaped(cell) if literal else " ".join(unicodedata.normalize("NFC", cell).split())
        key = (
            name
            if literal or len(name) == 1
            else unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
        )
        renumber[i] = place = places.setdefault(key, len(places))
        if place == len(spellings):
            spellings.append(Counter())
        spellings[place][name] += times
    return renumber[codes], distinct_names([max(each, key=each.__getitem__) for each in spellings])


def numbered_levels(texts: Texts, values: Floats) -> tuple[Floats, list[str]]:
    """Each number is a level, in order of size, named as the file first spells it: +1, or 007.

    1 and 1.0 are one level. 1.1 and 1.10 are two, since they may number sections or versions.
    """
    known = np.flatnonzero(~np.isnan(values))
    zeros = (lengths(texts) - lengths(pc.utf8_rtrim(texts, "0"))) * (values % 1 > 0)
    keys = (values + 1j * zeros)[known] if zeros.any() else values[known]
    distinct, first = np.unique(keys, return_index=True)
    places = np.full(len(values), np.nan)
    places[known] = np.searchsorted(distinct, keys)
    return places, distinct_names(texts.take(known[first]).to_pylist())


def is_numbering(name: str, values: Floats, first: bool) -> bool:
    named = ID_NAME.search(name)
    known = values[~np.isnan(values)] if first or named else values[:0]
    if len(known) < 3 or (known % 1).any():
        return False
    unique = len(np.unique(known)) / len(known)
    counting = len(known) > 10 and 0 <= known[0] <= 2 and (np.diff(known) == 1).mean() > 0.9
    serial = not name and len(known) > 30 and known.min() >= 10_000 and (known % 10).any()
    return bool(counting or (unique > 0.8 and (serial or (named and name))))


def interpret(
    name: str,
    texts: Texts,
    mark: str,
    wanted: Kind | None,
    first: bool,
    literal: bool,
    own_gaps: list[str] | None,
) -> tuple[Column, list[str]]:
    """`name` is the file's own heading, which may be empty."""
    if own_gaps:
        texts = pc.if_else(pc.is_in(texts, pa.array(own_gaps)), "", texts)
    unit, share = usual_unit(sample_of(texts), mark)
    if wanted == "number" or (share >= MOSTLY and not (literal and wanted == "category")):
        values, unread = as_numbers(texts, mark, unit)
        if wanted == "number" or not np.isnan(values).all() or not as_levels(texts, True)[1]:
            numbering = not literal and is_numbering(name, values, first)
            column = Column(name, wanted or ("id" if numbering else "number"), values)
            if wanted != "category":
                return column, unread
            if not unread and not unit:
                return Column(name, "category", *numbered_levels(texts, values)), []
    varied = len(texts[:3000].unique()) > 2000
    if wanted != "category" and varied:  # Too many to be worth naming.
        gaps = pc.is_in(pc.utf8_lower(texts), pa.array(numbers.MISSING)).to_numpy(
            zero_copy_only=False
        )
        kind: Kind = wanted or (
            "id" if len(texts.unique()) == len(texts) and " " not in texts[0].as_py() else "text"
        )
        return Column(name, kind, np.where(gaps, np.nan, 0.0)), []
    values, levels = as_levels(texts, literal, numbers.MISSING if own_gaps is None else {""})
    known = np.count_nonzero(~np.isnan(values))
    kind = "category"
    if len(levels) > limits.LEVELS or (not literal and len(levels) > max(6, 0.7 * known)):
        coded = len(levels) == known and all(" " not in level for level in levels)
        kind = "id" if coded or ID_NAME.search(name) else "text"
    return Column(name, wanted or kind, values, levels), []


def unread_note(column: Column, cells: list[str]) -> str:
    return (
        f"{count(len(cells), 'cell')} in “{column.name}” could not be read as a number, such as "
        f"“{cells[0][:30]}”, and became a gap."
    )
