"""From a file of any accepted format to delimited text."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from itertools import islice

import charset_normalizer
import clevercsv

from .. import limits
from ..refusal import Refusal

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
# A table's first name can start with a tag or a bracket too.
OTHER_DOCUMENT = re.compile(
    r"\s*(<[!?]|<(html|head|body|meta|title|style|script|table|div|svg)[\s>]|<\w+>\s*<\w"
    r'|[\[\s]*\{\s*"[^"]*"\s*:|\[\s*\[\s*[-\d"])',
    re.I,
)
FORMATS = "Give a CSV, TSV, space-separated, xlsx or ARFF file."
SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 12_000

ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*(.*)""", re.I | re.M
)


@dataclass
class Delimited:
    text: str
    delimiter: str
    quote: str = '"'
    names: list[str] | None = None
    """The columns' names, where the format declares them."""
    nominal: list[str] = field(default_factory=list)
    output: str | None = None
    decimal: str | None = None
    sheets: list[str] = field(default_factory=list)
    """Of a workbook: the sheet that was read, and then the others."""
    first_line: int = 1


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def delimited(data: bytes, sheet: str | None) -> Delimited:
    if len(data) > limits.TABLE_BYTES:
        raise Refusal(
            f"The file is over the limit of {limits.TABLE_BYTES // 10**6} MB. Keep fewer rows."
        )
    if is_workbook(data):
        return from_workbook(data, sheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(
            "This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV."
        )
    decoded = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=2.0).best()
    text = str(decoded).lstrip("\ufeff")
    if decoded is None or text.count("\0", 0, 10_000) > 3 or text.startswith("%PDF"):
        raise Refusal(f"This is not a table of UTF-8, UTF-16 or Western European text. {FORMATS}")
    if OTHER_DOCUMENT.match(text[:200]):
        raise Refusal(f"This is JSON or a web page, not a table. {FORMATS}")
    for odd, usual in (("\r\n", "\n"), ("\r", "\n"), ("\0", "")):
        text = text.replace(odd, usual) if odd[0] in text else text
    if ATTRIBUTE.search(text[:200_000]):
        return from_arff(text)
    if declared := re.match(r'"?sep=(.)"?\n', text, re.I):
        return Delimited(text[declared.end() :], declared[1], first_line=2)
    return Delimited(text, delimiter_of(text))


def delimiter_of(text: str) -> str:
    """Told from the end of the file's beginning, since any title comes first."""
    lines = [
        line
        for line in text[:200_000].split("\n")[:SAMPLE_LINES]
        if line.strip() and line[0] != "#"
    ]
    lines = lines[:-1] if len(text) > 200_000 and len(lines) > 1 else lines
    while sum(map(len, lines)) > SAMPLE_CHARACTERS and len(lines) > 1:
        lines.pop(0)
    sample = re.sub(r'"[^"]*"', "q", "\n".join(lines))[:SAMPLE_CHARACTERS]
    sample = re.sub(r"(?m)^ +| +$|(?<=[ ,;\t|]) +", "", re.sub(r"[^\w\s,;|.-]", "", sample))
    # A separator is on most lines, and a space is one only where nothing surer is.
    rows = sample.split("\n")
    common = [mark for mark in ",;\t| " if 2 * sum(mark in row for row in rows) >= len(rows)]
    offered = [mark for mark in common if mark != " " or not set(common) & set(";\t|")]
    if len(offered) < 2:
        return [*offered, ","][0]
    dialect = clevercsv.Detector().detect(sample, offered, method="consistency")
    return str(dialect.delimiter) if dialect and dialect.delimiter else offered[0]


def from_arff(text: str) -> Delimited:
    """SciPy's and liac-arff's readers refuse KEEL's dialect. Below the names, it is plain CSV."""
    start = re.search(r"^[ \t]*@data\b.*\n?", text, re.I | re.M)
    if not start:
        raise Refusal("This ARFF file has no @data line.")
    head, body = text[: start.start()], re.sub(r"(?m)^[ \t]*%.*", "", text[start.end() :])
    if re.match(r"\s*\{", body):
        raise Refusal("This ARFF file is in the sparse form. Save it in the dense form, or as CSV.")
    attributes = [(name.strip("'\""), kind) for name, kind in ATTRIBUTE.findall(head)]
    output = re.search(r"^[ \t]*@outputs?[ \t]+(\S+)", head, re.I | re.M)
    return Delimited(
        body,
        "," if "," in body else "\t",
        "'" if body.count("'") >= body.count('"') else '"',
        [name for name, _ in attributes],
        [name for name, kind in attributes if kind.startswith("{")],
        output[1] if output else None,
        ".",
        first_line=head.count("\n") + 2,
    )


def check_unpacked_size(data: bytes) -> None:
    """Python's zipfile never gives more of a member than its declared size."""
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise Refusal("This workbook is damaged or cut short. Save it again.") from error
    if sum(member.file_size for member in members) > limits.WORKBOOK_BYTES:
        raise Refusal(
            f"This workbook unpacks to over the limit of {limits.WORKBOOK_BYTES // 10**6} MB. "
            "Save the sheet as CSV."
        )


def from_workbook(data: bytes, wanted: str | None) -> Delimited:
    """Unless a sheet is named, the one with most cells at its top is read."""
    import openpyxl

    check_unpacked_size(data)
    text = io.StringIO()
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        for sheet in sheets.values():
            sheet.reset_dimensions()  # Many programs write them wrongly.

        def filled(name: str) -> int:
            rows = islice(sheets[name].values, 200)
            return sum(cell is not None for row in rows for cell in row)

        name = wanted if wanted and wanted in sheets else max(sheets, key=filled)
        writer = csv.writer(text, lineterminator="\n")
        for row in islice(sheets[name].values, 2**20):
            cells = ["" if cell is None else str(cell) for cell in row[: 2 * limits.TABLE_COLUMNS]]
            writer.writerow(cells if any(cells) else [])
            if text.tell() > 3 * limits.TABLE_BYTES:
                break
    except Exception as error:  # The library passes on whatever its XML and ZIP readers raise.
        raise Refusal(f"This is not an xlsx workbook that can be read. {FORMATS}") from error
    if text.tell() > 3 * limits.TABLE_BYTES:
        raise Refusal(
            f"As text, this sheet is far over the limit of {limits.TABLE_BYTES // 10**6} MB."
        )
    return Delimited(
        text.getvalue(), ",", sheets=[name, *(other for other in sheets if other != name)]
    )
