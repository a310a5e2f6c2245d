"""Joins each verdict to the row that it came from, and writes such rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields

from replyguard_detector.files.columns import OTHER_NAMES, plain
from replyguard_detector.files.records import Record
from replyguard_detector.files.writing import WRITERS, Row
from replyguard_detector.verdict import SCORE_NAMES, Verdict

VERDICT_KEYS = [field.name for field in fields(Verdict)]
SCORE_COLUMNS = {name: f"{name}_score" for name in SCORE_NAMES}


class Results:
    def __init__(self, input_columns: Iterable[str]) -> None:
        self._names = {name: name for name in input_columns}
        for key in (*VERDICT_KEYS, *SCORE_COLUMNS.values()):
            if key in self._names and (key != "id" or self._id_is_another_column()):
                renamed = f"input_{key}"
                while renamed in self._names:
                    renamed = f"input_{renamed}"
                self._names[key] = renamed
        self.columns = list(dict.fromkeys(["id", *self._names.values(), *VERDICT_KEYS]))

    def _id_is_another_column(self) -> bool:
        return any(plain(name) in OTHER_NAMES["id"] and plain(name) != "id" for name in self._names)

    def row(self, record: Record, verdict: Verdict) -> Row:
        kept = {self._names[name]: value for name, value in record.fields.items()}
        return {"id": None, **kept, **verdict.as_dict()}


def write_verdicts(rows: Iterable[Row], columns: Sequence[str], file_format: str) -> Iterator[bytes]:
    """In a table, each of a verdict's `scores` has a numeric column, which a spreadsheet can sort by."""
    if file_format != "jsonl":
        rows = map(_with_score_columns, rows)
        columns = [*(name for name in columns if name != "scores"), *SCORE_COLUMNS.values()]
    return WRITERS[file_format](rows, columns)


def _with_score_columns(row: Row) -> Row:
    return row | {SCORE_COLUMNS[name]: score for name, score in (row["scores"] or {}).items()}
