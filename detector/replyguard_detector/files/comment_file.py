"""A file of comments, read and checked to its end before any of it is used."""

from array import array
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import IO

import numpy as np
from numpy.typing import NDArray

from replyguard_detector.files.limits import MAX_COLUMNS, MAX_THREAD_COMMENTS, FileError
from replyguard_detector.files.reading import Reading
from replyguard_detector.files.records import Record, read_records
from replyguard_detector.files.source import read_rows
from replyguard_detector.files.spool import Spool
from replyguard_detector.verdict import Comment, Verdict

BATCH_COMMENTS = 2_000


class CommentFile:
    def __init__(
        self, file: IO[bytes], name: str, text_column: str | None = None, encoding: str | None = None
    ) -> None:
        reading = Reading(text_column, encoding)
        self._records = Spool()
        self.columns: dict[str, None] = {}
        ids, parent_ids = array("q"), array("q")
        for record in read_records(read_rows(file, name, reading), reading):
            self._records.append(tuple(record))
            self.columns |= dict.fromkeys(record.fields)
            if len(self.columns) > MAX_COLUMNS:
                raise FileError(f"{record.place}: The file has over {MAX_COLUMNS:,} keys. Remove some.")
            # Hashes keep a million ids small. A clash would only put two threads in one batch.
            ids.append(hash(record.id or (len(ids),)))
            parent_ids.append(hash(record.parent_id) if record.parent_id else ids[-1])
        # What was skipped or guessed, for the user to see.
        self.notes = reading.notes
        own, parents = np.array(ids), np.array(parent_ids)
        # Databases write these for "no parent", but a file that counts from 0 may mean a comment.
        self._no_parent = {number for number in ("0", "-1") if hash(number) not in own}
        parents = np.where(np.isin(parents, list(map(hash, self._no_parent))), own, parents)
        # For each comment, the position of the one that stands for its thread: the top one, if it is there.
        self.thread_heads = _thread_heads(own, parents)
        if len(self) and np.bincount(self.thread_heads).max() > MAX_THREAD_COMMENTS:
            raise FileError(f"One thread has over {MAX_THREAD_COMMENTS:,} comments. Check the parent ids.")

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, position: int) -> Record:
        record = Record._make(self._records[position])
        return record._replace(parent_id=None) if record.parent_id in self._no_parent else record

    def __iter__(self) -> Iterator[Record]:
        return map(self.__getitem__, range(len(self)))

    def close(self) -> None:
        self._records.close()

    def scored(self, score: Callable[[list[Comment]], list[Verdict]]) -> Iterator[tuple[Record, Verdict]]:
        """In the file's order, though each thread is scored whole wherever its comments stand."""
        # Verdicts that are ready before their turn wait on disk.
        slots = np.full(len(self), -1)
        turn = 0
        with closing(Spool()) as waiting:
            for positions in self._batches():
                records = [self[position] for position in positions]
                verdicts = score([record.comment for record in records])
                for position, record, verdict in zip(positions, records, verdicts, strict=True):
                    if position == turn:
                        yield record, verdict
                        turn += 1
                    else:
                        slots[position] = len(waiting)
                        waiting.append(verdict)
                    while turn < len(self) and slots[turn] >= 0:
                        yield self[turn], waiting[slots[turn]]
                        turn += 1

    def _batches(self) -> Iterator[list[int]]:
        order = np.argsort(self.thread_heads, kind="stable")
        heads = self.thread_heads[order]
        start = 0
        while start < len(order):
            last_head = heads[min(start + BATCH_COMMENTS, len(order)) - 1]
            end = int(np.searchsorted(heads, last_head, side="right"))
            yield np.sort(order[start:end]).tolist()
            start = end


def _thread_heads(ids: NDArray[np.int64], parent_ids: NDArray[np.int64]) -> NDArray[np.intp]:
    count = len(ids)
    _, first, number = np.unique(np.concatenate([ids, parent_ids]), return_index=True, return_inverse=True)
    # Where a parent is missing, the first reply that names it stands in for it.
    ancestor = first[number[count:]] % max(count, 1)
    # Each round looks twice as far up. In a circle of parents, the earliest comment becomes the head.
    earliest = np.arange(count)
    for _round in range(count.bit_length()):
        earliest = np.minimum(earliest, earliest[ancestor])
        ancestor = ancestor[ancestor]
    heads: NDArray[np.intp] = earliest[ancestor]
    return heads
