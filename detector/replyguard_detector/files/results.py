"""Joins each verdict to the row that it came from."""

from collections.abc import Iterable
from dataclasses import fields

from replyguard_detector.files.columns import OTHER_NAMES, plain
from replyguard_detector.files.records import Record
from replyguard_detector.files.writing import Row
from replyguard_detector.verdict import Verdict

VERDICT_KEYS = [field.name for field in fields(Verdict)]


class Results:
    def __init__(self, input_columns: Iterable[str]) -> None:
        self._names = {name: name for name in input_columns}
        for key in VERDICT_KEYS:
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
