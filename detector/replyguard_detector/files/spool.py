import pickle
from array import array
from tempfile import TemporaryFile
from typing import Any


class Spool:
    """A list in a private temporary file, so that memory does not grow with a file's text."""

    def __init__(self) -> None:
        self._file = TemporaryFile()  # noqa: SIM115
        self._offsets = array("q", [0])
        self._at_end = True

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def append(self, value: Any) -> None:
        # Seeking flushes the buffer, so only do it after a read.
        if not self._at_end:
            self._file.seek(self._offsets[-1])
            self._at_end = True
        self._offsets.append(self._offsets[-1] + self._file.write(pickle.dumps(value)))

    def __getitem__(self, position: int) -> Any:
        self._at_end = False
        start = self._file.seek(self._offsets[position])
        return pickle.loads(self._file.read(self._offsets[position + 1] - start))

    def close(self) -> None:
        self._file.close()
